"""The short form of `python -m benchmarks.site_faults`, and proof that its checks can fail."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from benchmarks.site_faults.history import History, examine
from benchmarks.site_faults.mishaps import FAULTS, kill_all_for_minutes, restart_in_turn
from benchmarks.site_faults.rounds import PlayedRound
from benchmarks.site_faults.run import run

PLANS = {"postgres": FAULTS["postgres"], "sqlite": [restart_in_turn, kill_all_for_minutes]}
MOVES = [[1, 2], [9, 3]]


@pytest.fixture(scope="module")
def runs():
    """Side by side, since they mostly wait."""
    with ThreadPoolExecutor(3) as threads:
        start = partial(threads.submit, run, seed=1, rounds=4, matches=3)
        started = {set_up: start(set_up, faults) for set_up, faults in PLANS.items()}
        yield started | {"forgetful": start("sqlite", [], forgetful=True)}


@pytest.mark.slow
@pytest.mark.parametrize("set_up", PLANS)
def test_no_player_pays_for_a_fault_of_ours(runs, set_up):
    history = runs[set_up].result()
    assert examine(history) == ([], [], [], [])
    assert len(history.rounds) >= 4
    assert {match.slug for match in history.matches} == {"beads", "games/four/1", "games/trios/1"}


@pytest.mark.slow
def test_the_run_fails_when_no_outage_is_excused(runs):
    findings = examine(runs["forgetful"].result())
    assert findings.lost and findings.forfeits


@pytest.mark.parametrize(
    ("stored", "rows", "found"),
    [
        ([MOVES], 1, []),
        ([], 0, ["lost"]),
        ([MOVES], 0, ["lost"]),
        ([MOVES, MOVES], 1, ["counted_twice"]),
        ([MOVES], 2, ["counted_twice"]),
        ([MOVES[:1]], 1, ["moves_lost"]),
    ],
)
def test_each_kind_of_wrong_history_is_found(stored, rows, found):
    history = History(
        rounds=[PlayedRound("amber", MOVES, {})],
        records=[{"verdict": {"wallet": "amber"}, "moves": moves} for moves in stored],
        times_counted=Counter(amber=rows),
    )
    assert [kind for kind, cases in examine(history)._asdict().items() if cases] == found
