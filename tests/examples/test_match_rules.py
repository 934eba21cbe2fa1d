"""The rules of the examples for two."""

import json
from collections import Counter
from itertools import combinations
from random import Random

import pyspiel

from tests.examples.games import example
from tests.sandbox.games import in_node

RESULTS = {1: "win", 0: "draw", -1: "loss"}


def random_four(random, *, shuns_wins):
    """OpenSpiel's legal columns before each move, the log, and seat 0's result."""
    state, legal, log = pyspiel.load_game("connect_four").new_initial_state(), [], []
    while not state.is_terminal():
        columns = state.legal_actions()
        quiet = [column for column in columns if shuns_wins and not any(state.child(column).returns())]
        legal.append([[column] for column in columns])
        log.append([len(log), state.current_player(), random.choice(quiet or columns)])
        state.apply_action(log[-1][2])
    return legal, log, RESULTS[state.returns()[0]]


def test_four_in_a_row_agrees_with_open_spiel():
    random, game = Random(0), example("four")
    matches = [random_four(random, shuns_wins=number % 2) for number in range(400)]
    assert min(Counter(result for *_, result in matches)[each] for each in RESULTS.values()) > 10
    for _, log, result in matches:
        outcome = game.replay({"seed": 0}, log).outcome
        assert (outcome.ending, outcome.result) == ("over", result)
    listing = """const game = await loadGame(given.folder), lists = [];
        for (const log of given.logs) {
          const match = await game.start({ seed: 0 });
          lists.push(log.map((move) => [match.legalMoves(move[1]), match.play(move)][0]));
        }
        return lists;"""
    logs = [log for _, log, _ in matches]
    assert in_node(listing, {"folder": game.folder, "logs": logs}) == [legal for legal, *_ in matches]


def strength(trio):
    ranks, is_flush = sorted(card % 10 for card in trio), len({card // 10 for card in trio}) == 1
    is_run = ranks == list(range(ranks[0], ranks[0] + 3))
    pair = max((a for a, b in combinations(ranks, 2) if a == b), default=0)
    return is_run and is_flush, len(set(ranks)) == 1, is_run, is_flush, pair, sum(ranks)


def trios_matches(count):
    """Each match's log, with what was shown after each move."""
    game, random = example("trios"), Random(0)
    setups = [{"secret": random.randbytes(32).hex()} for _ in range(count)]
    for setup, match in zip(setups, game.play_at_random(setups, 0, 100).matches, strict=False):
        live, looks = game.open(setup), []
        for move in match.moves:
            assert live.play([move]) is None
            looks.append(live.look())
        live.close()
        yield match.moves, looks


def test_in_trios_the_better_trio_takes_its_table_and_no_view_shows_a_card_too_soon():
    kinds = set()
    for log, looks in trios_matches(100):
        tables = json.loads(looks[-1].view_json)["tables"]
        strengths = [[strength(trio) for trio in table["cards"]] for table in tables]
        end = looks[-1].match.outcome
        assert end.score == sum(a > b for a, b in strengths)
        assert end.opponent_score == sum(a < b for a, b in strengths)
        kinds.update(kind for table in tables for kind in table["kinds"])

        for number, look in enumerate(looks[:-1]):
            laid = log[: (number + 1) // 2 * 2]
            sides = [
                [move[2] for move in laid if move[1::2] == [seat, table]]
                for seat in (0, 1)
                for table in range(3)
            ]
            public = {card for side in sides for card in side[:2]}
            watcher, *seats = views = list(map(json.loads, [look.view_json, *look.match.views]))
            shown = [
                {card for table in view["tables"] for side in table["cards"] for card in side} - {0}
                for view in views
            ]
            assert (shown[0], watcher["hand"], watcher["choice"]) == (public, [], None)
            for seat, view in enumerate(seats):
                assert shown[1 + seat] == public | {move[2] for move in laid if move[1] == seat}
                assert not set(view["hand"]) & set(seats[1 - seat]["hand"])
                assert view["choice"] is None or view["choice"]["card"] in view["hand"]
    assert kinds >= {"high", "pair", "flush", "run"}
