"""The live engine's tables, and how they take over from the first release's, which knew only Beads."""

from typing import Any

import msgspec
from msgspec import Struct
from sqlalchemy import Column, Index, insert

from leaderboard.live import store
from leaderboard.live.match import Origin, Seat, Status, Stopwatch, StoredMatch, Ticket
from leaderboard.live.tables import INVITATIONS, MATCHES, MOVES, NO_SHOWS, SEATS, WAITERS
from leaderboard.storage import Connection, Integer, Schema, Text, has_table, table
from rules import Outcome

RELEASED_GAME = "beads/1"


class _ReleasedMatch(Struct, kw_only=True):
    id: str
    wallets: tuple[str, str]
    ticket: Ticket
    started_at: int
    moves: list[list[int]]
    outcome: Outcome
    status: Status
    signatures: dict[str, Any]
    seal: str | None
    renewed: bool
    witnessed: bool


def _take_over_released_tables(db: Connection) -> None:
    if not has_table(db, "beads_matches"):
        return
    for (state,) in db.exec_driver_sql("SELECT state FROM beads_matches"):
        released = msgspec.json.decode(state, type=_ReleasedMatch)
        # That release gave a match the id of its invitation, if it had one.
        store.insert_match(db, _converted(released), released.moves, released.started_at, released.id)
    for row in db.exec_driver_sql("SELECT id, wallet, expires_at FROM beads_invitations").mappings().all():
        db.execute(insert(INVITATIONS), {"game": RELEASED_GAME, **row})
    db.exec_driver_sql("DROP TABLE beads_matches")
    db.exec_driver_sql("DROP TABLE beads_invitations")


def _converted(released: _ReleasedMatch) -> StoredMatch:
    last_move_ms = released.moves[-1][0] if released.moves else 0
    return StoredMatch(
        id=released.id,
        game=RELEASED_GAME,
        origin=Origin("unknown"),
        seats=(_seat(released, 0), _seat(released, 1)),
        ticket=released.ticket,
        status=released.status,
        # That release kept no record of when it stopped, so the thinking since the last move is refunded.
        stopwatch=Stopwatch(None, last_move_ms if released.status == "playing" else 0),
        last_move_ms=last_move_ms,
        outcome=released.outcome,
        seal=released.seal,
        renewed=released.renewed,
        witnessed=released.witnessed,
    )


def _seat(released: _ReleasedMatch, seat: int) -> Seat:
    sent = [(index, move[1:]) for index, move in enumerate(released.moves)][seat::2]
    wallet = released.wallets[seat]
    return Seat(
        wallet,
        moves_made=len(sent),
        last_sent=sent[-1] if sent else None,
        signature=released.signatures.get(wallet),
    )


def _count_no_shows(db: Connection) -> None:
    figures = (Column(name, Integer, nullable=False) for name in ("count", "last_at", "waits_until"))
    wallet: Column[str] = Column("wallet", Text, primary_key=True)
    table("no_shows", wallet, *figures, Index("no_shows_by_time", "last_at")).create(db)


SCHEMA = Schema(
    "matches",
    tables=(MATCHES, MOVES, SEATS, INVITATIONS, WAITERS, NO_SHOWS),
    on_create=_take_over_released_tables,
    upgrades=(_count_no_shows,),
)
