"""The games that are played here, and every table that the leaderboard keeps."""

from collections.abc import Iterable
from pathlib import Path

from aiohttp import web

from leaderboard.accepts import audiences, entries, feed, gaps, tallies
from leaderboard.boards import routes as board_routes
from leaderboard.boards import standings
from leaderboard.built_in import beads, duel, noku
from leaderboard.built_in.beads import schema as beads_schema
from leaderboard.built_in.noku import schema as noku_schema
from leaderboard.built_in.noku.board_routes import RANKED as RANKED_NOKU
from leaderboard.catalog import folders
from leaderboard.catalog.folders import agreement
from leaderboard.catalog.folders.folder import FOLDERS, GameFolder, read_folders
from leaderboard.catalog.ranked import RANKED_GAMES, RankedGame
from leaderboard.competitions.contexts import CONTEXTS
from leaderboard.competitions.events import schema as events_schema
from leaderboard.competitions.events.log_history import log_past_events
from leaderboard.competitions.events.tally import EventTally
from leaderboard.competitions.tournaments import schema as tournaments_schema
from leaderboard.competitions.tournaments.tally import TournamentTally
from leaderboard.identity import passes, players
from leaderboard.live import schema as live_schema
from leaderboard.log import history as log_history
from leaderboard.log import store as log_store
from leaderboard.log.accepts import LogTally
from leaderboard.moderation import schema as moderation_schema
from leaderboard.ratings import ladder, meetings
from leaderboard.runtime import heartbeats
from leaderboard.solo import rounds
from leaderboard.web.pages import add_page

GAMES = {game.name: game for game in (noku.GAME, beads.GAME, duel.GAME)}
TALLIES = tuple(tally for game in GAMES.values() for tally in game.tallies)
MATCH_GAMES = tuple(tally.game for tally in TALLIES if isinstance(tally, ladder.Ladder))

# They are made and upgraded in this order.
SCHEMAS = (
    log_store.SCHEMA,
    entries.SCHEMA,
    feed.SCHEMA,
    gaps.SCHEMA,
    audiences.SCHEMA,
    tallies.SCHEMA,
    players.SCHEMA,
    passes.SCHEMA,
    standings.SCHEMA,
    ladder.SCHEMA,
    meetings.SCHEMA,
    heartbeats.SCHEMA,
    rounds.SCHEMA,
    live_schema.SCHEMA,
    noku_schema.SCHEMA,
    beads_schema.SCHEMA,
    agreement.SCHEMA,
    events_schema.SCHEMA,
    tournaments_schema.SCHEMA,
    log_history.schema(CONTEXTS, log_past_events),
    moderation_schema.SCHEMA,
)


def ranked_games(games: Path | None) -> dict[str, RankedGame]:
    """Noku, and the games of a `--games` folder."""
    return _ranked(read_folders(games, GAMES).values())


def load(app: web.Application, games: Path | None) -> list[tallies.Tally]:
    """Put the site's games on the app. Gives all the places where their accepts count."""
    app[FOLDERS] = read_folders(games, GAMES)
    app[RANKED_GAMES] = _ranked(app[FOLDERS].values())
    return [
        *(LogTally(game, CONTEXTS) for game in dict.fromkeys([*GAMES, *app[FOLDERS]])),
        *TALLIES,
        *(boards for name in app[FOLDERS] for boards in app[RANKED_GAMES][name].boards.values()),
        *map(EventTally, app[RANKED_GAMES]),
        *map(TournamentTally, MATCH_GAMES),
    ]


def setup(app: web.Application) -> None:
    for game in GAMES.values():
        game.setup(app)
    folders.setup(app)
    app.add_routes(board_routes.routes)
    add_page(app, "/games", "static/site/index.html")
    add_page(app, "/", "static/site/index.html" if app[FOLDERS] else "built_in/noku/page/index.html")


def _ranked(found: Iterable[GameFolder]) -> dict[str, RankedGame]:
    return {game.name: game for game in (RANKED_NOKU, *(folders.ranked(each.manifest) for each in found))}
