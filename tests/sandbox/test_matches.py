"""A match is the same in JavaScript and WebAssembly, in the sandbox and in a page's runner."""

import json
from random import Random

from tests.sandbox.games import SEED, answer, assemble, in_node, node_answers
from tests.support.matches import RACE, RACE_WAT

MANIFEST = {"players": 2, "turn_ms": 1000, "clock_ms": 1800}


def random_log(random):
    tick, log = 0, []
    for number in range(random.randrange(6)):
        tick += random.choice([0, 1, 1, 500, 999, 1000 * (random.random() < 0.3)])
        move = [tick, number % 2, random.randint(1, 3)]
        log.append(random.choice([*[move] * 12, move[:2], [tick, 0, 4], [0, 1, 1], [tick, 2, 1]]))
    return log


def test_every_runner_gives_the_same_answers(load):
    random = Random(0)
    cases = [(SEED, random_log(random)) for _ in range(300)]
    script, module = load(RACE, **MANIFEST), load(assemble(RACE_WAT), **MANIFEST)
    answers = [answer(script, *case) for case in cases]
    assert [answer(module, *case) for case in cases] == answers
    assert node_answers(script, cases) == node_answers(module, cases) == answers
    assert {each.get("rule") or each["outcome"]["ending"] for each in answers} == {
        *("over", "resigned", "timeout", "clock", "bad_shape", "outside_clock", "out_of_order"),
        *("game_over", "overdue", "out_of_turn", "too_far"),
    }


def test_a_page_reads_each_seat_of_a_match_as_the_verifier_does(load):
    game = load(assemble(RACE_WAT), **MANIFEST)
    reading = """const match = await (await loadGame(given)).start({ seed: 1 });
        match.follow([[5, 0, 2]]);
        return [match.turn, [0, 1].map((seat) => match.view(seat)), match.view(), match.score(0),
            match.legalMoves(0), match.legalMoves(1)];"""
    views = [{"seat": seat, "totals": [2, 0]} for seat in (0, 1, None)]
    assert in_node(reading, game.folder) == [[1], views[:2], views[2], 2, [], [[1], [2], [3]]]
    live = game.open(SEED)
    live.play([[5, 0, 2]])
    assert list(map(json.loads, live.look().match.views)) == views[:2]
