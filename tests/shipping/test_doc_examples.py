import sys

import pytest

from tests.shipping.commands import OUR_PROGRAMS, path_with, reserve_port
from tests.shipping.examples import Example, appears, read_examples, run_examples
from tests.support.processes import SharedClock, VerifierProcess

SLEEP = """#!{python}
import sys
from tests.support.processes import SharedClock
SharedClock({clock!r}).advance(round(1000 * float(sys.argv[1])))
"""


@pytest.mark.parametrize("page", ["README.md", "docs/api.md", "docs/operating.md"])
def test_the_examples_do_what_the_page_says(page, clone, tmp_path):
    """They meet a verifier as `make verifier` starts it, whose clock `sleep` moves."""
    clock = SharedClock(tmp_path / "clock")
    (tmp_path / "sleep").write_text(SLEEP.format(python=sys.executable, clock=str(clock.path)))
    (tmp_path / "sleep").chmod(0o755)
    unset = dict.fromkeys(("VERIFIER_KEYS", "VERIFIER_TOKEN", "VERIFIER_AUDIENCE"))
    ports = {8080: reserve_port()}
    examples = read_examples(page, tmp_path, ports)
    assert examples, f"{page} has no example to run"

    with VerifierProcess(tmp_path / "server", "--port", ports[8080], clock=clock, **unset):
        run_examples(examples, clone, PATH=path_with(tmp_path, OUR_PROGRAMS), PYTHONPATH=clone)


@pytest.mark.parametrize(
    ("commands", "expected"), [("false\ntrue\n", ""), ("false | cat\n", ""), ("echo reject\n", "accept")]
)
def test_an_example_that_fails_or_prints_something_else_is_caught(commands, expected, tmp_path):
    with pytest.raises(AssertionError):
        run_examples([Example("", commands, expected, tmp_path / "output")], tmp_path)


def test_expected_output_may_differ_in_white_space_and_leave_parts_out():
    assert appears('{"a": …,\n "c": 3}', '{"a":1,"b":2,"c":3}')
    assert not appears('{"c": 3, … "a": 1}', '{"a":1,"b":2,"c":3}')
