import json

import pytest

from rules import load_catalog
from tests.rules.recording import FOLDER, path_of, results

OURS = {name: game for name, game in load_catalog().items() if type(game).__module__.startswith("rules.")}


def test_every_ruleset_is_recorded_and_every_recorded_one_is_still_served():
    assert {path_of(name) for name in OURS} == set(FOLDER.iterdir())


@pytest.mark.parametrize("name", OURS)
def test_a_released_ruleset_never_changes_its_results(name):
    games = [json.loads(line) for line in path_of(name).read_text().splitlines()]
    assert games
    for number, game in enumerate(games, start=1):
        assert results(OURS[name], game["setup"], game["moves"]) == game["results"], (
            f"{name} now gives another result for line {number} of {path_of(name).name}. Stored scores "
            "depend on it: undo the change, and make a new version of the ruleset beside this one."
        )
