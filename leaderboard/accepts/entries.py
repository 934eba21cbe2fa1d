"""Every accepted round or match, of any game, kept for good with the verifier's record of it."""

from collections.abc import AsyncIterator, Sequence

import msgspec
from sqlalchemy import Column, Index, bindparam, exists, func, select

from leaderboard.accepts.records import Record, Verdict, read_record, without_player
from leaderboard.identity.erased import ERASED_PREFIX, is_erased, latest_erasure
from leaderboard.identity.hidden import HIDDEN
from leaderboard.storage import (
    Connection,
    Database,
    Integer,
    Packed,
    Text,
    insert_new,
    serial_id,
    table,
)

LOCK = "entries"
"""Every write that adds an entry, or changes what one counts for, takes this. So ids commit in order."""
BATCH_BYTES = 256 * 1024
BECAUSE_ERASED = " Its player's data was deleted."
BECAUSE_HIDDEN = " A moderator has hidden it, or a player in it."

ENTRIES = table(
    "entries",
    serial_id(),
    Column("ticket_id", Text, nullable=False, unique=True),
    Column("game", Text, nullable=False),
    Column("wallet", Text, nullable=False),
    Column("opponent", Text),
    Column("score", Integer, nullable=False),
    Column("accepted_at", Integer, nullable=False),
    Column("copy_of", Integer),
    Column("signals", Text, nullable=False),
    Column("record", Packed, nullable=False),
    Column("stats", Text),
    Index("entries_by_wallet", "wallet"),
    Index("entries_by_game", "game", "id"),
)
_HAS_OPPONENT = ENTRIES.c.opponent.is_not(None)
Index("entries_by_opponent", ENTRIES.c.opponent, sqlite_where=_HAS_OPPONENT, postgresql_where=_HAS_OPPONENT)

# A subject is a ticket id, a wallet, a card or a context. The command line has no moderator.
REVIEWS = table(
    "reviews",
    serial_id(),
    Column("subject", Text, nullable=False),
    Column("action", Text, nullable=False),
    Column("reason", Text, nullable=False),
    Column("reviewed_at", Integer, nullable=False),
    Column("moderator", Text),
    Index("reviews_by_subject", "subject"),
)
APPROVED = table("approved", Column("subject", Text, primary_key=True), clustered=True)

NOT_HIDDEN = ~exists().where(
    HIDDEN.c.subject.in_([ENTRIES.c.ticket_id, ENTRIES.c.wallet, ENTRIES.c.opponent])
)
"""Holds for an entry unless a review hides it or one of its players."""
VISIBLE = NOT_HIDDEN & (_HAS_OPPONENT | ~ENTRIES.c.wallet.startswith(ERASED_PREFIX))
"""The same, but not for a solo round of a player who was erased. Their matches stay, for their opponents."""
REVIEWED = exists().where(APPROVED.c.subject == ENTRIES.c.ticket_id)
"""Holds for an entry that a review has approved."""


_RECORD = select(ENTRIES.c.record).where(ENTRIES.c.ticket_id == bindparam("ticket_id"))
_FIRST_RECORD = (
    select(ENTRIES.c.record).where(ENTRIES.c.game == bindparam("game")).order_by(ENTRIES.c.id).limit(1)
)
_CHOSEN = ENTRIES.c.id.in_(bindparam("ids", expanding=True))
_SIZES = select(ENTRIES.c.id, func.length(ENTRIES.c.record)).where(_CHOSEN)
_PLAYERS = select(ENTRIES.c.id, ENTRIES.c.wallet, func.coalesce(ENTRIES.c.opponent, "")).where(_CHOSEN)
_RECORDS = select(ENTRIES.c.id, ENTRIES.c.record).where(_CHOSEN)


def add(db: Connection, record: Record) -> None:
    """Store an accept, unless its ticket has an entry already. It may come after its player's erasure."""
    for player in filter(None, (record.verdict.wallet, record.verdict.opponent)):
        if (erasure := latest_erasure(db, player)) and record.verdict.accepted_at <= erasure.at:
            record = without_player(record, player, erasure.stand_in)
    insert_new(db, ENTRIES, row_of(record))


def row_of(record: Record) -> dict[str, object]:
    verdict = record.verdict
    copied = ("ticket_id", "game", "wallet", "opponent", "score", "accepted_at")
    row = {name: getattr(verdict, name) for name in copied}
    stats = record.stats and msgspec.json.encode(record.stats).decode()
    return row | {
        "signals": msgspec.json.encode(verdict.signals).decode(),
        "record": record.text,
        "stats": stats or None,
    }


def why_missing(db: Connection, ticket_id: str, sought: str) -> str:
    """A sentence for whoever asks for an entry that is not shown. `sought` is like "match on the ladder"."""
    not_hidden = db.scalar(
        select(NOT_HIDDEN).select_from(ENTRIES).filter_by(ticket_id=ticket_id).where(~VISIBLE)
    )
    because = "" if not_hidden is None else BECAUSE_ERASED if not_hidden else BECAUSE_HIDDEN
    return f"No {sought} has this id.{because}"


def find_verdict(db: Connection, ticket_id: str) -> Verdict | None:
    """The accept of a ticket, hidden or not."""
    text = db.scalar(_RECORD, {"ticket_id": ticket_id})
    return read_record(text).verdict if text else None


def first_rules_hash(db: Connection, game: str) -> str | None:
    """Which rules a folder game's first entry was played by."""
    text = db.scalar(_FIRST_RECORD, {"game": game})
    return read_record(text).fields.get("rules_hash") if text else None


def find_records(db: Connection, entry_ids: Sequence[int]) -> list[bytes]:
    """In the order asked."""
    found = dict(db.execute(_RECORDS, {"ids": entry_ids}).all())
    return [found[entry_id] for entry_id in entry_ids]


def in_batches(db: Connection, entry_ids: Sequence[int]) -> list[list[int]]:
    """Cut a list of entries into parts whose records, which may have several MB each, are light to hold."""
    sizes = dict(db.execute(_SIZES, {"ids": entry_ids}).all())
    batches: list[list[int]] = []
    room = 0
    for entry_id in entry_ids:
        if sizes[entry_id] > room:
            batches.append([])
            room = BATCH_BYTES
        batches[-1].append(entry_id)
        room -= sizes[entry_id]
    return batches


async def stream_records(database: Database, entry_ids: Sequence[int]) -> AsyncIterator[list[bytes]]:
    """For a download. A match of a player who was erased has no record left to check."""

    def whole(db: Connection, batch: Sequence[int]) -> list[bytes]:
        rows = db.execute(_PLAYERS, {"ids": batch})
        erased = {entry_id for entry_id, *players in rows if any(map(is_erased, players))}
        return find_records(db, [entry_id for entry_id in batch if entry_id not in erased])

    for batch in await database.read(in_batches, entry_ids):
        if texts := await database.read(whole, batch):
            yield texts
