"""The places of the feed's named readers, and whether a cursor is a place in this ledger at all."""

from zlib import crc32

from verifier.ledger.cursor import Position
from verifier.ledger.retention import MOST_READERS
from verifier.ledger.sqlite.history import Reader
from verifier.ledger.sqlite.schema import write_history
from verifier.ledger.sqlite.store import Transaction

# Noting a place is a synced write, and a place that lags only keeps more.
_NOTE_PROGRESS_MS = 1_000
_NOTE_IDLE_MS = 60_000


def hold(work: Transaction, name: str, after: Position | None) -> None:
    history = work.history
    if after and after.era != history.era:
        return
    if after and is_from_lost_writes(work, after):
        work.declare_loss("a reader of the feed has seen records that it lacks")
        return
    number, noted = after.number if after else last_trimmed(work), history.readers.get(name)
    if noted and number >= noted.number:
        due_ms = _NOTE_IDLE_MS if number == noted.number else _NOTE_PROGRESS_MS
        if history.now_ms < noted.heard_at_ms + due_ms:
            return
    history.readers.pop(name, None)
    history.readers[name] = Reader(number, history.now_ms)
    history.readers = dict(list(history.readers.items())[-MOST_READERS:])
    write_history(work.database, history)


def last_trimmed(work: Transaction) -> int:
    (oldest,) = work.database.execute("SELECT min(number) FROM feed").fetchone()
    return int(oldest - 1) if oldest else work.last_number


def checksum(record: bytes) -> int:
    """What a cursor holds of the record before it. It is never 0, which stands for none."""
    return crc32(record) + 1


def is_from_lost_writes(work: Transaction, after: Position) -> bool:
    """A snapshot of the whole disk brings back the witness too, and then the feed uses its places again."""
    if after.number > work.last_number:
        return True
    found = work.database.execute("SELECT record FROM feed WHERE number = ?", (after.number,)).fetchone()
    return bool(found and after.at_ms) and checksum(found[0]) != after.at_ms
