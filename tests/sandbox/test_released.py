"""Games keep the identity and the results that the sandbox of a8d5dea, QuickJS and wasmtime, gave them."""

import base64
import json
from pathlib import Path

import pytest

from tests.sandbox.games import answer

STORED = Path(__file__).parents[1] / "stored" / "folder-results-a8d5dea.jsonl"


@pytest.mark.parametrize("line", STORED.read_text().splitlines(), ids=["plain", "hidden", "ticks", "wasm"])
def test_a_released_game_has_the_same_hash_and_answers(load, line):
    stored = json.loads(line)
    files = stored["files"]
    rules = files.pop("rules.js", None) or base64.b64decode(files.pop("rules.wasm"))
    game = load(rules, files, **stored["manifest"])
    assert game.rules_hash == stored["rules_hash"]
    assert [[setup, log, answer(game, setup, log)] for setup, log, _ in stored["cases"]] == stored["cases"]
