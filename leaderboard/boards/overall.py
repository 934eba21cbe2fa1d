"""An overall table adds up each player's best rounds on the boards of one option.

Where the least score wins, whoever has more boards comes first. Ties go by the tie-breaks' sums, and then
to whoever reached their total first.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Column, Index, bindparam, select

from leaderboard.boards.board import Best, Board, reviewed_name, signed
from leaderboard.boards.ranking import STANDINGS, Ranking, Standing, numbers_in, ordered
from leaderboard.catalog import Game
from leaderboard.storage import Connection, Text, insert_new, table

_SUM_BYTES = 16

PARTS = table(
    "overall_parts",
    Column("board", Text, primary_key=True),
    Column("overall", Text, primary_key=True),
    Column("best", Text, nullable=False),
    Index("overall_parts_by_overall", "overall"),
    clustered=True,
)

_TABLES_OF = select(PARTS.c.overall, PARTS.c.best).where(PARTS.c.board == bindparam("board"))
_STANDING = select(STANDINGS.c.place).where(
    STANDINGS.c.ranking == PARTS.c.board, STANDINGS.c.wallet == bindparam("wallet")
)
_PLACES = select(_STANDING.scalar_subquery()).where(PARTS.c.overall == bindparam("overall"))


class Figures(NamedTuple):
    score: int
    stats: dict[str, int] | None
    boards: int | None


def table_of(game: Game, fields: Mapping[str, Any]) -> Board:
    """There is one for each choice of the game's other options."""
    setup = ",".join(f"{name}={fields.get(name)}" for name in game.options if name != game.overall)
    return Board(
        game.name, setup, game.best, f"overall:{game.overall}", tie_breaks=game.tie_breaks, sums=True
    )


def add_up(wallet: str, places: Sequence[bytes], best: Best) -> Standing:
    """From the wallet's place on each board that it stands on."""
    rounds = [numbers_in(place) for place in places]
    sums = map(sum, zip(*(numbers[:-2] for numbers in rounds), strict=True))
    at_ms, entry_id = max(numbers[-2:] for numbers in rounds)
    place = [-len(rounds) if best == "low" else 0, *sums, at_ms, entry_id, len(rounds)]
    return Standing(b"".join(ordered(number, _SUM_BYTES) for number in place), wallet, entry_id)


def figures(board: Board, place: bytes) -> Figures:
    _, score, *ties, _at_ms, _entry_id, boards = numbers_in(place, _SUM_BYTES)
    stats = {name: signed(total, best) for (name, best), total in zip(board.tie_breaks, ties, strict=True)}
    return Figures(signed(score, board.best), stats or None, boards)


def include(db: Connection, overall: Board, board: Board, wallet: str) -> None:
    """Make a board part of an overall table, and count the wallet's standing on it."""
    for named in (str, reviewed_name):
        insert_new(
            db, PARTS, {"board": named(board.name), "overall": named(overall.name), "best": board.best}
        )
        _stand(db, named(overall.name), board.best, wallet)


def follow(db: Connection, board: str, wallet: str) -> None:
    """Call this when a wallet's standing on a board has changed."""
    for overall, best in db.execute(_TABLES_OF, {"board": board}).all():
        _stand(db, overall, best, wallet)


def _stand(db: Connection, overall: str, best: Best, wallet: str) -> None:
    places = [*filter(None, db.scalars(_PLACES, {"overall": overall, "wallet": wallet}))]
    Ranking(db, overall).settle(wallet, add_up(wallet, places, best) if places else None)
