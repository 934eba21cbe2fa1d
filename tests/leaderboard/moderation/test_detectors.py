"""The detectors by themselves, on games of other shapes than Noku's, and their benchmark."""

import random
from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import detectors
from leaderboard.moderation.detectors import timing
from leaderboard.moderation.detectors.near_copies import fingerprints, likeness
from leaderboard.moderation.detectors.staged import Played, only_loses
from leaderboard.moderation.notes import one_line

LOGS = st.lists(st.lists(st.integers(-(2**53), 2**53), min_size=1, max_size=4), max_size=40)


def timed(actions, seed):
    chance = random.Random(seed)
    ticks = accumulate(chance.randint(100, 900) for _ in actions)
    return [[tick, action] for tick, action in zip(ticks, actions, strict=True)]


def is_found(log, earlier):
    return bool(set(fingerprints(log)) & set(fingerprints(earlier)) and likeness(log, earlier))


@pytest.mark.parametrize("actions", [[1] * 60, list(range(12))], ids=["one button", "a short puzzle"])
def test_where_all_make_the_same_moves_a_copy_has_the_same_pauses(actions):
    original = timed(actions, seed=1)
    assert not is_found(timed(actions, seed=2), original)
    assert is_found([[tick + 50, action] for tick, action in original], original)


def test_a_long_game_is_a_copy_at_any_pace():
    actions = random.Random(0).choices(range(4), k=3000)
    assert is_found(timed([*actions[:100], *actions[103:]], seed=2), timed(actions, seed=1))
    assert not is_found(timed(random.Random(1).choices(range(4), k=3000), seed=1), timed(actions, seed=1))


def test_a_few_moves_or_a_held_key_is_nobodys_copy():
    assert fingerprints(timed(range(7), seed=1)) == fingerprints([[30 * n, 1] for n in range(99)]) == []


@given(LOGS, st.integers(1, 1000))
def test_any_log_that_has_fingerprints_is_found_again_at_a_later_time(log, delay):
    later = [[tick + delay, *rest] for tick, *rest in log]
    assert is_found(later, log) == bool(fingerprints(log))
    assert timing.even_pace(later) == timing.even_pace(log)


def test_a_wallet_that_loses_to_all_or_once_wins_is_no_feeder():
    thrown = [Played("main", "loss")] * 5
    assert only_loses([*thrown, Played("other", "win")])
    assert not only_loses([*thrown, Played("other", "loss")])
    assert not only_loses([*thrown, Played("main", "win")])


@given(st.text(st.characters()))
def test_a_note_is_one_line_that_can_be_stored_and_signed(typed):
    line = one_line(typed)
    assert one_line(line) == line and len(line.encode().splitlines()) <= 1
    assert not set(line) & set("\0\x1b\x85\u2028\u202e")


@pytest.mark.slow
def test_the_benchmark_tells_plain_cheats_from_people():
    rows = detectors.measure(3)
    marked = {row.who: row.marked for row in rows}
    assert marked["A copier who shifts it in time"] == [True]
    assert marked["Noku: a script at full speed"] == marked["A wallet fed by 1 other"] == [True] * 3
    assert marked["People on one seed"] == marked["Noku: people"] == [False] * 3
