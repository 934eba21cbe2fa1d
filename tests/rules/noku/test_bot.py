import pytest

from rules.noku import NOKU
from tests.rules.noku.diagram import drawn, picture, squeezed


def bot_flips(round, until_step):
    round.run_to(until_step)
    return [frame.move for frame in round.frames]


@pytest.mark.parametrize(
    ("level", "steps"), [("easy", [9, 23, 37]), ("normal", [5, 15, 25]), ("hard", [2, 9, 16])]
)
def test_the_level_sets_its_pace(level, steps):
    frames = NOKU.replay({"level": level, "seed": 1}, [], frames=True).frames
    assert [frame.move[0] for frame in frames[:3]] == steps


def test_the_first_draw_places_both_sides():
    # Seed 0 first draws 1144304738, so blue starts on 15 + 8.
    assert NOKU.draw(NOKU.replay({"level": "easy", "seed": 0}, [[0, 0]]).board) == (
        ". C . . .\n. . . . .\n. . . . .\n. . . . .\n. . . B ."
    )


@pytest.mark.parametrize("seed", range(5))
def test_it_takes_a_blue_tile_before_an_empty_one(seed):
    board = """
        . . . . .
        . . . . .
        . . C B .
        . . . . .
        . . . . .
    """
    assert bot_flips(drawn(board, "hard", seed), 3) == [(2, 13)]


@pytest.mark.parametrize("seed", range(5))
def test_it_pincers_before_it_takes(seed):
    board = """
        . . . . .
        . . . . .
        C B . C .
        . . . . .
        . . . . .
    """
    round = drawn(board, "hard", seed)
    round.run_to(3)
    assert picture(round)[10:15] == squeezed("C c c C .")


def test_with_no_tile_to_flip_it_tries_again_at_every_step():
    board = """
        C b . . .
        b . . . .
        . . . . .
        . . . . .
        . . . . .
    """
    assert [step for step, _ in bot_flips(drawn(board, "hard"), 23)] == [15, 22]


def test_with_no_tiles_it_starts_again_anywhere_unguarded_even_for_a_value_of_zero():
    board = """
        b b b b b
        b b b b b
        b b b . b
        b b b b b
        b b b b b
    """
    for seed in range(30):
        assert bot_flips(drawn(board, "hard", seed), 3) == [(2, 13)]
