"""The ledger's note that a round came in time, kept while its replay is waited for.

With it any worker takes that round again after its ticket has expired, so a cut connection or a restart loses
nothing. It is stored as a hidden game's log is, under a name beside the ticket's.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from verifier.core.claims import remember_until_ms
from verifier.crypto.tickets import Ticket
from verifier.engines.calls import RulesetFailed
from verifier.engines.runner import Runner
from verifier.ledger.contract import Ledger, LedgerAway, Take

NOTE_AFTER_MS = 1_000
"""A round that has its verdict sooner costs no write."""

_NO_ROUND = ""


class Arrivals:
    def __init__(self, ledger: Ledger, runner: Runner) -> None:
        self._ledger, self._runner = ledger, runner

    async def awaited_round(self, ticket: Ticket) -> str:
        """Give the digest of the round that came in time and has no verdict yet, or an empty text."""
        note = await self._ledger.played(*_note_of(ticket), ticket.stamp)
        return note.digest if note else _NO_ROUND

    @asynccontextmanager
    async def noted(self, ticket: Ticket, digest: str, now_ms: int) -> AsyncIterator[None]:
        """Keep the note until the round has an answer that no retry would change."""
        may_be_noted, is_answered = ticket.has_expired(now_ms), False

        async def write() -> bool:
            nonlocal may_be_noted
            may_be_noted = True
            return ticket.has_expired(now_ms) or await self._replace(ticket, _NO_ROUND, digest)

        try:
            with self._runner.meanwhile(write, min(NOTE_AFTER_MS, ticket.expires_at_ms - now_ms)):
                yield
            is_answered = True
        except RulesetFailed:
            is_answered = True
            raise
        finally:
            if is_answered and may_be_noted:
                await self._replace(ticket, digest, _NO_ROUND)

    async def _replace(self, ticket: Ticket, old: str, new: str) -> bool:
        with suppress(LedgerAway):
            note = await self._ledger.take(Take(*_note_of(ticket), old, 1, new, ticket.stamp))
            return note is None or note.digest == new
        return False


def _note_of(ticket: Ticket) -> tuple[str, int, int]:
    return f"{ticket.id}:posted", ticket.issued_at_ms, remember_until_ms(ticket)
