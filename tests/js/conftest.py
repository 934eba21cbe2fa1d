import subprocess

import pytest

from tests.js.bridge import SCRIPT, Bridge


@pytest.fixture(scope="session")
def js():
    with subprocess.Popen(
        ["node", SCRIPT], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
    ) as node:
        yield Bridge(node)
