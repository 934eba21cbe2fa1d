"""Each benchmark runs to its end, with every answer checked. No time is asserted."""

import re
import subprocess
import sys

from benchmarks import profile
from benchmarks.interfaces import calls, site
from benchmarks.rig.installed import CHECKOUT
from benchmarks.rig.rounds import honest_requests
from benchmarks.soak import trial
from benchmarks.soak.flood import TOO_LATE, UNSENT
from tests.support.js_tools import js_tool


def output(name, *flags):
    command = [sys.executable, "-m", f"benchmarks.{name}", *map(str, flags)]
    return subprocess.check_output(command, cwd=CHECKOUT, text=True)


def test_speed_gives_a_figure_in_every_row_and_a_chart(tmp_path):
    printed = output("speed", "--short", "--chart", tmp_path / "speed.png")
    figures = re.findall(r"(?m)^\| [^|]+ \| ([^|]+) \| [^|]* \| (?:yes|\*\*no\*\*|) \|$", printed)
    assert len(figures) >= 10
    assert [
        figure for figure in figures if not re.search(r"\d", figure) or re.search(r"\b(nan|inf)\b", figure)
    ] == []
    assert (tmp_path / "speed.png").read_bytes().startswith(b"\x89PNG")


def test_every_feature_is_reached_through_each_interface():
    assert calls.measure(repeats=1, check_s=1).count(" + ") > 30
    assert {name.split(":")[0] for name in site.costs(100, repeats=1)} == {"HTTP", "Page", "Command"}


def test_every_daily_of_both_sites_has_its_player():
    assert " ms with 2: " in output("dailies", "--games", 2)


def test_a_flooded_worker_accepts_or_sheds_every_request_and_recovers():
    plan = trial.Plan(seconds=0.5, times=100, connections=600, cap_mb=256, calm_connections=4)
    result = trial.soak(honest_requests(20) * 10, plan)
    assert {"503"} <= result.outcomes.keys() <= {"accept", "503", TOO_LATE, UNSENT}
    assert result.outcomes.total() >= result.capacity_per_s * plan.times * plan.seconds
    assert result.watch.probes_s
    assert result.recovery_s is not None


def test_a_sample_of_the_profile_goes_to_the_innermost_frame_that_has_a_stage():
    sample = (
        "run (/lib/uvloop/__init__.py:1);read (/app/verifier/crypto/tickets.py:4);"
        "sign (/app/verifier/crypto/keyring.py:2) 7"
    )
    assert profile.tally(f"{sample}\nidle (/lib/threading.py:1) 2\n", by_line=False) == {
        "The ticket and its MAC": 7,
        "The rest": 2,
    }


def test_the_sandbox_scores_as_node_does_and_a_runaway_is_refused_or_shed():
    js_tool("tsc")  # installs the libraries too
    printed = output("sandbox", "--short")
    assert (printed.count(" in Node;"), printed.count("| 400 in "), printed.count(" folders")) == (6, 4, 2)
    assert "| 400 or 503 | yes |" in printed
