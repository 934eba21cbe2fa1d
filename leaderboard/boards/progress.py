"""What a round has changed for its player on a board, and who is next to beat."""

from msgspec import Struct
from sqlalchemy import bindparam, select

from leaderboard.accepts.entries import ENTRIES, VISIBLE
from leaderboard.boards.board import Board
from leaderboard.boards.pages import Row, page_of
from leaderboard.boards.ranking import Ranking, Standing
from leaderboard.boards.selection import Selection
from leaderboard.boards.standings import PLACES
from leaderboard.storage import Connection

_BEST_OTHER = (
    select(PLACES.c.place, PLACES.c.entry, ENTRIES.c.score)
    .join(ENTRIES, ENTRIES.c.id == PLACES.c.entry)
    .where(PLACES.c.wallet == bindparam("wallet"), PLACES.c.board == bindparam("board"))
    .where(ENTRIES.c.ticket_id != bindparam("ticket_id"), ENTRIES.c.copy_of.is_(None), VISIBLE)
    .order_by(PLACES.c.place)
    .limit(1)
)


class Progress(Struct):
    best_before: int | None
    """The player's best score on the board without this round."""
    places_gained: int
    ahead: Row | None
    """The row just above the player's."""


def progress_of(db: Connection, board: Board, wallet: str, ticket_id: str, rank: int) -> Progress:
    """`rank` is where the wallet stands now."""
    other = db.execute(_BEST_OTHER, {"wallet": wallet, "board": board.name, "ticket_id": ticket_id}).first()
    # The wallet's row is counted either way: at that place, or above it.
    rank_before = (
        Ranking(db, board.name).rank_of(Standing(other.place, wallet, other.entry)) if other else rank
    )
    above = page_of(db, board, Selection(size=1, page=rank - 1)).rows if rank > 1 else []
    return Progress(other.score if other else None, rank_before - rank, next(iter(above), None))
