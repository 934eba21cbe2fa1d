"""What each heartbeat does: it keeps room on the disk, forgets what is old enough, and tries a write."""

import time

from verifier.ledger.clock_steps import ClockSteps
from verifier.ledger.retention import WISH_KEPT_MS, Retention
from verifier.ledger.sqlite.schema import write_history
from verifier.ledger.sqlite.store import Store, Transaction

_TRIM_S = 0.1
_MOST_ROWS = 2_000
_BYTES_A_ROW = 16 * 1024
"""Deleting a row may rewrite a page of its table, and one of each index."""
_MOST_RECORD_BYTES = 32 * 1024 * 1024
_LARGE_PROBE_BYTES = 512 * 1024

# The feed loses its head alone, so that its numbers have no gap.
_LAST_TO_TRIM = """
SELECT max(number) FROM (
    SELECT number, max(at_ms) OVER so_far AS newest_ms, sum(size) OVER so_far - size AS bytes
    FROM (SELECT number, at_ms, length(record) AS size FROM feed WHERE number < :stop ORDER BY number)
    WINDOW so_far AS (ORDER BY number)
) WHERE newest_ms < :keep_from_ms AND bytes < :most_bytes
"""


class Upkeep:
    def __init__(self, store: Store, retention: Retention, steps: ClockSteps) -> None:
        self._store = store
        self._retention = retention
        self._steps = steps

    def beat(self) -> None:
        room_bytes, stop_at_s = self._store.keep_room(), time.monotonic() + _TRIM_S
        while (
            self._trim(min(max(1, room_bytes // _BYTES_A_ROW), _MOST_ROWS)) and time.monotonic() < stop_at_s
        ):
            pass
        if self._store.failed:
            # A full disk may have room for a few bytes, so write much, and then give it back.
            self._probe(min(room_bytes // 4, _LARGE_PROBE_BYTES))
            self._probe(1)
            self._store.failed = False

    def check(self) -> None:
        self.beat()
        self._probe(8)

    def _probe(self, size: int) -> None:
        with self._store.transaction() as work:
            work.database.execute("REPLACE INTO probe VALUES (1, randomblob(?))", (size,))

    def _trim(self, most_rows: int) -> bool:
        """Tell whether more may be due."""
        with self._store.transaction() as work:
            self._steps.watch_own(work.history.trusted_from_ms)
            self._exchange_wishes(work)
            forgotten = [_forget(work, table, most_rows) for table in ("tickets", "logs")]
            if any(forgotten):
                # A ticket is void from the time that deleted its entry, so that time must be as durable.
                write_history(work.database, work.history)
            return self._trim_feed(work, most_rows) or most_rows in forgotten

    def _trim_feed(self, work: Transaction, most_rows: int) -> bool:
        head = work.database.execute("SELECT number, at_ms FROM feed ORDER BY number LIMIT 1").fetchone()
        if head is None:
            return False
        (first, first_at_ms), now_ms = head, work.history.now_ms
        keep_from_ms, unread_from_ms = (
            now_ms - self._retention.keep_ms,
            now_ms - self._retention.keep_unread_ms,
        )
        stop = first + most_rows
        awaited = [
            each.number for each in work.history.readers.values() if each.heard_at_ms >= unread_from_ms
        ]
        if awaited and min(awaited) < first:
            keep_from_ms = min(keep_from_ms, unread_from_ms)
        elif awaited:
            stop = min(stop, min(awaited) + 1)
        if first_at_ms >= keep_from_ms:
            return False
        limits = {"stop": stop, "keep_from_ms": keep_from_ms, "most_bytes": _MOST_RECORD_BYTES}
        (last,) = work.database.execute(_LAST_TO_TRIM, limits).fetchone()
        work.database.execute("DELETE FROM feed WHERE number <= ?", (last,))
        return True

    def _exchange_wishes(self, work: Transaction) -> None:
        now_ms, stored = work.history.now_ms, work.mark.read_wishes()
        wishes = {keep_s: at_ms for keep_s, at_ms in stored.items() if 0 <= now_ms - at_ms < WISH_KEPT_MS}
        self._retention.hear(wishes, now_ms)
        work.mark.write_wishes(wishes | {self._retention.own_s: now_ms})


def _forget(work: Transaction, table: str, most_rows: int) -> int:
    key = "rowid" if table == "tickets" else "ticket_id"
    query = f"DELETE FROM {table} WHERE {key} IN (SELECT {key} FROM {table} WHERE keep_until_ms < ? LIMIT ?)"
    return work.database.execute(query, (work.history.now_ms, most_rows)).rowcount
