"""Calls the JavaScript rules in one long-lived Node process."""

import json
from pathlib import Path

SCRIPT = Path(__file__).with_suffix(".mjs")


class BadInput(Exception):
    """What the JavaScript class of this name becomes."""


class Bridge:
    def __init__(self, node):
        self._node = node

    def __call__(self, name, *arguments):
        print(json.dumps([name, *arguments]), file=self._node.stdin, flush=True)
        answer = json.loads(self._node.stdout.readline())
        if "refused" in answer:
            raise BadInput(answer["refused"])
        assert "crashed" not in answer, answer["crashed"]
        return answer["result"]
