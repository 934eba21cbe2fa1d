"""A duel in the engine's transition function, through any order of what players and the scheduler can do."""

from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from leaderboard.built_in.duel import GAME as LIVE_DUEL
from leaderboard.live.events import Announce, AppendMove, Declined, Excused, Joined, Moved, Ready, Tick
from leaderboard.live.refusal import Refused
from leaderboard.live.step import step
from rules.duel import DUEL
from tests.leaderboard.live.test_step import START_MS, new_match

SETUP = {"seed": 7}
SEATS = st.integers(0, 1)
FLIPS = st.tuples(SEATS, st.integers(-5, 460), st.integers(-1, 25))
OTHER_EVENTS = st.builds(Declined, SEATS) | st.builds(Ready, SEATS) | st.just(Joined()) | st.just(Tick)
HISTORIES = st.lists(st.tuples(st.integers(0, 2_000), FLIPS | OTHER_EVENTS), min_size=20, max_size=80)


def play(history):
    """Gives the match, its log and the time."""
    match, log, now_ms = replace(new_match(LIVE_DUEL, SETUP), pace=LIVE_DUEL.pace), [], START_MS - 3_000
    for pause_ms, event in history:
        now_ms += pause_ms
        if isinstance(event, tuple):
            event = Moved(event[0], match.seats[event[0]].moves_made, list(event[1:]))
        with suppress(Refused):
            match, effects = step(match, Tick(now_ms) if event is Tick else event, now_ms)
            for move in (each.move for each in effects if isinstance(each, AppendMove)):
                assert now_ms >= START_MS and -2 <= move[0] - (now_ms - START_MS) // 100 <= 1
                log.append(move)
    return match, log, now_ms


@settings(max_examples=25)
@given(HISTORIES)
def test_with_no_outage_a_duel_always_ends_in_the_result_of_its_log(history):
    match, log, _ = play([*history, (48_200, Tick)])
    assert (match.status, match.outcome) == ("signing", DUEL.replay(SETUP, log).outcome)


@settings(max_examples=25)
@given(HISTORIES, st.sampled_from([Moved(0, 0, [0, 0]), Joined(), Tick(0), Declined(1)]))
def test_after_an_outage_a_duel_that_has_not_ended_is_called_off_by_whatever_comes_next(history, event):
    before, _, now_ms = play(history)
    match, effects = step(before, Excused(1), now_ms)
    with suppress(Refused):
        match, effects = step(match, event, now_ms)
    called_off = (match.status, match.interrupted, effects) == ("called_off", True, [Announce()])
    assert called_off == (before.status == "playing")
