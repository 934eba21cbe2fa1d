"""The first places of the boards and ladders."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from sqlalchemy import select

from leaderboard.accepts.entries import ENTRIES, REVIEWED
from leaderboard.accepts.records import Record
from leaderboard.boards.ranking import Ranking
from leaderboard.boards.standings import boards_of
from leaderboard.catalog import Game
from leaderboard.competitions.events import store as events
from leaderboard.competitions.events.event import in_a_room
from leaderboard.moderation.marks import Mark
from leaderboard.ratings.ladder import Ladder
from leaderboard.storage import Connection

PLACES = 3
FEWEST_PLAYERS = 10
"""On a board that anybody can make: a room's, a challenge's or a community event's."""


class Watched(NamedTuple):
    ranking: str
    title: str
    fewest_players: int = 1
    is_a_ladder: bool = False


def ranking_of(db: Connection, games: Mapping[str, Game], record: Record) -> Watched | None:
    """Where an entry may have taken a place."""
    verdict = record.verdict
    if verdict.opponent:
        return Watched(Ladder(verdict.game).shown(db), f"the ladder of {verdict.game}", is_a_ladder=True)
    if (game := games.get(verdict.game)) is None:
        return None
    if verdict.context is None:
        board = boards_of(game)["all"].board_of(record)
        if in_a_room(game, {name: value for name, value in record.fields.items() if value}):
            return Watched(board.name, f"a room of {game.title}", FEWEST_PLAYERS)
        return Watched(board.name, f"the board of {game.title} {board.setup}".strip())
    if event := events.of_context(db, verdict.context):
        return Watched(event.board.name, f"“{event.title}”", 1 if event.kind == "daily" else FEWEST_PLAYERS)
    return None


def top_places(db: Connection, watched: Watched, now_ms: int) -> Iterator[Mark]:
    """An entry is marked once. So is a wallet on a ladder, with its latest match."""
    ranks = Ranking(db, watched.ranking)
    if ranks.size() < watched.fewest_players:
        return
    for rank, standing in ranks.page(1, PLACES):
        unreviewed = select(ENTRIES.c.ticket_id).where(ENTRIES.c.id == standing.entry, ~REVIEWED)
        if not (ticket_id := db.scalar(unreviewed)):
            continue
        if watched.is_a_ladder:
            source, who = f"{watched.title} {standing.wallet}", f"{standing.wallet} took"
        else:
            source, who = ticket_id, "Took"
        yield Mark(ticket_id, "top_place", source, f"{who} place {rank} on {watched.title}.", now_ms)
