"""An accept as the ledger stores it, and the verdict that follows from the ledger's answer."""

import secrets
from collections.abc import Awaitable, Callable, Coroutine
from hashlib import blake2b

import msgspec

from rules.contract import Log, Outcome, Replay
from verifier.core import hidden, rejects
from verifier.core.judge import Judgement
from verifier.crypto.tickets import Ticket
from verifier.ledger.contract import Claim, Entry, Played
from verifier.protocol.messages import log_digest
from verifier.protocol.schema import Accept, Record, Reject, Submission, flatten

REMEMBER_PAST_EXPIRY_MS = 3_600_000

_CLAIM_ID_BYTES = 16


class Accepted(msgspec.Struct):
    game: str
    verdict: bytes
    """As the ledger holds it."""


class Claimed(msgspec.Struct):
    """A sound round, which counts if the ledger gives its ticket to this claim."""

    ticket: Ticket
    hidden_log: Log
    accept: Accept
    claim_id: str
    holder: Entry | Awaitable[Entry | Played | None]

    async def verdict(self) -> Accepted | Reject:
        holder = self.holder if isinstance(self.holder, Entry) else await self.holder
        if holder is None:
            return rejects.ticket_void(self.ticket, self.accept.score)
        if isinstance(holder, Played):
            return hidden.not_played(self.hidden_log, self.ticket, holder)
        if holder.claim_id != self.claim_id:
            return rejects.ticket_used(self.ticket, self.accept.outcome, holder.verdict)
        return Accepted(self.ticket.game, holder.verdict)


class Pending(msgspec.Struct):
    """A signed round of a dear game. Its replay begins when its verdict is asked for."""

    verdict: Callable[[], Coroutine[None, None, Accepted | Reject]]


class _Replayed(msgspec.Struct):
    log_hash: str
    outcome: Outcome
    signals: dict[str, int]
    stats: dict[str, int] | str | None = None
    """A text is an option of that name."""


def replay_in(entry: Entry, log_hash: str) -> Replay | None:
    """Give the replay that an accept rests on, if it was of this log."""
    try:
        accepted = msgspec.json.decode(entry.verdict, type=_Replayed)
    except msgspec.ValidationError:  # a plug-in once broke its contract
        return None
    stats = accepted.stats if isinstance(accepted.stats, dict) else None
    return Replay(accepted.outcome, accepted.signals, stats=stats) if accepted.log_hash == log_hash else None


def make_claim(accept: Accept, judgement: Judgement, idempotency_key: str | None) -> Claim:
    submission, ticket = judgement.submission, judgement.ticket
    verdict = msgspec.json.encode(flatten(accept))
    record = Record(
        *msgspec.structs.astuple(submission),
        audience=judgement.terms.audience,
        verdict=msgspec.Raw(verdict),
        format=record_format(ticket, submission),
    )
    record.moves = msgspec.Raw(judgement.log_json)  # type: ignore[assignment]  # written once already
    return Claim(
        ticket_id=ticket.id,
        claim_id=_claim_id(accept.log_hash, idempotency_key),
        issued_at_ms=ticket.issued_at_ms,
        remember_until_ms=remember_until_ms(ticket),
        verdict=verdict,
        record=msgspec.json.encode(record),
        played=log_digest(submission.moves) if accept.secret else None,
        stamp=ticket.stamp,
    )


def remember_until_ms(ticket: Ticket) -> int:
    """A folder game's round may come at the last moment, and take as long to replay as it did to play."""
    replay_ms = ticket.expires_at_ms - ticket.issued_at_ms if ticket.rules_hash else 0
    return ticket.expires_at_ms + replay_ms + REMEMBER_PAST_EXPIRY_MS


def record_format(ticket: Ticket, submission: Submission) -> int:
    """A reader of format 1 would call a user's record bad, and rank one with a context among the others.

    One of format 2 knows no resignation.
    """
    if submission.resignation:
        return 3
    return 2 if ticket.context or ticket.has_user else 1


def _claim_id(log_hash: str, idempotency_key: str | None) -> str:
    """A retry is the same log under the same key. With no key, nothing is a retry."""
    if not idempotency_key:
        return secrets.token_hex(_CLAIM_ID_BYTES)
    text = (log_hash + idempotency_key).encode(errors="surrogateescape")
    return blake2b(text, digest_size=_CLAIM_ID_BYTES).hexdigest()
