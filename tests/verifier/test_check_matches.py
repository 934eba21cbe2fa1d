"""`verifier check` on games for two that each have one fault."""

import re
import shlex
from importlib.resources import files

import pytest
from click.testing import CliRunner

from tests.examples.games import GAMES
from tests.support.matches import BIDS, RACE
from tests.verifier.test_check import check  # noqa: F401
from verifier.cli import main

NOUGHTS = (files("verifier.cli") / "template-match" / "rules.js").read_text("utf-8")
FOUR = (GAMES / "four" / "rules.js").read_text("utf-8")
UNLISTED = NOUGHTS.replace("export const moves", "const moves")
NO_DRAW = " || !state.cells.includes(null)"


@pytest.fixture
def check_match(check):  # noqa: F811
    def run(rules, old="", new="", *flags, **manifest):
        assert old in rules
        return check(rules.replace(old, new), *flags, players=2, **manifest)

    return run


def test_a_new_game_for_two_passes_with_no_warning(tmp_path):
    assert CliRunner().invoke(main, ["new", str(tmp_path / "duo"), "--players", "2"]).exit_code == 0
    checked = CliRunner().invoke(main, ["check", str(tmp_path / "duo"), "--rounds", "2"])
    assert "400 ended, after 5 to 9 moves" in checked.output
    assert checked.output.endswith("duo/1 passes: 0 errors, 0 warnings.\n")


@pytest.mark.parametrize(("rules", "hidden"), [(UNLISTED, False), (BIDS, True)], ids=["open", "hidden"])
def test_rules_that_list_no_moves_are_played_by_guessing(check_match, rules, hidden):
    code, output = check_match(rules, hidden=hidden)
    assert (code, "2 ended" in output, "0 warnings" in output) == (0, True, True), output


def test_a_forgotten_draw_is_found_though_one_match_in_hundreds_has_it(check_match):
    code, output = check_match(FOUR, " || state.discs === COLUMNS * ROWS", "", "--rounds", "12")
    assert (code, "error: After 42 moves, seat 0 is stuck" in output) == (1, True), output
    repeated = CliRunner().invoke(main, shlex.split(re.search("To see it: verifier (.*)", output)[1]))
    assert "Ending: timeout" in repeated.output


@pytest.mark.parametrize(
    ("rules", "old", "new", "words"),
    [
        (UNLISTED, "state.line !== null" + NO_DRAW, "false", "After 9 moves, seat 1 is stuck"),
        (RACE, "state.moves === 4", "false", "not over after 1,000 moves, and none ended"),
        (RACE, "state.moves === 4", "state.moves === 4 && state.totals[0] < 6", "so it cannot end"),
        (RACE, "[2], [3]]", "[4]]", "`moves` lists [4] for seat"),
        (RACE, "[[1], [2], [3]]", "[1, 2, 3]", "`moves` gave something other"),
        (
            RACE,
            "() => [[1], [2], [3]]",
            "(state) => [[state.none.size]]",
            "rules.js:12: error: The rules threw",
        ),
        (RACE, "() => [[1], [2], [3]]", "(state) => (state.moves += 2, [[1]])", "`moves` changes the state"),
        (RACE, 'return "too_far"', 'return state.totals[0]++, "too_far"', "before it refuses a move"),
        (RACE, 'return "too_far"', "return false", "`play` gives false"),
        ("const kept = [0, 0];" + RACE, "totals: [0, 0]", "totals: kept", "A second match in one copy"),
        (RACE, "turn = (state)", "turn = async (state)", "`turn` is async"),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_is_named(check_match, rules, old, new, words):
    code, output = check_match(rules, old, new, "--rounds", "4")
    assert (code, words in output) == (1, True), output


def test_a_log_too_short_for_some_matches_is_a_warning(check_match):
    code, output = check_match(NOUGHTS, max_moves=8)
    assert (code, "not over after 8 moves, which is `max_moves`" in output) == (0, True), output


def test_a_refusal_that_tells_of_a_hidden_hand_is_found(check_match):
    blind = BIDS.replace("purse: state.purses[seat], ", "")
    code, output = check_match(blind, "(bid > 0)", "(bid > 0 && state.purses[1 - seat] % 2)", hidden=True)
    assert (code, "though both show the same view" in output) == (1, True), output


def test_a_kept_log_holds_both_scores(check_match):
    assert check_match(RACE, "", "", "--keep")[0] == 0
    code, output = check_match(RACE, "=> state.totals[seat]", "=> state.totals[seat] + seat")
    assert (code, "Its opponent_score was" in output) == (1, True), output
