"""Rounds under way, as stored: each report with the time that it arrived, and the host's seal."""

from hashlib import sha256
from itertools import accumulate, takewhile
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct
from sqlalchemy import Column, Index, bindparam, delete, select, tuple_, update

from leaderboard.storage import Blob, Connection, Integer, insert_new, table

Moves = list[list[int]]

REPORT_ROW_BYTES = 112
"""What a report takes in its table and index, beside its moves."""

ROUNDS = table(
    "solo_rounds",
    Column("key", Blob, primary_key=True),
    Column("seal_at_ms", Integer),
    Column("forget_at_ms", Integer, nullable=False),
    Column("round", Blob, nullable=False),
    Index("solo_rounds_to_seal", "seal_at_ms"),
    Index("solo_rounds_to_forget", "forget_at_ms"),
)
# A row says when the log was first seen to have `length` moves. It holds those that no row held before.
REPORTS = table(
    "solo_reports",
    Column("key", Blob, primary_key=True),
    Column("length", Integer, primary_key=True),
    Column("arrived_ms", Integer, nullable=False),
    Column("moves", Blob, nullable=False),
)

_IS_THE_ROUND = ROUNDS.c.key == bindparam("round_key")
_FIND = select(ROUNDS.c.round, ROUNDS.c.forget_at_ms).where(_IS_THE_ROUND)
_FIND_TO_CHANGE = _FIND.with_for_update()
_CHANGE = update(ROUNDS).where(_IS_THE_ROUND)
_REPORTS_PAST = (
    select(REPORTS.c.length, REPORTS.c.arrived_ms, REPORTS.c.moves)
    .where(REPORTS.c.key == bindparam("round_key"), REPORTS.c.length > bindparam("past"))
    .order_by(REPORTS.c.length)
)
_BRING_FORWARD = update(REPORTS).where(
    REPORTS.c.key == bindparam("round_key"),
    REPORTS.c.length == bindparam("of_length"),
    REPORTS.c.arrived_ms > bindparam("sooner_ms"),
)


class HostSeal(Struct):
    length: int
    seal: str


class Round(Struct, omit_defaults=True):
    ticket: str
    issued_at: int
    """On the verifier's clock."""
    started_ms: int
    """When the ticket left us, on the site's clock."""
    ticks_per_s: int
    clock_ms: int
    length: int = 0
    """How many moves have been reported."""
    sealed: HostSeal | None = None
    game: str | None = None
    """None in a round that an earlier release began."""
    setup: dict[str, Any] = {}
    """A page game's, for the check of its first seconds."""
    differs: bool | None = None
    """What that check found."""

    def is_of(self, game: str) -> bool:
        return self.game in (game, None)


class Added(NamedTuple):
    round: Round | None
    size_bytes: int = 0
    forget_at_ms: int = 0


class Log(NamedTuple):
    moves: Moves
    arrivals_ms: list[int]
    """When each move arrived, since the ticket."""


def key_of(ticket: str) -> bytes:
    return sha256(ticket.encode()).digest()


def add(db: Connection, round: Round, *, seal_at_ms: int | None, forget_at_ms: int) -> Round:
    """Gives the round as stored, which is older where an event gives the same ticket again."""
    key = key_of(round.ticket)
    row = {"key": key, "seal_at_ms": seal_at_ms, "forget_at_ms": forget_at_ms}
    is_new = insert_new(db, ROUNDS, {**row, "round": msgspec.json.encode(round)})
    return round if is_new else find(db, key) or round


def move_start(db: Connection, key: bytes, started_ms: int) -> None:
    if round := find(db, key, to_change=True):
        round.started_ms = started_ms
        db.execute(_CHANGE, {"round_key": key, "round": msgspec.json.encode(round)})


def note_check(db: Connection, key: bytes, differs: bool) -> None:
    if round := find(db, key, to_change=True):
        round.differs = differs
        db.execute(_CHANGE, {"round_key": key, "round": msgspec.json.encode(round)})


def find(db: Connection, key: bytes, *, to_change: bool = False) -> Round | None:
    stored = db.scalar(_FIND_TO_CHANGE if to_change else _FIND, {"round_key": key})
    return msgspec.json.decode(stored, type=Round) if stored else None


def add_report(db: Connection, key: bytes, game: str, first: int, moves: Moves, arrived_ms: int) -> Added:
    """`moves` are the log's from its move `first`. A log only grows, so no move can be taken back.

    Reports can overtake each other. One that leaves a gap, or differs from an earlier one, changes nothing.
    Nor does a move that the round's clock has yet to reach. The countdown is the margin for a page's clock.
    """
    if (row := db.execute(_FIND_TO_CHANGE, {"round_key": key}).first()) is None:
        return Added(None)
    round = msgspec.json.decode(row.round, type=Round)
    arrived_ms -= round.started_ms
    last_tick = min(arrived_ms, round.clock_ms) * round.ticks_per_s // 1000
    moves = list(takewhile(lambda move: 0 <= move[0] <= last_tick, moves))
    if not round.is_of(game) or not moves or first > round.length:
        return Added(round)
    known = _moves_from(db, key, first, round.length)
    if moves[: len(known)] != known[: len(moves)]:
        return Added(round)
    length, new_moves = first + len(moves), msgspec.json.encode(moves[len(known) :])
    report = {"key": key, "length": length, "arrived_ms": arrived_ms}
    is_new = insert_new(db, REPORTS, {**report, "moves": new_moves})
    if not is_new:
        sooner = {"round_key": key, "of_length": length, "sooner_ms": arrived_ms}
        db.execute(_BRING_FORWARD, {**sooner, "arrived_ms": arrived_ms})
    if length > round.length:
        round.length = length
        db.execute(_CHANGE, {"round_key": key, "round": msgspec.json.encode(round)})
    return Added(round, REPORT_ROW_BYTES + len(new_moves) if is_new else 0, row.forget_at_ms)


def log_of(db: Connection, key: bytes) -> Log:
    reports = db.execute(_REPORTS_PAST, {"round_key": key, "past": 0}).all()
    soonest_ms = list(accumulate((report.arrived_ms for report in reversed(reports)), min))
    log = Log([], [])
    for report, arrived_ms in zip(reports, reversed(soonest_ms), strict=True):
        log.moves.extend(msgspec.json.decode(report.moves))
        log.arrivals_ms.extend([arrived_ms] * (report.length - len(log.arrivals_ms)))
    return log


def add_seal(db: Connection, key: bytes, sealed: HostSeal) -> None:
    """The first one stays, as it is the likeliest to be in time."""
    round = find(db, key, to_change=True)
    if round and not round.sealed:
        round.sealed = sealed
        db.execute(_CHANGE, {"round_key": key, "round": msgspec.json.encode(round), "seal_at_ms": None})


def to_seal(db: Connection, from_ms: int, until_ms: int, most: int) -> list[tuple[Round, Moves]]:
    due = select(ROUNDS.c.key, ROUNDS.c.round).where(ROUNDS.c.seal_at_ms.between(from_ms, until_ms))
    rows = db.execute(due.order_by(ROUNDS.c.seal_at_ms).limit(most)).all()
    return [(msgspec.json.decode(row.round, type=Round), log_of(db, row.key).moves) for row in rows]


def forget_expired(db: Connection, most: int, *, now_ms: int) -> bool:
    """Delete up to `most` reports, and as many rounds. Says whether any round was due."""
    due = select(ROUNDS.c.key).where(ROUNDS.c.forget_at_ms < now_ms).order_by(ROUNDS.c.forget_at_ms)
    if not (keys := db.scalars(due.limit(most).with_for_update()).all()):
        return False
    some = select(REPORTS.c.key, REPORTS.c.length).where(REPORTS.c.key.in_(keys)).limit(most)
    if db.execute(delete(REPORTS).where(tuple_(REPORTS.c.key, REPORTS.c.length).in_(some))).rowcount < most:
        db.execute(delete(ROUNDS).where(ROUNDS.c.key.in_(keys)))
    return True


def _moves_from(db: Connection, key: bytes, first: int, length: int) -> Moves:
    if first == length:
        return []
    reports = db.execute(_REPORTS_PAST, {"round_key": key, "past": first})
    return [move for report in reports for move in msgspec.json.decode(report.moves)][first - length :]
