"""Which logs of a hidden game may reach its rules. No answer may tell of a move that was not taken."""

from rules.contract import IllegalMove, Log
from rules.manifest import Manifest
from verifier.core import rejects
from verifier.crypto.tickets import Ticket
from verifier.ledger.contract import Played
from verifier.protocol.messages import log_digest
from verifier.protocol.problems import Conflict, Problem
from verifier.protocol.schema import Reject

MAX_AHEAD_MS = 1_000
MAX_BEHIND_MS = 2_000


def check_goes_on(log: Log, taken: Played) -> None:
    """Refuse any log but the one that was taken, with or without one more move."""
    if taken.closed:
        raise Conflict("This round has been accepted, so it takes no more moves.")
    if len(log) < taken.count or log_digest(log[: taken.count]) != taken.digest:
        raise Conflict(f"`moves` does not start with the {taken.count:,} that were taken. A move is final.")
    if len(log) > taken.count + 1:
        raise Problem(f"A request adds one move at most, and {taken.count:,} of `moves` are taken so far.")


def check_was_taken(log: Log, taken: Played) -> None:
    if taken.closed or taken.digest != log_digest(log):
        raise Conflict("Another request was taken first, so this move was not.")


def time_fault(log: Log, ticket: Ticket, manifest: Manifest, now_ms: int) -> Reject | None:
    """Hold the last move to the verifier's clock. The replay names a fault that no time would mend."""
    earliest = log[-2][0] if len(log) > 1 else 0
    if not log[-1] or not earliest <= log[-1][0] < manifest.end_tick:
        return None
    ahead_ms = ticket.issued_at_ms + manifest.ms_of(log[-1][0]) - now_ms
    if ahead_ms > MAX_AHEAD_MS:
        return rejects.move_too_early(ticket, ahead_ms - MAX_AHEAD_MS)
    if manifest.real_time and manifest.players == 1 and -ahead_ms > MAX_BEHIND_MS:
        return rejects.move_too_late(ticket, len(log) - 1, -ahead_ms)
    return None


def untaken_fault(log: Log, ticket: Ticket, taken: Played | None) -> Reject | None:
    if taken is None:
        return rejects.ticket_void(ticket, None)
    return None if taken.digest == log_digest(log) else not_played(log, ticket, taken)


def not_played(log: Log, ticket: Ticket, taken: Played) -> Reject:
    """The ledger keeps a digest alone, so the move named is where the taken log ends, or else the first."""
    agrees = len(log) < taken.count or log_digest(log[: taken.count]) == taken.digest
    detail = f"This is not the log that /v1/moves took, which has {taken.count:,} moves. Send that one."
    return rejects.illegal_move(
        ticket, IllegalMove(min(len(log), taken.count) if agrees else 0, "not_played", detail, "")
    )
