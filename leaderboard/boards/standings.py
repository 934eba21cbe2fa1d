"""Which entry each wallet stands with on each board: its best that is neither hidden nor a copy."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import msgspec
from sqlalchemy import Column, Row, bindparam, delete, insert, select

from leaderboard.accepts.entries import APPROVED, ENTRIES, REVIEWED, VISIBLE, first_rules_hash
from leaderboard.accepts.records import Record
from leaderboard.boards import copies, overall
from leaderboard.boards.board import PERIODS, Best, Board, Period, TieBreaks, period_at, reviewed_name
from leaderboard.boards.ranking import Ranking, Standing
from leaderboard.catalog import Game
from leaderboard.storage import Blob, Connection, Integer, Text, table

# Every entry of a board, whether or not its wallet stands with it.
PLACES = table(
    "board_entries",
    Column("wallet", Text, primary_key=True),
    Column("board", Text, primary_key=True),
    Column("place", Blob, primary_key=True),
    Column("entry", Integer, nullable=False),
    clustered=True,
)

_ADD = insert(PLACES)
_COUNTS = select(ENTRIES.c.id).where(ENTRIES.c.id == PLACES.c.entry, ENTRIES.c.copy_of.is_(None), VISIBLE)
_FIRST = (
    select(PLACES.c.place, PLACES.c.wallet, PLACES.c.entry)
    .where(PLACES.c.wallet == bindparam("wallet"), PLACES.c.board == bindparam("board"))
    .order_by(PLACES.c.place)
    .limit(1)
)
_BEST = _FIRST.where(_COUNTS.scalar_subquery().is_not(None))
_BEST_REVIEWED = _FIRST.where(_COUNTS.where(REVIEWED).scalar_subquery().is_not(None))
_ITS_WALLET = select(ENTRIES.c.wallet).where(ENTRIES.c.id == bindparam("entry")).scalar_subquery()
_PLACES_OF = select(PLACES).where(PLACES.c.wallet == _ITS_WALLET, PLACES.c.entry == bindparam("entry"))
_IS_REVIEWED = select(APPROVED).where(APPROVED.c.subject == bindparam("ticket_id"))


@dataclass(frozen=True)
class Boards:
    """A game's ordinary boards for one kind of period: one for each setup, and each week or day."""

    game: str
    setup_of: Callable[[Mapping[str, Any]], str]
    """Names a board's setup, from the fields of a verdict."""
    best: Best = "high"
    period: Period = "all"
    fewest_moves_to_copy: int = 8
    """Two people may well make the same few moves, so a shorter log is never called a copy."""
    first_rules_only: bool = False
    """Rank only the rules of the game's first entry, whatever a verifier is given later."""
    tie_breaks: TieBreaks = ()

    @property
    def name(self) -> str:
        return f"{self.game} {self.best} {self.period}"

    def board(self, setup: str, at_ms: int = 0) -> Board:
        return Board(self.game, setup, self.best, period_at(self.period, at_ms), tie_breaks=self.tie_breaks)

    def board_of(self, record: Record) -> Board:
        return self.board(self.setup_of(record.fields), record.verdict.accepted_at)

    def count(self, db: Connection, entry_id: int, record: Record) -> None:
        verdict = record.verdict
        if self.first_rules_only and record.fields.get("rules_hash") != first_rules_hash(db, self.game):
            return
        could_be_copied = (
            len(msgspec.json.decode(record.moves, type=list[msgspec.Raw])) >= self.fewest_moves_to_copy
        )
        if could_be_copied and (copy := copies.mark(db, entry_id, verdict)):
            for place in db.execute(_PLACES_OF, {"entry": copy}).all():
                _stand_with_best(db, place.board, place.wallet)
        if verdict.context is None:
            enter(db, self.board_of(record), entry_id, record)


@dataclass(frozen=True)
class OverallTables:
    """A game's overall tables. They follow its all-time boards, whichever of the two has counted further."""

    of: Game

    @property
    def game(self) -> str:
        return self.of.name

    @property
    def name(self) -> str:
        return f"{self.game} {self.of.best} overall:{self.of.overall}"

    def count(self, db: Connection, entry_id: int, record: Record) -> None:
        if record.verdict.context is None:
            board = boards_of(self.of)["all"].board_of(record)
            overall.include(db, overall.table_of(self.of, record.fields), board, record.verdict.wallet)


def boards_of(game: Game) -> dict[Period, Boards]:
    return {
        period: Boards(
            game.name,
            game.setup_of,
            game.best,
            period,
            first_rules_only=game.folder is not None,
            tie_breaks=game.tie_breaks,
        )
        for period in PERIODS
    }


def enter(db: Connection, board: Board, entry_id: int, record: Record) -> None:
    """Put an entry on a board. It may be on any number of them."""
    verdict = record.verdict
    place = board.place(verdict.score, record.stats, verdict.accepted_at, entry_id)
    db.execute(_ADD, {"entry": entry_id, "board": board.name, "wallet": verdict.wallet, "place": place})
    reviewed = db.scalar(_IS_REVIEWED, {"ticket_id": verdict.ticket_id}) is not None
    _stand_with_best(db, board.name, verdict.wallet, reviewed_too=reviewed)


def reconsider(db: Connection, wallet: str) -> None:
    """Follow a review of a wallet, or of one of its entries, on every board."""
    for board in db.scalars(select(PLACES.c.board).where(PLACES.c.wallet == wallet).distinct()).all():
        _stand_with_best(db, board, wallet)


def withdraw(db: Connection, board: Board, wallet: str) -> None:
    """Take all of a wallet's entries off one board."""
    db.execute(delete(PLACES).filter_by(wallet=wallet, board=board.name))
    _stand_with_best(db, board.name, wallet)


def _stand_with_best(db: Connection, board: str, wallet: str, *, reviewed_too: bool = True) -> None:
    asked = {"wallet": wallet, "board": board}
    _stand(db, board, wallet, db.execute(_BEST, asked).first())
    if reviewed_too:
        _stand(db, reviewed_name(board), wallet, db.execute(_BEST_REVIEWED, asked).first())


def _stand(db: Connection, board: str, wallet: str, best: Row[*tuple[Any, ...]] | None) -> None:
    if Ranking(db, board).settle(wallet, Standing(*best) if best else None):
        overall.follow(db, board, wallet)
