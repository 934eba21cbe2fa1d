"""Our own games. Each folder has a `game.json`, a `page/`, and Python for what is that game's own."""

from collections.abc import Sequence

from aiohttp import web

from leaderboard.built_in import beads, duel, noku
from leaderboard.catalog import CATALOG, Game
from leaderboard.runtime.settings import CannotStart, Settings
from leaderboard.web import pages

GAMES = [noku.GAME, beads.GAME, duel.GAME]
"""A site with no game folders has the first as its front page."""


def offered(settings: Settings) -> Sequence[Game]:
    """Those that `--built-in` names. Raises `CannotStart`."""
    names = set(settings.built_in or ["all"])
    if names == {"all"}:
        return GAMES
    if names == {"none"}:
        if settings.games is None:
            raise CannotStart("With --built-in none the site has no game. Give it yours with --games.")
        return []
    if unknown := sorted(names.difference(*map(_spellings, GAMES))):
        ours = ", ".join(game.slug for game in GAMES)
        raise CannotStart(
            f"--built-in takes all, none, or some of {ours}. It cannot take {unknown[0]!r} here."
        )
    return [game for game in GAMES if names & _spellings(game)]


def _spellings(game: Game) -> set[str | None]:
    return {game.name, game.slug, game.built_in, game.page_path[1:]}


def setup(app: web.Application) -> None:
    games = app[CATALOG].built_in
    for game in games.values():
        pages.add_built_in(app, str(game.built_in))
    if noku.GAME.name in games:
        app.add_routes(noku.routes)
    if not games:  # One game's rules may import another's, so they are served or withheld together.
        for game in GAMES:
            app.router.add_get(f"/rules/{game.built_in}/{{file:.*}}", _withheld)


async def _withheld(_request: web.Request) -> web.Response:
    raise web.HTTPNotFound
