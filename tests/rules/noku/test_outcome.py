import pytest

from rules import Frame
from rules.grid import EVERYWHERE
from rules.noku import NOKU
from rules.noku.score import outcome, signals
from tests.rules.noku.diagram import drawn

THIRTEEN = """
    B B B B B
    B B B B B
    B B B C C
    C C C C C
    C C C C C
"""
AHEAD = THIRTEEN.replace("B", ".", 1).replace("C", ".", 1)
LEVEL = THIRTEEN.replace("B", ".", 1)
BEHIND = THIRTEEN.replace("B", "C", 1)
SEED_0 = {"level": "easy", "seed": 0}


@pytest.mark.parametrize(
    ("board", "level", "scores", "result", "badges"),
    [
        (BEHIND, "hard", (12, 13), "loss", ("first_flip",)),
        (LEVEL, "hard", (12, 12), "draw", ("first_flip",)),
        (AHEAD, "easy", (12, 11), "win", ("first_flip", "board_holder")),
        (THIRTEEN, "normal", (13, 12), "win", ("first_flip", "board_holder", "half_the_map")),
        (AHEAD, "hard", (12, 11), "win", ("first_flip", "board_holder", "hard_read")),
    ],
    ids=["loss", "draw", "win", "half the map", "win on hard"],
)
def test_the_tiles_decide_the_result_and_its_badges(board, level, scores, result, badges):
    ended = outcome(drawn(board, level))
    assert ((ended.score, ended.opponent_score), ended.result, ended.badges) == (scores, result, badges)


def test_the_pincer_badge_takes_five_tiles_in_a_round():
    round = drawn("""
        B C . C B
        . . B . .
        . . . . .
        . . B . C
        B C . C B
    """)
    round.play([[0, 2], [5, 22]])
    assert round.pincered_tiles == 4
    assert "pincer" not in outcome(round).badges
    round.pincered_tiles += 1
    assert "pincer" in outcome(round).badges


@pytest.mark.parametrize(
    ("at_half_time", "at_the_end", "earned"),
    [(BEHIND, AHEAD, True), (LEVEL, AHEAD, False), (BEHIND, LEVEL, False)],
    ids=["behind, then a win", "level, then a win", "behind, then a draw"],
)
def test_a_comeback_is_a_win_from_behind_at_the_end_of_step_224(at_half_time, at_the_end, earned):
    round = drawn(LEVEL)
    round.board.guards.begin(EVERYWHERE, 450)  # so that the bot never flips
    round.run_to(224)
    half, end = drawn(at_half_time).board, drawn(at_the_end).board
    round.board.blue, round.board.coral = half.blue, half.coral
    round.run_to(225)
    round.board.blue, round.board.coral = end.blue, end.coral
    round.run_to(226)
    assert ("comeback" in outcome(round).badges) == earned


def test_the_signals_count_flips_made_the_moment_that_a_cooldown_or_a_guard_ends():
    round = drawn("""
        . . . . C
        . . . . .
        . . . . .
        c . . . .
        b . . . .
    """)
    late, as_the_cooldown_ends, as_the_guard_ends, late_again = [1, 21], [6, 22], [15, 15], [22, 23]
    round.play([late, as_the_cooldown_ends, as_the_guard_ends, late_again])
    assert signals(round) == {
        "flips": 4,
        "instant_flips_percent": 50,
        "gap_mean_ms": 700,
        "gap_spread_ms": 163,
    }


def test_a_flip_at_half_time_can_be_instant_too():
    round = drawn(LEVEL)
    round.board.guards.begin(EVERYWHERE, 205)
    round.play([[225, 0]])
    assert signals(round)["instant_flips_percent"] == 100


def test_a_round_with_no_flips_has_signals_of_zero():
    assert set(NOKU.replay(SEED_0, []).signals.values()) == {0}


def test_there_is_a_frame_for_each_flip_up_to_an_illegal_one():
    illegal = NOKU.replay(SEED_0, [[3, 24], [10, 24]], frames=True)
    assert illegal.frames == (
        Frame(300, "player", (3, 24), ".C.....................BB"),
        Frame(900, "opponent", (9, 2), ".CC....................BB"),
    )
    assert illegal.board == illegal.frames[-1].board


@pytest.mark.parametrize(
    ("log", "at_ms", "moves"),
    [
        ([], 99, [[0, 18], [0, 22], [0, 24]]),
        ([], -1, []),
        ([], 45_000, []),
        ([], 10**30, []),
        ([[3, 24]], 799, []),
        ([[3, 0]], 800, []),
    ],
)
def test_legal_moves_are_those_of_the_step_that_the_clock_is_in(log, at_ms, moves):
    assert NOKU.legal_moves(SEED_0, log, at_ms) == moves
