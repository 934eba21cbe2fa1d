"""The transitions of a folder's match, whose rules only the verifier runs. Like `step`, they do no I/O.

A move is proposed, the verifier rules on it, and only then is it taken. While the verifier is away, the
clock stands still.
"""

from msgspec.structs import replace

from leaderboard.catalog.position import RemoteRules
from leaderboard.live.events import Ask, Ruled, Step
from leaderboard.live.match import Match, Proposal, Stopwatch

LONGEST_ASKING_MS = 15_000
"""With less than this left, a proposal is stored, so that no process ends the match by time meanwhile."""
PROMPT_MS = 250
"""A ruling that takes longer costs neither player any time."""
TAKE_OVER_MS = 2_000
"""After this, the scheduler asks about a stored proposal too, since its own process may be gone."""


def propose(
    match: Match, rules: RemoteRules, seat: int, sent: tuple[int, list[int]] | None, now_ms: int
) -> Step:
    """A move, or with nothing `sent` a resignation."""
    reading_ms = match.played_ms(now_ms)
    move = rules.stamp(seat, sent[1] if sent else [], reading_ms)
    proposal = Proposal(match.move_count, move, sent, now_ms, reading_ms)
    # The verifier takes a hidden game's move for good. If the answer is lost, only that move may follow.
    if rules.manifest.hidden or match.deadline_ms - reading_ms < LONGEST_ASKING_MS:
        match = replace(match, proposal=proposal)
    return match, [Ask(proposal)]


def is_open(match: Match, proposal: Proposal) -> bool:
    """Whether a ruling on it would still count."""
    is_next = match.status == "playing" and proposal.number == match.move_count
    return is_next and match.proposal in (None, proposal)


def take(match: Match, rules: RemoteRules, ruled: Ruled, now_ms: int) -> Match:
    proposal = ruled.proposal
    tick, seat, *_ = proposal.move
    if proposal.sent:
        match = match.with_seat(seat, moves_made=match.seats[seat].moves_made + 1, last_sent=proposal.sent)
    was_prompt = now_ms - proposal.arrived_at <= PROMPT_MS and not match.held_up
    return replace(
        match,
        stopwatch=match.stopwatch.lap(now_ms) if was_prompt else Stopwatch(now_ms, proposal.reading_ms),
        last_move_ms=rules.manifest.ms_of(tick),
        outcome=ruled.outcome,
        views=ruled.views,
        proposal=None,
        held_up=False,
    )


def stall(match: Match, since_ms: int, now_ms: int) -> Match:
    return replace(match, stopwatch=Stopwatch(now_ms, match.stopwatch.read(since_ms)), held_up=True)


def resume(match: Match, now_ms: int) -> Match:
    return replace(match, stopwatch=Stopwatch(now_ms, match.stopwatch.reading_ms), held_up=False)
