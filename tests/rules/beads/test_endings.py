import pytest

from rules.beads import BEADS, Tally
from tests.rules.beads.diagram import drawn, refusal


def ending(diagram, *moves):
    match = drawn(diagram, *moves)
    end = match.finish()
    return end.name, "amber" if end.winner is match.amber else "slate", end.at_ms


def until_the_clock_stops(first=(24, 23), second=(0, 1), third=(20, 21), last_ms=420_001):
    return [[170_000, *first], [340_000, *second], [last_ms, *third]]


def test_a_side_with_no_bead_is_wiped_out():
    board = """
        . . . . .
        . . . . .
        . . . . .
        S . . . .
        a . . . .
    """
    assert ending(board, [900, 20, 10]) == ("wipe_out", "amber", 900)
    detail = "Move 1 comes after the match ended at 900 ms, in a wipe-out."
    assert refusal(board, [900, 20, 10], [901, 15, 20]) == ("match_over", detail)


def test_a_side_with_no_move_is_blocked():
    board = """
        S a a . .
        a a . . .
        a . . a .
        . . . . .
        . . . . .
    """
    assert ending(board, [900, 13, 12]) == ("blocked", "amber", 900)
    assert ending(board, [900, 13, 14])[0] == "forfeit"
    detail = "Move 1 comes after the match ended at 900 ms, in a block."
    assert refusal(board, [900, 13, 12], [500_000, 0, 1]) == ("match_over", detail)


def test_the_landing_limit_can_block_a_side():
    board = """
        . a S S .
        S S S . .
        S S S . .
        . . . . .
        s . . . s
    """
    amber = [(1, 0), (0, 1)] * 3
    slate = [(20, 21), (24, 23), (21, 20), (23, 24), (20, 21), (11, 16)]
    paths = [path for turn in zip(amber, slate, strict=True) for path in turn]
    moves = [[at_ms, *path] for at_ms, path in enumerate(paths)]
    assert ending(board, *moves)[0] == "forfeit"
    moves[-1] = [11, 24, 23]
    assert ending(board, *moves) == ("blocked", "slate", 11)


EVEN = """
    S . . . .
    . . . . .
    . . . . .
    . . . . .
    a . . . a
"""


def test_three_minutes_of_thinking_forfeit_if_they_run_out_by_the_end():
    assert ending(EVEN) == ("forfeit", "slate", 180_000)
    assert ending(EVEN, [179_999, 20, 21]) == ("forfeit", "amber", 359_999)
    assert ending(EVEN, *until_the_clock_stops(last_ms=420_000)) == ("forfeit", "amber", 600_000)


def test_when_the_clock_stops_points_come_before_beads():
    board = """
        S . . . S
        . . . . .
        . . . . .
        . . . . .
        a . a . a
    """
    assert ending(board, *until_the_clock_stops()) == ("points", "slate", 600_000)


def test_level_points_go_to_the_side_with_more_beads():
    assert ending(EVEN, *until_the_clock_stops()) == ("beads", "amber", 600_000)


def test_level_beads_go_to_the_side_that_captured_last():
    board = """
        s a . . s
        . . . . .
        . . . . .
        s . . . s
        a . . . a
    """
    amber_last = until_the_clock_stops((24, 14), (0, 2), (20, 10))
    assert ending(board, *amber_last) == ("last_capture", "amber", 600_000)
    one_fewer = """
        s a . . s
        . . . . .
        . . . . .
        . . . . s
        a . . . a
    """
    slate_last = until_the_clock_stops((24, 14), (0, 2), (20, 21))
    assert ending(one_fewer, *slate_last) == ("last_capture", "slate", 600_000)


def test_with_no_capture_slate_wins():
    board = """
        s . . . s
        . . . . .
        . . . . .
        . . . . .
        a . . . a
    """
    assert ending(board, *until_the_clock_stops()) == ("no_capture", "slate", 600_000)


@pytest.mark.parametrize(("thinking_ms", "cost"), [(60_000, 0), (60_001, 1), (120_000, 1), (120_001, 2)])
def test_each_minute_started_after_the_first_costs_a_point(thinking_ms, cost):
    amber, _ = BEADS.tallies([[thinking_ms, 17, 12]])
    assert amber.slow_points == cost


def test_both_scores_add_up_with_the_unfinished_thinking_of_the_side_to_move():
    log = [[170_000, 17, 12], [340_000, 7, 17], [500_000, 22, 12]]
    assert BEADS.tallies(log) == (
        Tally(surviving_points=18, captured_points=1, slow_points=4, win_points=5, live_score=19, score=20),
        Tally(surviving_points=18, captured_points=1, slow_points=3, win_points=0, live_score=19, score=-2),
    )
    outcome = BEADS.replay({}, log).outcome
    assert (outcome.score, outcome.opponent_score, outcome.ending) == (20, -2, "last_capture")


def test_an_illegal_log_has_no_tallies():
    with pytest.raises(ValueError, match="Move 0 starts from point 12"):
        BEADS.tallies([[0, 12, 13]])


def test_the_signals_give_each_sides_thinking_times():
    assert BEADS.replay({}, [[1000, 17, 12], [1500, 7, 17], [4500, 22, 12]]).signals == {
        "moves": 3,
        "thinking_mean_ms": 2000,
        "thinking_spread_ms": 1000,
        "opponent_thinking_mean_ms": 500,
        "opponent_thinking_spread_ms": 0,
    }
