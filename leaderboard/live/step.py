"""Every transition of a match. Nothing here does I/O or reads a clock."""

from msgspec.structs import replace

from leaderboard.catalog.position import RemoteRules
from leaderboard.live import ready_check, rulings
from leaderboard.live.events import (
    Aborted,
    Accepted,
    Announce,
    AppendMove,
    Ask,
    Dropped,
    Event,
    Excused,
    Interrupted,
    Joined,
    Moved,
    Post,
    Rejected,
    Renewed,
    RenewTicket,
    Resigned,
    Resumed,
    Ruled,
    Seal,
    Sealed,
    Signed,
    Stalled,
    Step,
    Tick,
    TicketEvent,
    TicketLost,
    TooEarly,
    Unanswered,
    WitnessRefused,
)
from leaderboard.live.match import Match, SignedResignation, Stopwatch, StoredMatch, Ticket
from leaderboard.live.refusal import Refused
from rules import MAX_MOVES, IllegalMove
from rules.resignation import resigned

SECOND_SIGNATURE_WAIT_MS = 30_000
SIGNING_WAIT_MS = 7 * 24 * 3_600_000
WITNESS_RETRY_MS = 600_000
TIME_TO_SIGN_MS = 60_000


def step(match: Match, event: Event, now_ms: int) -> Step:
    """The match after an event, and what must be done about it. A move that is not taken raises `Refused`."""
    if match.stopwatch.since_ms is None and not match.closed:
        match = replace(match, stopwatch=match.stopwatch.lap(now_ms))
    match match.status, event:
        case "playing" | "signing", Excused(total_ms):
            return match if total_ms == match.stopwatch.excused_ms else match.excusing(total_ms), []
        case "playing", _ if match.stopwatch.excused_ms and not match.pace.can_pause:
            return _call_off(replace(match, interrupted=True))
        case _, Moved():
            return _move(match, event, now_ms)
        case _, Resigned():
            return _resign(match, event, now_ms)
        case _, Aborted(seat):
            return _abort(match, seat)
        case _, TicketEvent(ticket_id) if ticket_id != match.ticket.id:
            pass
        case "ready_check", _:
            return ready_check.step(match, event, now_ms)
        case "playing", Tick() if match.proposal:
            return match, [Ask(match.proposal)]
        case "playing", Tick(known_until_ms) if match.is_out_of_time(known_until_ms):
            return _end(match, match.stopwatch.reaches_at(match.outcome.duration_ms) or now_ms)
        case "playing", _ if isinstance(match.position, RemoteRules):
            return _hear_from_the_verifier(match, match.position, event, now_ms)
        case "signing", Tick(known_until_ms):
            return _await_verdict(match, known_until_ms, now_ms)
        case "signing", Joined() if _needs_fresh_ticket(match, now_ms):
            return match, [RenewTicket()]
        case "signing", Signed(_, seat, signature) if not match.signed[seat]:
            return replace(match.with_seat(seat, signature=signature), retry_at=0), []
        case "signing", Sealed(_, seal) if match.seal is None:
            return replace(match, seal=seal, held_up=False), []
        case "signing" | "unrecorded", Accepted(_, outcome, witnessed):
            verified = replace(match, status="verified", outcome=outcome, witnessed=witnessed, held_up=False)
            return verified, [Announce()]
        case "signing", TooEarly(_, retry_after_ms):
            return replace(match, retry_at=now_ms + retry_after_ms, held_up=False), []
        case "signing", TicketLost():
            return (match, [RenewTicket()]) if match.can_renew else _give_up(match)
        case "signing", WitnessRefused():
            return _go_without_witness(match, now_ms)
        case "signing", Rejected():
            return _give_up(match)
        case "signing", Unanswered() if not match.held_up:
            return replace(match, held_up=True), []
        # A signature that came meanwhile may be on its way to an accept, and a match must count once.
        case "signing", Renewed(_, signed, ticket) if signed == match.signed:
            return _renew(match, ticket, now_ms), []
    return match, []


def wake_at(match: StoredMatch) -> int | None:
    """The first time at which a tick can do anything."""
    if match.closed:
        return None
    if match.stopwatch.since_ms is None:
        return 0
    if match.status == "ready_check":
        return ready_check.wake_at(match)
    if match.status == "playing":
        if match.proposal:
            return 0 if match.held_up else match.proposal.arrived_at + rulings.TAKE_OVER_MS
        return 0 if match.held_up else match.stopwatch.reaches_at(match.deadline_ms)
    if match.seal is None:
        return _due_at(match)
    return _post_at(match) if any(match.signed) else match.stopwatch.reaches_at(SIGNING_WAIT_MS)


def _move(match: Match, moved: Moved, now_ms: int) -> Step:
    seat, rules, sent = match.seats[moved.seat], match.position, (moved.index, moved.path)
    if seat.last_sent == sent:
        return match, []
    if match.proposal:
        return match, [Ask(match.proposal)]
    _require_play(match, now_ms)
    is_in_turns = not isinstance(rules, RemoteRules) and rules.turn is not None
    if moved.seat not in match.owing or moved.index != (match.move_count if is_in_turns else seat.moves_made):
        raise Refused("out_of_turn", f"It is not your turn to make move {moved.index}.")
    if match.move_count == (
        most := rules.manifest.max_moves if isinstance(rules, RemoteRules) else MAX_MOVES
    ):
        raise Refused("illegal_move", f"A match has at most {most} moves.")
    if isinstance(rules, RemoteRules):
        if not moved.path:  # The verifier would take that for a resignation.
            raise Refused("illegal_move", "A move has at least one number.", rule="bad_shape")
        return rulings.propose(match, rules, moved.seat, sent, now_ms)
    move = rules.stamp(moved.seat, moved.path, match.played_ms(now_ms))
    position = rules.after(move)
    if isinstance(position, IllegalMove):
        raise Refused("illegal_move", position.detail, rule=position.rule)

    append = AppendMove(match.move_count, move)
    match = replace(
        match.with_seat(moved.seat, moves_made=seat.moves_made + 1, last_sent=sent),
        # After a lap, an outage that comes on record late would be missed.
        stopwatch=match.stopwatch.lap(now_ms) if match.pace.can_pause else match.stopwatch,
        last_move_ms=position.last_move_ms,
        outcome=position.outcome,
        position=position,
    )
    return _go_on(match, append, now_ms)


def _resign(match: Match, event: Resigned, now_ms: int) -> Step:
    if match.has_result and match.outcome.ending == "resigned":
        return match, []
    if match.proposal:
        return match, [Ask(match.proposal)]
    _require_play(match, now_ms)
    if isinstance(match.position, RemoteRules):
        return rulings.propose(match, match.position, event.seat, None, now_ms)
    match = replace(
        match.with_seat(event.seat, signature=event.signature),
        resignation=SignedResignation(event.seat, match.resignation_name),
        # The grace for late moves lies beyond the game's own end.
        outcome=resigned(
            match.outcome, event.seat, min(match.played_ms(now_ms), match.outcome.duration_ms - 1)
        ),
    )
    return _end(match, now_ms)


def _abort(match: Match, seat: int) -> Step:
    if match.aborted_by is not None:
        return match, []
    if not match.can_abort:
        detail = "A match can be aborted only until both have moved, and not in a tournament."
        raise Refused("cannot_abort", detail)
    return _call_off(replace(match, aborted_by=seat))


def _require_play(match: Match, now_ms: int) -> None:
    if not (match.started or match.has_ended) or match.clock_ms(now_ms) < 0:
        raise Refused("not_started", "The match has not started.")
    if match.status != "playing" or match.is_out_of_time(now_ms):
        raise Refused("match_over", "The match is over.")


def _hear_from_the_verifier(match: Match, rules: RemoteRules, event: Event, now_ms: int) -> Step:
    match event:
        case Ruled(proposal) if rulings.is_open(match, proposal):
            append = AppendMove(proposal.number, proposal.move)
            return _go_on(rulings.take(match, rules, event, now_ms), append, now_ms)
        case Dropped(proposal) if proposal == match.proposal:
            return replace(match, proposal=None), []
        case Interrupted(proposal) if rulings.is_open(match, proposal):
            return _call_off(replace(match, interrupted=True))
        case Stalled(since_ms) if not match.held_up:
            return rulings.stall(match, since_ms, now_ms), []
        case Resumed() if match.held_up and not match.proposal:
            return rulings.resume(match, now_ms), []
        case Renewed(_, _, ticket):
            return replace(match, ticket=ticket, renewed=True), []
    return match, []


def _go_on(match: Match, append: AppendMove, now_ms: int) -> Step:
    match, effects = _end(match, now_ms) if match.is_out_of_time(now_ms) else (match, [])
    return match, [append, *effects]


def _call_off(match: Match) -> Step:
    return replace(match, status="called_off", proposal=None, held_up=False), [Announce()]


def _end(match: Match, ended_at: int) -> Step:
    return replace(match, status="signing", stopwatch=Stopwatch(ended_at), held_up=False), [Announce()]


def _await_verdict(match: Match, known_until_ms: int, now_ms: int) -> Step:
    if match.seal is None:
        return match, [Seal()] if now_ms >= _due_at(match) else []
    if any(match.signed):
        return match, [Post()] if now_ms >= _post_at(match) else []
    return _give_up(match) if match.stopwatch.read(known_until_ms) >= SIGNING_WAIT_MS else (match, [])


def _due_at(match: StoredMatch) -> int:
    """The verifier takes no result before the game's length has passed since its ticket."""
    return match.ticket.received_at + match.outcome.duration_ms


def _post_at(match: StoredMatch) -> int:
    waited_at = 0 if all(match.signed) else match.stopwatch.reaches_at(SECOND_SIGNATURE_WAIT_MS)
    return max(_due_at(match), match.retry_at, waited_at)


def _needs_fresh_ticket(match: Match, now_ms: int) -> bool:
    return match.can_renew and not any(match.signed) and now_ms + TIME_TO_SIGN_MS > match.ticket.expires_at


def _go_without_witness(match: Match, now_ms: int) -> Step:
    if all(match.signed):
        # Only the seal was at fault, and a new ticket gets one that is in time.
        return match, [RenewTicket()]
    if match.stopwatch.read(now_ms) >= SIGNING_WAIT_MS:
        return _give_up(match)
    return replace(match, retry_at=now_ms + WITNESS_RETRY_MS, held_up=True), []


def _give_up(match: Match) -> Step:
    return replace(match, status="unrecorded", held_up=False), [Announce()]


def _renew(match: Match, ticket: Ticket, now_ms: int) -> Match:
    kept = match.resignation and match.resignation.seat
    first, second = (
        seat if number == kept else replace(seat, signature=None) for number, seat in enumerate(match.seats)
    )
    return replace(
        match,
        ticket=ticket,
        seats=(first, second),
        # Whoever signed in time and must sign again gets the whole week anew.
        stopwatch=Stopwatch(now_ms) if any(match.signed) else match.stopwatch,
        seal=None,
        retry_at=0,
        held_up=False,
        renewed=True,
    )
