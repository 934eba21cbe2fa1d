"""A cheat of our own writes logs by hand. Without `trust`, none of them gains a point."""

import random

import pytest

from rules.contract import IllegalMove
from tests.recorder.pages import (
    CHANGE,
    DOWN,
    FINISH,
    FOCUS,
    GLYPH,
    KEY_DOWN,
    KEY_UP,
    LAYOUT,
    MORE,
    MOVE,
    PAD,
    PAD_AXIS,
    PAD_BUTTON,
    PIXELS,
    POINTER,
    SEED,
    STOP,
    TARGET,
    UP,
    VALUE,
    WHEEL,
)

ARCADE = """
<style>.gone { display: none } #veiled { visibility: hidden } #ghost { pointer-events: none }
  #slow { animation: fall 1s }</style>
<button id=fair></button> <button id=off disabled></button> <div class=gone><button id=inner></button></div>
<button id=veiled></button> <button id=ghost></button> <button hidden></button>
<dialog><button></button></dialog>
<input id=level type=range max=3 value=0> <input id=fixed readonly>
<select id=mode><option>0<option disabled>9</select> <p id=slow></p> <canvas id=c width=10 height=10></canvas>
<script>
  let points = 0;
  const add = (more) => ranked.score((points += more));
  for (const button of document.querySelectorAll("button")) button.onclick = () => add(1);
  for (const control of [level, fixed, mode]) control.oninput = () => add(+control.value);
  addEventListener("animationend", () => add(1));
  onkeydown = ({ key }) => void (key === "a" && add(1));
  const context = c.getContext("2d");
  context.font = "100px serif";
  ranked.stats({
    box: c.getBoundingClientRect().width + c.clientWidth + parseInt(getComputedStyle(c).width),
    pixel: context.getImageData(0, 0, 1, 1).data[0],
    glyph: context.measureText("m").width,
  });
</script>"""
FAIR, LEVEL, FIXED, MODE, SLOW = 1, 10, 11, 12, 15
OUT_OF_REACH = {"disabled": 2, "in a hidden box": 4, "invisible": 5, "hidden": 7, "in a shut dialog": 9}
STATS = {"box": {}, "pixel": {}, "glyph": {}}
A, ENTER = (1, ord("a")), (64, -24)


@pytest.fixture(scope="module")
def arcade(page_game):
    return page_game(ARCADE, stats=STATS)


def play(game, *moves):
    return game.replay(SEED, [*moves, [moves[-1][0] + 1 if moves else 1, STOP]])


def click(element):
    return [1, TARGET, element], [1, DOWN, 0], [2, UP, 0, 0]


def enter(element):
    return [1, FOCUS, element], [1, KEY_DOWN, *ENTER]


def falls(tick, name="fall"):
    return [tick, FINISH, SLOW, 0, *map(ord, name)]


@pytest.mark.parametrize("press", [click, enter])
def test_only_a_button_that_a_person_can_reach_is_pressed(arcade, press):
    assert play(arcade, *press(FAIR)).outcome.score == 1
    assert {
        why: play(arcade, *press(one)).outcome.score for why, one in OUT_OF_REACH.items()
    } == dict.fromkeys(OUT_OF_REACH, 0)


def test_a_click_passes_through_what_takes_no_pointer(arcade):
    assert play(arcade, *click(6)).outcome.score == 0


def test_a_control_takes_only_the_values_that_it_offers(arcade):
    scores = [
        play(arcade, [1, VALUE, one, *map(ord, text)])
        for one, text in [(LEVEL, "99"), (FIXED, "9"), (MODE, "1")]
    ]
    assert [played.outcome.score for played in scores] == [3, 0, 0]


def test_an_animation_ends_once_and_no_sooner_than_it_says(arcade):
    assert play(arcade, falls(60)).outcome.score == 1
    assert play(arcade, falls(5), falls(60, "rise"), falls(61), falls(200)).outcome.score == 1


@pytest.mark.parametrize("lie", [[0, LAYOUT, 0, 0, 0, 64_000, 64_000], [0, PIXELS, 0, 1, 255]])
def test_layout_and_pixels_are_believed_only_under_trust(arcade, page_game, lie):
    assert play(arcade, lie).rule == "bad_answer"
    trusting = page_game(ARCADE, stats=STATS, trust=["layout", "pixels"])
    honest = play(arcade).stats
    assert play(trusting).stats == honest != play(trusting, lie).stats
    assert trusting.trace(SEED, [lie, [1, STOP]], trust=()).played.stats == honest


def test_a_glyph_is_held_to_the_size_of_a_real_one(arcade):
    widths = [play(arcade, [0, GLYPH, 0, width, 0, 0]).stats["glyph"] for width in (-(10**9), 833, 10**9)]
    assert widths == [0, 83, 160]


@pytest.mark.parametrize(
    ("rule", "moves"),
    [
        ("impossible_input", [[1, UP, 0, 0]]),
        ("impossible_input", [[1, DOWN, 0], [2, DOWN, 0]]),
        ("impossible_input", [[1, KEY_UP, 1]]),
        ("impossible_input", [[1, KEY_DOWN, 999, 97]]),
        ("impossible_input", [[tick, KEY_DOWN, tick, 97] for tick in range(1, 14)]),
        ("impossible_input", [[1, MOVE, 10**6, 0]]),
        ("impossible_input", [[1, WHEEL, 0, 10**6]]),
        ("impossible_input", [[1, POINTER, 11]]),
        ("impossible_input", [[1, PAD_BUTTON, 0, 0, 32]]),
        ("impossible_input", [[1, PAD, 0, 1], [1, PAD_AXIS, 0, 0, 33]]),
        ("too_fast", [[1, KEY_DOWN, *A], [1, KEY_UP, 1], [1, KEY_DOWN, *A]]),
        ("too_fast", [[1, KEY_DOWN, *A], [2, KEY_DOWN, *A], [3, KEY_DOWN, *A]]),
        ("too_fast", [[1, MOVE, 1, 1], [1, MOVE, 1, 1]]),
        ("too_fast", [[1, CHANGE, LEVEL], [1, CHANGE, LEVEL]]),
        ("bad_shape", [[1, KEY_DOWN, 1]]),
        ("bad_shape", [[1, MORE, 1]]),
        ("bad_shape", [[1, 99]]),
        ("bad_shape", [[1, WHEEL, 2**60, 0]]),
        ("out_of_order", [[2, WHEEL, 0, 1], [1, WHEEL, 0, 1]]),
        ("outside_clock", [[-1, WHEEL, 0, 1]]),
        ("game_over", [[1, STOP], [2, WHEEL, 0, 1]]),
    ],
)
def test_input_that_no_person_could_give_is_refused(arcade, rule, moves):
    played = play(arcade, *moves)
    assert (played.rule, played.move) == (rule, len(moves) - 1)


@pytest.mark.parametrize(
    "press",
    [
        lambda tick: [[tick, DOWN, 0], [tick, UP, 0, 0]],
        lambda tick: [[tick, KEY_DOWN, *A], [tick, KEY_UP, 1]],
        lambda tick: [
            [tick, PAD_BUTTON, 0, 0, 1 + tick % 2 * 31],
            [tick, PAD_BUTTON, 0, 1, 32 - tick % 2 * 31],
        ],
    ],
)
def test_sixty_presses_a_second_are_too_many(arcade, press):
    moves = [move for tick in range(1, 120) for move in press(tick)]
    assert play(arcade, [0, PAD, 0, 1], *moves).rule == "too_fast"


def test_the_score_in_a_log_counts_for_nothing(arcade):
    assert arcade.replay(SEED, [[5, STOP, 1000]]).outcome.score == 0


def test_any_log_gets_an_answer(arcade):
    draw = random.Random(1)
    numbers = [-1, 0, 0, 1, 1, 2, 3, 10, 12, 97, 2**40]
    for kind in range(MORE + 1):
        played = play(arcade, *([tick, kind, *draw.choices(numbers, k=draw.randrange(5))] for tick in (1, 9)))
        assert isinstance(played, IllegalMove) or played.outcome.score <= 3
