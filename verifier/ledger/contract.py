"""What a ledger is: the one place that remembers which tickets were accepted.

A ledger stores verdicts and records as bytes that it never reads.
"""

from collections.abc import Awaitable
from pathlib import Path
from typing import Protocol

from msgspec import Struct

PAGE_BYTES = 2 * 1024 * 1024
"""A page of the feed ends with the record that takes it to this size."""


class LedgerSettings(Struct, frozen=True, kw_only=True):
    data_dir: Path = Path("data")
    redis_url: str | None = None
    redis_password: str | None = None
    redis_wait_replicas: int = 0
    """How many replicas must hold a claim before it is answered."""
    redis_durable: bool = False
    """The operator's word that every write is on disk. It counts only where Redis will not say."""
    keep_feed_s: int = 86_400
    keep_unread_s: int = 7 * 86_400
    """How long the feed keeps a record that a named reader has yet to read."""

    def __rich_repr__(self) -> list[tuple[str, object]]:
        return [("data_dir", self.data_dir)]

    def __repr__(self) -> str:
        # The URL may hold a password too.
        return f"LedgerSettings(data_dir={self.data_dir!r}, ...)"


class Claim(Struct, frozen=True, gc=False):
    """A request to use a ticket up."""

    ticket_id: str
    claim_id: str
    """32 hex digits, equal for two claims only when one is a retry of the other."""
    issued_at_ms: int
    remember_until_ms: int
    verdict: bytes
    record: bytes
    played: str | None = None
    """In a hidden game, the digest of the only log that may win."""
    stamp: str | None = None


class Take(Struct, frozen=True, gc=False):
    """A request to put a longer log of a hidden game in place of the one with the digest `after`."""

    ticket_id: str
    issued_at_ms: int
    remember_until_ms: int
    after: str
    count: int
    digest: str
    stamp: str | None = None


def look_at(ticket_id: str, issued_at_ms: int, remember_until_ms: int, stamp: str | None) -> Take:
    """Give a take of no moves, which stores nothing."""
    return Take(ticket_id, issued_at_ms, remember_until_ms, "", 0, "", stamp)


class Played(Struct, frozen=True, gc=False):
    """The moves that were taken in a hidden game. With none, the digest is empty."""

    count: int
    digest: str
    closed: bool
    """The ticket has an accept."""


class Entry(Struct, frozen=True, gc=False):
    """The claim that holds a ticket."""

    claim_id: str
    verdict: bytes


class Page(Struct, frozen=True):
    records: list[bytes]
    cursor: str


class LedgerAway(Exception):
    """The ledger cannot answer now. A claim that fails this way may still have been written."""


class LedgerUnfit(Exception):
    """The ledger must not be used as it is set up. The message says what to change."""


class BadCursor(Exception):
    """The text is not a cursor."""


class CursorGone(Exception):
    """Records after the cursor were trimmed or lost, or the cursor is another ledger's."""

    def __init__(self, missed: int | None = None) -> None:
        super().__init__("Records after this cursor were trimmed or lost. Start again with no cursor.")
        self.missed = missed
        """How many were trimmed, where that is known."""


class Ledger(Protocol):
    """Every call answers, or raises `LedgerAway`, within two seconds."""

    def stamp(self, ticket_id: str) -> str | None:
        """Give what a ticket that is issued now must carry, and hand back with its claims and moves.

        It needs no I/O. A ticket with none is placed by its wall clock alone. See `timeline.py`.
        """

    def claim(self, claim: Claim) -> Awaitable[Entry | Played | None]:
        """Use the ticket up and add its record to the feed, in one durable step, unless it is used.

        Gives the entry that holds the ticket, whether this claim's or an earlier one's. Gives None where
        there is no entry and one may have been lost or forgotten. Gives the log that
        was taken, and uses nothing, where the claim names another.

        A claim is under way from the call, so those that are made before a wait share one round trip.
        """

    async def take(self, take: Take) -> Played | None:
        """Store a log in one durable step, if the round is open and at `after`. Answers as `played` does."""

    async def played(
        self, ticket_id: str, issued_at_ms: int, remember_until_ms: int, stamp: str | None = None
    ) -> Played | None:
        """Give what was taken, or None where the round is open and moves of it may have been lost."""

    async def find(self, ticket_id: str) -> Entry | None:
        """Give the entry that holds a ticket, if it is remembered."""

    async def feed(self, after: str | None, limit: int) -> Page:
        """Give up to `limit` records after a cursor. A page is empty only when there are no more."""

    async def hold(self, reader: str, after: str | None) -> None:
        """Keep the records after a cursor for this reader, in place of those that it asked for before.

        A cursor that shows that the ledger was put back to an earlier state makes that a loss.
        """

    async def check(self) -> None:
        """Raise `LedgerAway` unless a claim could be written now."""

    async def close(self) -> None: ...
