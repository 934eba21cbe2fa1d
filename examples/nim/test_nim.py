from nim_ruleset import NIM

from rules.testing import RulesetSuite


class TestNim(RulesetSuite):
    ruleset = NIM


def test_leaving_a_multiple_of_four_wins():
    outcome = NIM.replay({"heap": 13}, [[10, 1], [20, 3], [30, 3], [40, 3]]).outcome
    assert (outcome.result, outcome.score, outcome.duration_ms) == ("win", 20, 40)
