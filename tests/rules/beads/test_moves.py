import pytest

from rules import MAX_MOVES, Replay
from rules.beads import BEADS
from rules.beads.lines import along_lines
from rules.grid import members
from tests.rules.beads.diagram import drawn, in_turn, refusal
from tests.rules.reference.beads import steps_along_line

LADDER = """
    . . . . S
    . . . . .
    . s . . .
    S . . . .
    A a . . .
"""
CORNERS = """
    S s . . s
    . . . . .
    . . . . .
    . . . . .
    A . . . a
"""
SHUFFLE = [
    (20, 15),
    (0, 5),
    (15, 20),
    (1, 2),
    (20, 15),
    (5, 0),
    (15, 20),
    (2, 1),
    (20, 15),
    (0, 5),
    (15, 20),
    (1, 2),
]
"""On `CORNERS`, amber's bead lands three times on each of 15 and 20, while slate's take turns."""


def paths(match):
    return [move[1:] for move in match.moves_at(100_000)]


def assert_shows(match, diagram):
    assert match.board() == "".join(diagram.split())


def test_the_board_is_drawn_with_its_lines():
    assert BEADS.draw(BEADS.replay({}, []).outcome.board).splitlines() == [
        "S-S-S-S-S",
        r"|\|/|\|/|",
        "s-s-s-s-s",
        r"|/|\|/|\|",
        "S-S-.-A-A",
        r"|\|/|\|/|",
        "a-a-a-a-a",
        r"|/|\|/|\|",
        "A-A-A-A-A",
    ]


def test_diagonals_leave_only_points_whose_row_and_column_add_up_even():
    match = drawn("""
        . . . . .
        . a . . .
        . . . . .
        . . . . a
        S . . . .
    """)
    from_even, from_odd = [0, 1, 2, 5, 7, 10, 11, 12], [14, 18, 24]
    assert paths(match) == [[6, to] for to in from_even] + [[19, to] for to in from_odd]


def test_nobody_has_to_capture_or_to_go_on_with_a_chain():
    assert paths(drawn(LADDER)) == [[20, 10], [20, 10, 12], [20, 16], [21, 16], [21, 22]]


def test_a_chain_takes_each_bead_that_it_jumps_and_a_bead_keeps_its_worth():
    assert_shows(
        drawn(LADDER, [0, 20, 10, 12]),
        """
        . . . . S
        . . . . .
        . . A . .
        . . . . .
        . a . . .
        """,
    )


def test_a_chain_may_come_back_to_its_start():
    ring = """
        . . . . S
        . . . . .
        . . . . .
        s s . . .
        a s . . .
    """
    assert drawn(ring, [0, 20, 10, 22, 20]).board() == "....S" + "." * 15 + "a...."


@pytest.mark.parametrize(
    ("moves", "rule", "complaint"),
    [
        ([[-1, 99]], "bad_shape", "must be three numbers or more: a time, a start and each landing"),
        ([[-1, 99, 99]], "outside_clock", "is outside the clock, which runs from 0 to 599999 ms"),
        ([[600_000, 21, 22]], "outside_clock", "is outside the clock, which runs from 0 to 599999 ms"),
        ([[0, 21, 22], [0, 99, 9]], "out_of_order", "is at 0 ms, but the move before was at 0 ms"),
        ([[180_000, -1, 22]], "off_board", "is off the board, whose points run from 0 to 24"),
        ([[0, 12, 12, 25]], "off_board", "is off the board, whose points run from 0 to 24"),
        ([[180_000, 12, 12]], "match_over", "comes after the match ended at 180000 ms, in a forfeit"),
        ([[0, 4, 9]], "not_your_bead", "starts from point 4, where the side to move has no bead"),
        ([[0, 12, 13]], "not_your_bead", "starts from point 12, where the side to move has no bead"),
    ],
)
def test_the_first_rule_that_a_move_breaks_is_named(moves, rule, complaint):
    assert refusal(LADDER, *moves) == (rule, f"Move {len(moves) - 1} {complaint}.")


@pytest.mark.parametrize(
    ("path", "rule", "obstacle"),
    [
        ([20, 4], "occupied", "a bead stands there"),
        ([20, 20], "occupied", "a bead stands there"),
        ([21, 17], "no_line", "that is neither one nor two steps along a line"),
        ([20, 5], "no_line", "that is neither one nor two steps along a line"),
        ([20, 10, 5], "slide_in_chain", "that is a slide, and a chain holds jumps alone"),
        ([20, 12], "nothing_to_jump", "no rival bead lies between them"),
        ([20, 22], "nothing_to_jump", "no rival bead lies between them"),
        ([20, 10, 20], "nothing_to_jump", "no rival bead lies between them"),
    ],
)
def test_the_first_rule_that_a_hop_breaks_is_named(path, rule, obstacle):
    detail = f"Move 0 goes from point {path[-2]} to point {path[-1]}, but {obstacle}."
    assert refusal(LADDER, [0, *path]) == (rule, detail)


def test_a_fourth_landing_on_one_point_is_refused():
    detail = "Move 12 goes from point 20 to point 15, but this bead has landed there 3 times already."
    assert refusal(CORNERS, *in_turn(*SHUFFLE, (20, 15))) == ("landing_limit", detail)


def test_moving_another_bead_starts_the_count_again_and_time_does_not():
    assert refusal(CORNERS, *in_turn(*SHUFFLE, (24, 19), (4, 9), (20, 15))) is None
    assert refusal(CORNERS, *in_turn(*SHUFFLE), [190_000, 20, 15])[0] == "landing_limit"


def test_losing_a_bead_does_not_start_the_count_again():
    board = """
        S s . . s
        . . . . a
        . . . . .
        . . . . .
        A . . . .
    """
    capture = (4, 14)
    assert refusal(board, *in_turn(*SHUFFLE[:-1], capture, (20, 15)))[0] == "landing_limit"


def test_a_landing_in_the_middle_of_a_chain_counts():
    board = """
        S . . . s
        . . . . .
        . s . . .
        s . . . .
        A . . . .
    """
    amber = [(20, 10, 12), (12, 11), (11, 10), (10, 11), (11, 10), (10, 11), (11, 10)]
    slate = [(0, 1), (4, 3), (1, 0), (3, 4), (0, 1), (4, 3), None]
    moves = in_turn(*[path for turn in zip(amber, slate, strict=True) for path in turn if path])
    assert refusal(board, *moves[:-1]) is None
    assert refusal(board, *moves)[0] == "landing_limit"


def count_sequences(log, depth):
    moves = BEADS.legal_moves({}, log, len(log))
    return len(moves) if depth == 1 else sum(count_sequences([*log, move], depth - 1) for move in moves)


def test_the_move_counts_from_the_start():
    assert [count_sequences([], depth) for depth in range(1, 7)] == [4, 8, 33, 219, 1537, 11697]


@pytest.mark.parametrize(
    ("log", "first_ms", "last_ms"),
    [
        ([], 0, 179_999),
        ([[5, 17, 12]], 6, 180_004),
        ([[170_000, 17, 12], [340_000, 7, 17], [510_000, 22, 12]], 510_001, 599_999),
    ],
)
def test_there_are_legal_moves_only_until_the_deadline(log, first_ms, last_ms):
    times = [-(10**30), first_ms - 1, first_ms, last_ms, last_ms + 1, 10**30]
    assert [at_ms for at_ms in times if BEADS.legal_moves({}, log, at_ms)] == [first_ms, last_ms]


def test_no_move_follows_an_illegal_log():
    assert BEADS.legal_moves({}, [[0, 12, 12]], 1) == []


def test_the_longest_log_is_replayed_and_no_move_may_follow_it():
    opening = [(17, 12), (7, 17), (22, 12), (2, 7)]
    cycle = [(21, 22), (1, 2), (16, 17), (6, 1), (22, 21), (1, 6), (17, 16), (2, 1)]
    log = [[at_ms, *path] for at_ms, path in enumerate((opening + cycle * 750)[:MAX_MOVES])]
    assert isinstance(BEADS.replay({}, log), Replay)
    assert BEADS.legal_moves({}, log[:-1], MAX_MOVES)
    assert BEADS.legal_moves({}, log, MAX_MOVES) == []


@pytest.mark.parametrize("steps", [1, 2])
def test_the_lines_are_those_of_the_plain_reference(steps):
    for origin in range(25):
        reached = [target for target in range(25) if steps_along_line(origin, target) == steps]
        assert members(along_lines(origin, steps)) == reached
