"""`verifier check` on games that each have one fault."""

import json
import re
import shlex
import tempfile

import pytest
from click.testing import CliRunner

from tests.support.folders import add_game
from tests.support.service import verifier_in_loop
from verifier.cli import main
from verifier.engines.catalog import load_games

COUNTING = """\
export const start = () => ({ total: 0, made: 0, prize: Math.floor(Math.random() * 4) });
export function play(state, [, number]) {
  /* before */
  if (!(number >= 0 && number < 4)) return "no_such_number";
  /* after */
  state.total += number;
  state.made += 1;
}
export const over = (state) => state.made === 6;
export const score = (state) => state.total;
export function view(state) { /* view */ return state.made; }
"""


def counting(**code):
    return re.sub(r"/\* (\w+) \*/", lambda gap: code.get(gap[1], ""), COUNTING)


@pytest.fixture
def check(tmp_path, monkeypatch):
    """Gives the exit code and the output. The game's folder is called `game-1`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))

    def run(rules, *flags, **manifest):
        add_game(tmp_path, "game/1", rules, **manifest)
        done = CliRunner().invoke(main, ["check", "game-1", "--rounds", "2", *flags], catch_exceptions=False)
        return done.exit_code, done.output

    return run


def test_a_sound_game_passes_with_no_node_and_a_warning_does_not_fail_it(check, monkeypatch):
    monkeypatch.setenv("PATH", "")
    code, output = check(counting(after="Object.groupBy([number ** 2, Date.now()], String);"))
    assert code == 0
    assert "12 legal moves" in output
    assert "the same score and view for 2 logs" in output
    assert "of the cap on work" in output
    assert "game-1/rules.js:5: warning: `Date`" in output
    assert "0 errors, 1 warning." in output


def test_a_game_that_cannot_be_loaded_gets_its_file_and_line(check):
    code, output = check(counting(after="let let;"))
    assert (code, "game-1/rules.js:5: " in output) == (1, True)


def test_an_exception_on_a_junk_move_gets_its_line_and_a_command_that_repeats_it(check):
    code, output = check(counting(before="[{}, {}, {}, {}][number].size;"))
    assert (code, "game-1/rules.js:3: error: " in output) == (1, True)
    repeated = CliRunner().invoke(main, shlex.split(re.search("To see it: verifier (.*)", output)[1]))
    assert "TypeError" in repeated.output


@pytest.mark.parametrize(
    ("fault", "finding"),
    [
        ({"before": "state.total += 1;"}, "before it refuses a move as `no_such_number`"),
        ({"view": "state.total += 1;"}, "`view`, `score` or `over` changes the state"),
        ({"view": "if (state.made === 3) null.x;"}, "rules.js:11"),
        ({"after": "while (state.made === 2);"}, "cap on work"),
    ],
)
def test_a_fault_that_random_play_meets_is_named(check, fault, finding):
    code, output = check(counting(**fault), work=0.02, max_moves=6)
    assert (code, finding in output) == (1, True), output


def test_dear_refusals_cut_the_random_play_short_and_are_no_fault(check):
    dear = counting(before="if (number !== 3) { for (let i = 0; i < 5e7; i++); return 'not_three'; }")
    code, output = check(dear, "--rounds", "5", work=0.005, max_moves=6)
    assert code == 0
    assert re.search(r"Random rounds: 1 played, .* Scores: .*\n.*cut short", output), output


def test_it_warns_when_the_longest_round_would_pass_the_cap(check):
    dear = counting(after="for (let i = 0; i < 5e7; i++);")
    assert (
        "game.json: warning: A long round may pass the cap on work" in check(dear, work=0.02, max_moves=6)[1]
    )
    assert "0 warnings" in check(dear, max_moves=6, work=5)[1]


def test_rare_moves_are_learnt_from_a_kept_log(check, tmp_path):
    rare = counting(before="number -= 123456;")
    assert "No random play was legal" in check(rare, "--rounds", "1")[1]
    (tmp_path / "game-1/logs").mkdir()
    (tmp_path / "game-1/logs/real.json").write_text('{"seed": 1, "moves": [[0, 123457]]}')
    assert "12 legal moves" in check(rare)[1]


@pytest.mark.slow
def test_kept_logs_show_a_change_of_result_and_none_is_overwritten(check, tmp_path):
    assert [check(counting(), "--keep")[0] for _ in range(2)] == [0, 0]
    assert "4 of 4 replay as they did" in check(counting(after="// a comment"))[1]
    assert (
        CliRunner().invoke(main, ["replay", "--games", "game-1", "game-1/logs/random-1.json"]).exit_code == 0
    )

    code, output = check(counting(after="number += 1;"), "--keep")
    assert (code, "logs/random-1.json: error: Its score was" in output) == (1, True)
    assert "error: Illegal move (never)" in check(counting(before="return 'never';"), "--rounds", "1")[1]
    assert len(list(tmp_path.glob("game-1/logs/*"))) == 4


@pytest.mark.parametrize("text", ["", "[]", '{"moves": []}', '{"seed": 1, "moves": 7}', '{"ticket": "cut"}'])
def test_a_kept_file_that_is_no_round_is_named(check, tmp_path, text):
    (tmp_path / "game-1/logs").mkdir(parents=True)
    (tmp_path / "game-1/logs/bad.json").write_text(text)
    code, output = check(counting())
    assert (code, "game-1/logs/bad.json: error: " in output) == (1, True)


async def test_a_record_of_the_feed_can_be_kept_through_an_edit(check, tmp_path, clock):
    folder = add_game(tmp_path, "game/1", counting(), hidden=True)
    async with verifier_in_loop(tmp_path / "data", clock, catalog=load_games(folder)) as api:
        issued = await api.post("/v1/tickets", {"game": "game/1", "user": "7"})
        played = {"ticket": issued["ticket"], "moves": [[0, 3]]}
        await api.post("/v1/moves", played)
        await api.post("/v1/verify", played | {"score": 3})
        (record,) = (await api.get("/v1/accepted"))["records"]
    (folder / "logs").mkdir()
    (folder / "logs/record.json").write_text(json.dumps(record, indent=2), "utf-16")
    code, output = check(counting(after="// a comment"), hidden=True)
    assert (code, "1 of 1 replay as they did" in output) == (0, True)
    assert "each got one answer" in output


@pytest.mark.parametrize(
    ("leak", "finding"),
    [
        ("if (number === state.prize) return 'trap';", "is `trap` with one secret and legal with another"),
        ("if (state.made === 1 && number === state.prize) return 'trap';", "error: After [["),
        ("if (number === state.prize) throw 'trap';", "a failure"),
    ],
)
def test_a_hidden_games_legality_may_not_depend_on_what_is_hidden(check, leak, finding):
    code, output = check(counting(after=leak), hidden=True)
    assert (code, finding in output) == (1, True), output
