"""`python -m` puts the checkout first on the path, where its plain sources hide the compiled install."""

import os
import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]


def prefer_installed() -> None:
    """Call this before `rules` or `verifier` is imported."""
    sys.path[:] = _checkout_last()


def child_variables() -> dict[str, str]:
    """The environment in which a child process prefers the install too."""
    return {"PYTHONSAFEPATH": "1", "PYTHONPATH": os.pathsep.join(_checkout_last())}


def _checkout_last() -> list[str]:
    return [*(entry for entry in sys.path if Path(entry).resolve() != CHECKOUT), str(CHECKOUT)]
