import json
from pathlib import Path

FOLDER = Path(__file__).parent.parent / "vectors"


def vectors(name):
    """Every line of one file in `tests/vectors`."""
    with (FOLDER / f"{name}.jsonl").open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]
