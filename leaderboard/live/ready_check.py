"""The transitions before a match's clock starts. Like `step`, they do no I/O and read no clock.

Each player answers. Once both have, each page confirms that it is there and in view, and the match starts on
a fresh ticket. So neither a hidden tab nor an answer that was taken back offline starts anything.
"""

from msgspec.structs import replace

from leaderboard.live.events import (
    Announce,
    Away,
    Declined,
    Event,
    Ready,
    Renewed,
    RenewTicket,
    Step,
    Tick,
    Unanswered,
)
from leaderboard.live.match import Match, Stopwatch, StoredMatch

READY_WITHIN_MS = 60_000
CONFIRMATION_LIFE_MS = 3_000
CONFIRM_WITHIN_MS = 5_000
"""What is left of the check, at least, after the second answer. So a late answer catches nobody out."""


def step(match: Match, event: Event, now_ms: int) -> Step:
    match event:
        case Declined(seat):
            return _call_off(replace(match, declined_by=seat))
        # An outage does not lengthen the check: whoever answered before it may be gone.
        case Tick() | Ready() | Renewed() if now_ms >= match.ready_by and not _is_starting(match, now_ms):
            return _call_off(match)
        case Ready(seat) if all(match.ready):
            return match.with_seat(seat, confirmed_at=now_ms), []
        case Ready(seat) if match.ready[1 - seat]:
            ready_by = max(match.ready_by, now_ms + CONFIRM_WITHIN_MS)
            return replace(match.with_seat(seat, ready=True), ready_by=ready_by), []
        case Ready(seat):
            return match.with_seat(seat, ready=True), []
        case Away(seat) if match.seats[seat].confirmed_at is not None:
            return match.with_seat(seat, confirmed_at=None), []
        case Tick() if _both_are_there(match, now_ms):
            return match, [RenewTicket()]
        case Tick() if _both_have_confirmed(match):
            return match.with_seat(0, confirmed_at=None).with_seat(1, confirmed_at=None), []
        case Unanswered() if not match.held_up:
            return replace(match, held_up=True), []
        case Renewed(_, _, ticket, opening) if _both_are_there(match, now_ms):
            if opening:
                match = replace(match, views=opening[0], outcome=opening[1])
            # The countdown starts after the ticket's issue and within a round trip of it, so no result is
            # too early for the verifier, and a seal made as the match ends is in time.
            stopwatch = Stopwatch(ticket.received_at + match.pace.countdown_ms)
            return replace(match, status="playing", ticket=ticket, stopwatch=stopwatch, held_up=False), []
    return match, []


def wake_at(match: StoredMatch) -> int:
    return 0 if _both_have_confirmed(match) else match.ready_by


def absent_from(match: StoredMatch) -> list[bool]:
    """Who is to blame for a ready check that came to nothing, while the site was up."""
    if match.declined_by is not None:
        return [seat == match.declined_by for seat in (0, 1)]
    if not all(match.ready):
        return [not ready for ready in match.ready]
    # Both answered, but they were never there together. The one who stayed longer is not to blame.
    first, second = (seat.confirmed_at or 0 for seat in match.seats)
    return [first <= second, second <= first]


def _both_have_confirmed(match: StoredMatch) -> bool:
    return all(seat.confirmed_at is not None for seat in match.seats)


def _both_are_there(match: Match, now_ms: int) -> bool:
    since_ms = now_ms - CONFIRMATION_LIFE_MS
    return all(seat.confirmed_at is not None and seat.confirmed_at >= since_ms for seat in match.seats)


def _is_starting(match: Match, now_ms: int) -> bool:
    return _both_are_there(match, now_ms) and not match.held_up


def _call_off(match: Match) -> Step:
    return replace(match, status="called_off"), [Announce()]
