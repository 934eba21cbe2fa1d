"""The engine's one transition function, driven through any order of events, in turns and in real time."""

from contextlib import suppress

import msgspec
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from leaderboard.built_in.beads import GAME as LIVE_BEADS
from leaderboard.live import events
from leaderboard.live.events import Announce, AppendMove, Excused, Moved, Post, RenewTicket, Seal, Tick
from leaderboard.live.match import Match, Origin, Seat, Stopwatch, Ticket
from leaderboard.live.refusal import Refused
from leaderboard.live.step import SECOND_SIGNATURE_WAIT_MS, SIGNING_WAIT_MS, step, wake_at
from rules.beads import BEADS
from tests.leaderboard.live.tug import LIVE_TUG, TUG
from tests.support.games import WIPE_OUT

START_MS = 1_000_000
TICKET_LIFE_MS = 1_200_000
STATUSES = ["playing", "signing", "unrecorded", "verified"]
SEATS = st.integers(0, 1)


def ticket(name, now_ms):
    return Ticket("text", name, "template", now_ms, now_ms + TICKET_LIFE_MS)


def new_match(game=LIVE_BEADS, setup=None):
    position = game.start(setup or {})
    return Match(
        id="id",
        game=game.name,
        origin=Origin("test"),
        seats=(Seat("first"), Seat("second")),
        ticket=ticket("first", START_MS),
        status="playing",
        stopwatch=Stopwatch(START_MS),
        outcome=position.outcome,
        position=position,
    )


def after(match, *timed_events):
    for at_ms, event in timed_events:
        match, _ = step(match, event, START_MS + at_ms)
    return match


def sealed_wipe_out():
    moves = [(at_ms, Moved(index % 2, index, path)) for index, (at_ms, *path) in enumerate(WIPE_OUT)]
    return after(new_match(), *moves, (17, events.Sealed("first", "seal")))


def tick(match, at_ms):
    return step(match, Tick(START_MS + at_ms), START_MS + at_ms)


class AnyEvents(RuleBasedStateMachine):
    """`up_ms` is the model of the game's clock: the time for which the site has been up."""

    def __init__(self):
        super().__init__()
        self.match = new_match(self.game, self.setup)
        self.now_ms, self.up_ms, self.outages = START_MS, 0, []
        self.log, self.announced, self.tickets = [], [], 0

    def apply(self, event):
        since_ms = self.match.stopwatch.since_ms
        total_ms = sum(max(0, until - max(began, since_ms)) for began, until in self.outages)
        before, _ = step(self.match, Excused(total_ms), self.now_ms)
        self.match, effects = step(before, event, self.now_ms)
        assert STATUSES.index(self.match.status) >= STATUSES.index(before.status)
        assert (Announce() in effects) == (self.match.status != before.status)
        for effect in effects:
            if isinstance(effect, AppendMove):
                assert (effect.index, before.status) == (len(self.log), "playing")
                self.log.append(effect.move)
        if Post() in effects:
            assert any(self.match.signed) and self.match.seal is not None
            assert self.now_ms >= self.match.ticket.received_at + self.match.outcome.duration_ms
        return before, effects

    @rule(share=st.sampled_from([0.0002, 0.002, 0.02, 0.02, 0.2, 5000]))
    def time_passes(self, share):
        if share < 1 or self.match.status != "playing":
            self.now_ms += int(share * self.ruleset.clock_ms)
            self.up_ms += int(share * self.ruleset.clock_ms)

    @rule(ms=st.integers(1, 2 * SIGNING_WAIT_MS))
    def the_site_is_down(self, ms):
        self.outages.append((self.now_ms, self.now_ms + ms))
        self.now_ms += ms

    @rule(lag_ms=st.sampled_from([0, 0, 2000]))
    def a_tick(self, lag_ms):
        before, effects = self.apply(Tick(self.now_ms - lag_ms))
        acted, due_at = bool(effects), wake_at(before)
        if acted or not lag_ms:
            assert acted == (due_at is not None and due_at <= self.now_ms)
        if acted and before.status == "playing":
            assert self.up_ms >= self.match.outcome.duration_ms

    @rule(choices=st.lists(st.integers(0, 99), min_size=1, max_size=5))
    def legal_moves(self, choices):
        for choice in choices:
            self.time_passes(0.0002)
            if not (legal := self.ruleset.legal_moves(self.setup, self.log, self.up_ms)):
                return
            move = list(legal[choice % len(legal)])
            moved = self.asking_for(move)
            assert self.apply(moved)[1][0] == AppendMove(len(self.log) - 1, move)
            before, effects = self.apply(moved)
            assert (self.match, effects) == (before, [])

    @rule(seat=SEATS, index=st.integers(0, 5), path=st.lists(st.integers(-1, 25), max_size=3))
    def any_move(self, seat, index, path):
        with suppress(Refused):
            self.apply(Moved(seat, index, path))

    @rule(seat=SEATS, stale=st.booleans())
    def a_signature(self, seat, stale):
        before, _ = self.apply(events.Signed("stale" if stale else self.match.ticket.id, seat, "signature"))
        assert self.match.signed[seat] == (before.signed[seat] or (before.status == "signing" and not stale))

    @precondition(lambda self: self.match.status != "playing")
    @rule(choice=st.integers(0, 9), signed=st.tuples(st.booleans(), st.booleans()))
    def the_verifier_answers(self, choice, signed):
        current, self.tickets = self.match.ticket.id, self.tickets + 1
        answers = [
            *[events.Sealed(current, "seal")] * 2,
            events.Accepted(current, self.match.outcome, witnessed=False),
            events.TooEarly(current, 500),
            events.TicketLost(current),
            events.WitnessRefused(current),
            events.Rejected(current),
            events.Unanswered(current),
            events.Renewed(current, signed, ticket(f"{self.tickets}", self.now_ms)),
            events.Joined(),
        ]
        self.apply(answers[choice])

    @invariant()
    def the_verifier_would_agree(self):
        assert self.match.outcome == self.ruleset.replay(self.setup, self.log).outcome
        assert self.match.move_count == len(self.log)

    @invariant()
    def the_stored_match_does_not_grow_with_the_log(self):
        assert len(msgspec.json.encode(msgspec.structs.replace(self.match, position=None))) < 1000


class InTurns(AnyEvents):
    game, ruleset, setup = LIVE_BEADS, BEADS, {}

    def asking_for(self, move):
        return Moved(len(self.log) % 2, len(self.log), move[1:])


class InRealTime(AnyEvents):
    game, ruleset, setup = LIVE_TUG, TUG, {"head_start": 0}

    def asking_for(self, move):
        return Moved(move[1], sum(made[1] == move[1] for made in self.log), move[2:])


TestInTurns, TestInRealTime = InTurns.TestCase, InRealTime.TestCase
TestInTurns.settings = TestInRealTime.settings = settings(max_examples=40, stateful_step_count=60)


def test_nobody_forfeits_by_time_that_the_record_of_outages_does_not_cover_yet():
    late_ms = START_MS + 185_000
    assert step(new_match(), Tick(known_until_ms=START_MS + 179_999), late_ms)[0].status == "playing"
    assert step(new_match(), Tick(known_until_ms=START_MS + 180_000), late_ms)[0].status == "signing"


def test_an_outage_is_refunded_and_the_thinking_before_it_is_not():
    match = after(new_match(), (73_000, Excused(9_000)))
    assert step(match, Moved(0, 0, [17, 12]), START_MS + 73_000)[1] == [AppendMove(0, [64_000, 17, 12])]


def test_a_process_whose_clock_is_a_little_behind_cannot_turn_the_games_clock_back():
    match = after(new_match(), (500, Moved(0, 0, [17, 12])), (490, Moved(1, 1, [7, 17])))
    assert (match.last_move_ms, match.clock_ms(START_MS + 600)) == (501, 600)


def test_a_result_is_sealed_and_then_posted_with_both_signatures_or_after_a_wait_for_the_second():
    assert tick(after(new_match(), (180_000, Tick(START_MS + 180_000))), 180_000)[1] == [Seal()]
    once = after(sealed_wipe_out(), (20, events.Signed("first", 1, "s")))
    assert tick(once, 17 + SECOND_SIGNATURE_WAIT_MS - 1)[1] == []
    assert tick(once, 17 + SECOND_SIGNATURE_WAIT_MS)[1] == [Post()]
    assert tick(after(once, (21, events.Signed("first", 0, "s"))), 21)[1] == [Post()]


@pytest.mark.parametrize("outage_ms", [0, 3 * SIGNING_WAIT_MS])
def test_a_result_waits_a_week_of_our_being_up_for_a_signature(outage_ms):
    match, last_ms = after(sealed_wipe_out(), (17, Excused(outage_ms))), 17 + outage_ms + SIGNING_WAIT_MS
    assert (tick(match, last_ms - 1)[0].status, tick(match, last_ms)[0].status) == ("signing", "unrecorded")


def test_coming_back_for_a_fresh_ticket_does_not_lengthen_the_week():
    match, late_ms = sealed_wipe_out(), START_MS + SIGNING_WAIT_MS // 2
    assert step(match, events.Joined(), START_MS + 1000)[1] == []
    assert step(match, events.Joined(), late_ms)[1] == [RenewTicket()]
    renewed, _ = step(match, events.Renewed("first", (False, False), ticket("new", late_ms)), late_ms)
    assert wake_at(step(renewed, events.Sealed("new", "seal"), late_ms)[0]) == wake_at(match)


def test_a_ticket_that_was_signed_while_a_new_one_was_fetched_is_kept():
    signed = after(sealed_wipe_out(), (20, events.Signed("first", 0, "s")))
    assert after(signed, (21, events.Renewed("first", (False, False), ticket("new", 0)))) is signed
