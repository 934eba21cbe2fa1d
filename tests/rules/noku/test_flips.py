import pytest

from tests.rules.noku.diagram import after, drawn, picture, refusal, squeezed

FACE_OFF = """
    . . . . .
    . . . . .
    . B C . .
    . c . . .
    . . . . .
"""
ALONE = """
    . . . . .
    . . . . .
    . . . . B
    . . . . .
    C . . . .
"""


def flippable(round, step):
    return [tile for _, tile in round.moves_at(step)]


def test_a_flip_turns_an_empty_tile_and_guards_it():
    assert after(FACE_OFF, [0, 6]) == squeezed("""
        . . . . .
        . b . . .
        . B C . .
        . c . . .
        . . . . .
    """)


def test_a_flip_turns_a_rival_tile():
    assert after(FACE_OFF, [0, 12]) == squeezed("""
        . . . . .
        . . . . .
        . B b . .
        . c . . .
        . . . . .
    """)


def test_a_flip_touches_up_down_left_or_right_and_never_round_an_edge():
    assert flippable(drawn(ALONE), 0) == [9, 13, 19]


def test_a_side_with_no_tiles_may_flip_any_unguarded_tile():
    round = drawn("""
        c c c c c
        c c C c c
        c c c c c
        c c c c c
        . c c c c
    """)
    assert flippable(round, 0) == [7, 20]


def test_a_guard_lasts_twenty_steps():
    round = drawn(ALONE)
    round.play([[3, 9]])
    round.run_to(22)
    assert picture(round)[9] == "b"
    round.run_to(23)
    assert picture(round)[9] == "B"


def test_the_player_may_flip_again_five_steps_later():
    round = drawn(ALONE)
    round.play([[3, 9]])
    assert flippable(round, 7) == []
    assert flippable(round, 8) == [4, 8, 13, 19]


def test_the_player_acts_before_the_bot_in_one_step():
    one_way_in = """
        C . b b b
        b b b b b
        b b b b b
        b b b b b
        b b b b b
    """
    assert refusal(one_way_in, [9, 1]) is None
    assert refusal(one_way_in, [10, 1])[0] == "guarded"


def test_a_pincer_works_in_all_four_directions_and_guards_what_it_takes():
    board = """
        . . B . .
        . . C . .
        B C . C B
        . . C . .
        . . B . .
    """
    round = drawn(board)
    assert round.board.flip_to_blue(1 << 12).bit_count() == 4
    assert picture(round) == squeezed("""
        . . B . .
        . . b . .
        B b b b B
        . . b . .
        . . B . .
    """)


@pytest.mark.parametrize(
    ("board", "tile"),
    [
        pytest.param(
            """
            . . . . .
            . . . . .
            B c . . .
            . . B . .
            . . . . .
            """,
            12,
            id="a guarded tile",
        ),
        pytest.param(
            """
            . . . . .
            . . . . .
            B C C . B
            . . . . .
            . . . . .
            """,
            13,
            id="two tiles in a row",
        ),
        pytest.param(
            """
            B . . . .
            . C . . .
            B . . B .
            . . . . .
            . . . . .
            """,
            12,
            id="a diagonal or an empty tile",
        ),
        pytest.param(
            """
            . . . . .
            . . B . C
            B . . . .
            . . . . .
            . . . . .
            """,
            8,
            id="a tile at the edge",
        ),
    ],
)
def test_a_pincer_leaves(board, tile):
    before = squeezed(board)
    assert after(board, [0, tile]) == before[:tile] + "b" + before[tile + 1 :]


def test_a_pincered_tile_starts_no_further_pincer():
    board = """
        . B . . .
        . C . . .
        B C . B .
        . . . . .
        . . . . .
    """
    assert after(board, [0, 12]) == squeezed("""
        . B . . .
        . C . . .
        B b b B .
        . . . . .
        . . . . .
    """)


@pytest.mark.parametrize(
    ("moves", "rule", "detail"),
    [
        ([[0]], "bad_shape", "Move 0 must be two numbers: a step and a tile."),
        ([[-1, 99, 0]], "bad_shape", "Move 0 must be two numbers: a step and a tile."),
        ([[-1, 99]], "outside_clock", "Move 0 is outside the clock, which runs from step 0 to step 449."),
        ([[450, 6]], "outside_clock", "Move 0 is outside the clock, which runs from step 0 to step 449."),
        ([[2, 6], [2, 99]], "out_of_order", "Move 1 is at step 2, but the move before was at step 2."),
        ([[2, 6], [3, 25]], "off_board", "Move 1 is off the board, whose tiles run from 0 to 24."),
        ([[0, -1]], "off_board", "Move 0 is off the board, whose tiles run from 0 to 24."),
        ([[2, 6], [6, 6]], "cooldown", "Move 1 flips tile 6 at step 6, but the cooldown lasts until step 7."),
        ([[2, 6], [7, 6]], "own_tile", "Move 1 flips tile 6 at step 7, but it is blue already."),
        ([[2, 6], [7, 16]], "guarded", "Move 1 flips tile 16 at step 7, but it is guarded until step 15."),
        ([[0, 7]], "not_adjacent", "Move 0 flips tile 7 at step 0, but it touches no blue tile."),
    ],
)
def test_the_first_rule_that_a_move_breaks_is_named(moves, rule, detail):
    assert refusal(FACE_OFF, *moves) == (rule, detail)


def test_a_refusal_gives_the_end_of_that_very_tiles_guard():
    one_way_in = """
        C . b b b
        b b b b b
        b b b b b
        b b b b b
        b b b b .
    """
    assert refusal(one_way_in, [0, 24], [10, 1])[1].endswith("guarded until step 29.")
