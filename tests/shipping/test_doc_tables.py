"""The manual's tables say what the code has."""

import subprocess
import sys

from tests.support.js_tools import js_tool
from tests.support.processes import ROOT


def test_the_generated_tables_are_current():
    js_tool("tsc")  # installs TypeScript's parser
    stale = subprocess.run(
        [sys.executable, ROOT / "scripts/manual.py", "--check"], capture_output=True, text=True
    )
    assert (stale.returncode, stale.stderr) == (0, "")
