import json
import math
from itertools import combinations

import pytest
from click.testing import CliRunner

from tests.examples.games import GAMES, example, kept_logs, view_after
from verifier.cli import main


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted(path.name for path in GAMES.iterdir()))
def test_each_passes_its_check_with_logs_of_its_own(name):
    checked = CliRunner().invoke(main, ["check", str(GAMES / name), "--rounds", "2"])
    assert kept_logs(name)
    assert checked.output.endswith("passes: 0 errors, 0 warnings.\n"), checked.output


def test_in_orbit_the_button_climbs_and_a_ship_left_alone_burns():
    def height(moves):
        ship = view_after("orbit", {"seed": 1}, moves)["ship"]
        return math.hypot(ship["x"], ship["y"])

    assert height([[30, 1]]) < 0.75 < height([[0, 1], [30, 0]])
    assert example("orbit").replay({"seed": 1}, []).outcome.ending == "over"
    assert example("orbit").replay({"seed": 1}, [[0, 1], [5, 1]]).rule == "no_change"


def test_in_orchard_fruit_merges_and_comes_to_rest_in_the_crate():
    drops = [[30 * number, number * 97 % 401] for number in range(60)]
    outcome = example("orchard").replay({"seed": 1}, drops).outcome
    fruits = json.loads(outcome.board)["fruits"]
    assert outcome.ending == "clock" and outcome.score > 0 and 5 < len(fruits) < len(drops)
    for fruit in fruits:
        assert abs(fruit["x"] - 200) + fruit["radius"] < 201 and fruit["y"] + fruit["radius"] < 471
    for one, other in combinations(fruits, 2):
        gap = math.dist((one["x"], one["y"]), (other["x"], other["y"])) - one["radius"] - other["radius"]
        assert gap > (0 if one["kind"] == other["kind"] else -1)


@pytest.mark.parametrize(
    ("moves", "rule"),
    [
        ([[0, 401]], "outside_crate"),
        ([[0]], "outside_crate"),
        ([[0, 0], [26, 0]], "too_soon"),
        ([[27 * number, 200] for number in range(500)], "game_over"),
    ],
)
def test_in_orchard_a_drop_needs_its_place_its_time_and_room(moves, rule):
    assert example("orchard").replay({"seed": 1}, moves).rule == rule


@pytest.mark.parametrize("secret", [digit * 64 for digit in "0123"])
def test_in_mines_the_first_cell_is_clear_the_numbers_are_true_and_a_mine_costs_time(secret):
    setup, moves, rows = {"secret": secret}, [], ["#" * 9] * 9
    live = example("mines").open(setup)
    while not live.look().over:
        moves.append([5000 + len(moves), "".join(rows).index("#")])
        live.play(moves[-1:])
        rows = view_after("mines", setup, moves)["rows"]
    live.close()

    assert rows[0][0] == "0"
    mined = {(x, y) for x in range(9) for y in range(9) if rows[y][x] in "#*"}
    assert len(mined) == 10
    for x, y in {(x, y) for x in range(9) for y in range(9)} - mined:
        assert int(rows[y][x]) == sum(max(abs(x - a), abs(y - b)) == 1 for a, b in mined)
    assert live.look().score == moves[-1][0] - moves[0][0] + 20_000 * "".join(rows).count("*")
    assert example("mines").replay(setup, moves[:-1]).rule == "unfinished"
