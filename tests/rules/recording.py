"""Recorded games, which pin what each released ruleset gives. To record a new ruleset:

python -m tests.rules.recording noku/2
"""

import hashlib
import json
import sys
from pathlib import Path

import msgspec

from rules import IllegalMove, load_catalog
from rules.testing import random_log

FOLDER = Path(__file__).parent / "recorded"
GAMES = 36
REQUESTS = {"noku": [{"level": level} for level in ("easy", "normal", "hard")]}


def path_of(name):
    return FOLDER / f"{name.replace('/', '-')}.jsonl"


def results(ruleset, setup, moves):
    """All that a replay gives but its sentence, which may be reworded."""
    answer = ruleset.replay(setup, moves, frames=True)
    fields = json.loads(msgspec.json.encode(answer))
    if isinstance(answer, IllegalMove):
        del fields["detail"]
    elif answer.stats is None:
        del fields["stats"]
    return fields | {"frames": hashlib.sha256(msgspec.json.encode(answer.frames)).hexdigest()[:16]}


def record(ruleset):
    requests = REQUESTS.get(ruleset.name.partition("/")[0], [{}])
    with path_of(ruleset.name).open("x") as file:
        for seed in range(GAMES):
            setup = ruleset.make_setup(requests[seed % len(requests)], seed)
            moves = random_log(ruleset, setup, seed, turns=8 * seed)
            if moves and seed % 4 == 3:
                moves[-1][-1] = seed % 25
            line = {"setup": setup, "moves": moves, "results": results(ruleset, setup, moves)}
            print(json.dumps(line, separators=(",", ":")), file=file)


if __name__ == "__main__":
    record(load_catalog()[sys.argv[1]])
