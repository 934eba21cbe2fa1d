import pytest

from tests.verifier.fuzz_targets import TARGETS


@pytest.mark.parametrize("name", TARGETS)
def test_the_fuzzers_inputs_hold_whole_and_cut_short(name):
    check, inputs = TARGETS[name]
    assert inputs
    for data in inputs:
        for length in range(len(data), 0, -7):
            check(data[:length])
