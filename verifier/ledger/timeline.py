"""The ledger's own time, by which it forgets, and the stamp that ties a ticket to it.

A timeline is a stretch of a ledger's life in which no write was lost. Its time starts at the wall clock's,
and then grows by the gaps between visits, as the store's machine measures them. A gap that is negative or
long is a clock step or a stop, and counts for nothing. So this time never goes back, and never jumps.

An entry is deleted once this time passes its ticket's stamp plus the span that it is remembered for, and from
that same moment the ticket is void. No wall clock has a say in either.

After a loss, workers stamp with the former timeline until they hear of the new one. A *bridge* lets those
tickets count: it is a time on the former timeline, and only a stamp that is later crosses it. It must be no
earlier than any stamp that was used. Stamps run on through an outage while the ledger's time stands still,
so each worker also remembers the latest stamp that it knows of, and moves the bridge up to that.
"""

import time

LONGEST_GAP_MS = 5_000
"""`timeline.lua` has this too."""


def monotonic_ms() -> int:
    return time.monotonic_ns() // 1_000_000


class Timeline:
    """The timeline as one worker last saw it. It runs on while the ledger is away."""

    def __init__(self) -> None:
        self._seen = "", 0
        self.latest_stamp_ms = 0
        """No stamp that this worker had given, or the ledger had taken, was later at the last answer."""

    def follow(self, timeline_id: str, now_ms: int, at_monotonic_ms: int, latest_stamp_ms: int) -> None:
        former_id, offset_ms = self._seen
        own_ms = max(self.latest_stamp_ms, at_monotonic_ms + offset_ms) if former_id == timeline_id else 0
        self.latest_stamp_ms = max(own_ms, now_ms, latest_stamp_ms)
        self._seen = timeline_id, now_ms - at_monotonic_ms

    def read(self) -> tuple[str, int]:
        """Give its id and time. The id is empty until the ledger has answered once."""
        timeline_id, offset_ms = self._seen
        return timeline_id, monotonic_ms() + offset_ms

    def stamp(self) -> str | None:
        timeline_id, now_ms = self.read()
        return f"{timeline_id}.{now_ms}" if timeline_id else None


def read_stamp(stamp: str) -> tuple[str, int]:
    timeline_id, _, at_ms = stamp.partition(".")
    return timeline_id, int(at_ms)
