"""The runner as a page uses it."""

import msgspec
import pytest

from tests.sandbox.games import (
    SEED,
    TALLY_JS,
    TALLY_WAT,
    TICK_JS,
    TICK_WAT,
    answer,
    assemble,
    in_node,
    script,
)

TICKING = pytest.mark.parametrize(
    "rules", [TALLY_JS + TICK_JS, assemble(TALLY_WAT + TICK_WAT)], ids=["javascript", "webassembly"]
)
START = "const game = await loadGame(given), round = await game.start({ seed: 1 });"


@TICKING
def test_a_live_round_logs_its_legal_moves_and_ends_as_their_replay_does(load, rules):
    game = load(rules, clock_ms=40)
    body = """const refused = [];
        for (let time = 0; !round.ended; time += 2.5) {
          round.advanceTo(time);
          const tries = [[round.tick, 0], [round.tick - 1, 1], [round.tick + 0.5, 1], [round.tick, 1, -0]];
          refused.push(...tries.map((move) => round.play(move)?.rule ?? ""));
        }
        return { refused, moves: round.moves, finished: round.finish() };"""
    played = in_node(START + body, game.folder)
    assert set(played["refused"]) == {"", "zero", "out_of_order", "outside_clock", "bad_shape"}
    assert len(played["moves"]) == 16
    assert played["finished"] == answer(game, SEED, played["moves"])


@TICKING
def test_a_recorded_log_is_followed_a_tick_at_a_time(load, rules):
    game = load(rules)
    body = """const log = [[0, 1], [3, 1], [3, 1], [9, 9]], seen = [];
        for (const tick of [0, 2, 3, 8, 500]) {
          round.follow(log, tick);
          seen.push([round.tick, round.moves.length]);
        }
        return { log, seen, view: round.view(), finished: round.finish() };"""
    played = in_node(START + body, game.folder)
    assert played["seen"] == [[0, 1], [2, 1], [3, 3], [8, 3], [9, 4]]
    assert played["finished"] == answer(game, SEED, played["log"])
    assert str(played["view"]) == played["finished"]["outcome"]["board"]


def test_a_round_keeps_its_log_whole_and_within_the_verifiers_limit(load):
    body = "return [[[0, 5], [1, 5], [2, 5]].map((move) => round.play(move)?.rule), round.moves];"
    played = in_node(START + body, load(script("move.shift()"), max_moves=2).folder)
    assert played == [[None, None, "log_full"], [[0, 5], [1, 5]]]


def test_what_the_verifier_answers_with_a_400_is_bad_input(load):
    game = load(script(), max_moves=1, options={"size": ["small"]})
    body = """const cases = [[{}, []], [{ seed: -1 }, []], [{ seed: 1, size: "vast" }, []],
          [{ seed: 1 }, [[0.5]]], [{ seed: 1 }, [0]], [{ seed: 1 }, [[0], [0]]]];
        return Promise.all(cases.map((one) => game.replay(...one).catch((error) => error.name)));"""
    assert in_node(START + body, game.folder) == ["BadInput"] * 6


def test_a_page_reads_the_same_manifest(load):
    game = load(script(), {"game.json": '{"name": "a/1",\r\n"unit": "é"}'.encode("utf-8-sig")})
    read = in_node(START + "return game.manifest;", game.folder)
    assert read.items() <= msgspec.to_builtins(game.manifest).items()
    assert read.keys() >= {"title", "unit", "clock_ms", "hidden", "players", "turn_ms", "stats"}
