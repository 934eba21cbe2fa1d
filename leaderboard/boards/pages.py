"""Boards and their entries as the public sees them."""

from collections.abc import AsyncIterator, Sequence

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import bindparam, select

from leaderboard.accepts import entries
from leaderboard.accepts.entries import ENTRIES, REVIEWED, VISIBLE
from leaderboard.accepts.records import Record, read_record
from leaderboard.boards import overall
from leaderboard.boards.board import Board
from leaderboard.boards.ranking import FIRST, Ranking, Standing, firsts
from leaderboard.boards.selection import Selection
from leaderboard.boards.standings import PLACES, Boards
from leaderboard.identity.players import Player, find_player, find_players
from leaderboard.storage import Connection, Database
from rules import Outcome

DOWNLOAD_BATCH_RECORDS = 500

_REVIEWED = REVIEWED.label("reviewed")
_ROWS = select(
    ENTRIES.c.id, ENTRIES.c.score, ENTRIES.c.stats, ENTRIES.c.accepted_at, ENTRIES.c.ticket_id, _REVIEWED
).where(ENTRIES.c.id.in_(bindparam("ids", expanding=True)))
_ENTRY = select(ENTRIES.c.id, ENTRIES.c.copy_of, ENTRIES.c.record, _REVIEWED).where(
    ENTRIES.c.ticket_id == bindparam("ticket_id"), ENTRIES.c.game == bindparam("game"), VISIBLE
)
_IS_ON = select(PLACES.c.entry).filter_by(
    wallet=bindparam("wallet"), board=bindparam("board"), entry=bindparam("id")
)
_TICKET_ID = select(ENTRIES.c.ticket_id).where(ENTRIES.c.id == bindparam("id"), VISIBLE)


class Row(Struct, omit_defaults=True):
    rank: int
    score: int
    accepted_at: int
    ticket_id: str
    player: Player
    reviewed: bool
    stats: dict[str, int] | None = None
    boards: int | None = None
    """On an overall table, how many boards the row adds up. Its entry is the latest of those."""


class Page(Struct):
    board: str
    total: int
    rows: list[Row]
    reviewed_total: int
    """How many wallets have a reviewed entry on this board."""
    rank: int | None = None
    """That of the wallet whose surroundings were asked for."""


class Entry(Struct, kw_only=True):
    ticket_id: str
    board: str
    player: Player
    score: int
    stats: dict[str, int] | None
    accepted_at: int
    moves: msgspec.Raw
    outcome: Outcome
    best: bool
    """The wallet stands on the board with this entry."""
    rank: int | None
    """Where the wallet stands, with this entry or a better one."""
    total: int
    copy: bool
    original: str | None
    """The ticket id of the entry that it copies, unless that is hidden."""
    reviewed: bool


def page_of(db: Connection, board: Board, selection: Selection) -> Page:
    total, ranked, rank = selection.of(Ranking(db, board.name))
    rows = _rows(db, ranked)
    if board.sums:
        rows = [
            replace(row, **overall.figures(board, standing.place)._asdict())
            for row, (_, standing) in zip(rows, ranked, strict=True)
        ]
    return Page(board.setup, total, rows, _reviewed_total(db, board), rank)


def leaders(db: Connection, boards: Sequence[Board]) -> dict[str, tuple[int, Row]]:
    """How many players each board has, and its first row, by the board's name. An empty one is left out."""
    found = firsts(db, [board.name for board in boards])
    rows = _rows(db, [(1, standing) for _, standing in found.values()])
    return {name: (size, row) for (name, (size, _)), row in zip(found.items(), rows, strict=True)}


def find_entry(db: Connection, boards: Boards, ticket_id: str) -> tuple[Entry, Record] | None:
    """One that has a context is found too, with no rank."""
    found = db.execute(_ENTRY, {"ticket_id": ticket_id, "game": boards.game}).first()
    if found is None:
        return None
    record = read_record(found.record)
    verdict, board = record.verdict, boards.board_of(record)
    in_context = verdict.context is not None
    asked = {"wallet": verdict.wallet, "board": board.name, "id": found.id}
    if not in_context and db.scalar(_IS_ON, asked) is None:
        return None
    ranks = Ranking(db, board.name)
    standing = ranks.standing(verdict.wallet)
    entry = Entry(
        ticket_id=ticket_id,
        board=board.setup,
        player=find_player(db, verdict.wallet),
        score=verdict.score,
        stats=record.stats,
        accepted_at=verdict.accepted_at,
        moves=record.moves,
        outcome=verdict.outcome,
        best=standing is not None and standing.entry == found.id,
        rank=None if in_context else ranks.rank(verdict.wallet),
        total=ranks.size(),
        copy=found.copy_of is not None,
        original=found.copy_of and db.scalar(_TICKET_ID, {"id": found.copy_of}),
        reviewed=found.reviewed,
    )
    return entry, record


async def records(database: Database, board: Board) -> AsyncIterator[list[bytes]]:
    """The feed's record of each ranked entry, the best first."""

    def after(db: Connection, place: bytes) -> list[Standing]:
        return Ranking(db, board.name).after(place, DOWNLOAD_BATCH_RECORDS)

    place = FIRST
    while standings := await database.read(after, place):
        async for batch in entries.stream_records(database, [standing.entry for standing in standings]):
            yield batch
        place = standings[-1].place


def _reviewed_total(db: Connection, board: Board) -> int:
    return Ranking(db, replace(board, reviewed=True).name).size()


def _rows(db: Connection, ranked: list[tuple[int, Standing]]) -> list[Row]:
    players = find_players(db, (standing.wallet for _, standing in ranked))
    found = {row.id: row for row in db.execute(_ROWS, {"ids": [standing.entry for _, standing in ranked]})}
    rows = ((rank, found[standing.entry], players[standing.wallet]) for rank, standing in ranked)
    return [
        Row(
            rank,
            entry.score,
            entry.accepted_at,
            entry.ticket_id,
            player,
            entry.reviewed,
            entry.stats and msgspec.json.decode(entry.stats),
        )
        for rank, entry, player in rows
    ]
