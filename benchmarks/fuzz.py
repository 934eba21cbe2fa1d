"""Coverage-guided fuzzing of our own parsers: `python -m benchmarks.fuzz [--seconds N] [TARGET ...]`.

The targets, and what each must hold, are in `tests/verifier/fuzz_targets.py`. A finding is saved under
`build/fuzz/`; add it to that target's inputs, which the tests replay.
"""

import argparse
import contextlib
import io
import re
import subprocess
import sys
from pathlib import Path

import atheris

with contextlib.redirect_stderr(io.StringIO()), atheris.instrument_imports(include=["rules", "verifier"]):
    from tests.verifier.fuzz_targets import TARGETS

FOLDER = Path("build/fuzz")


def fuzz(name: str, seconds: int, seed: int) -> None:
    check, inputs = TARGETS[name]
    corpus = FOLDER / name
    corpus.mkdir(parents=True, exist_ok=True)
    for number, data in enumerate(inputs):
        (corpus / f"given-{number}").write_bytes(data)
    limits = [f"-max_total_time={seconds}", f"-seed={seed}", "-max_len=2048", "-timeout=10"]
    atheris.Setup([name, str(corpus), f"-artifact_prefix={corpus}-", *limits], check)
    atheris.Fuzz()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "targets", nargs="*", default=list(TARGETS), metavar="TARGET", help=", ".join(TARGETS)
    )
    parser.add_argument("--seconds", type=int, default=60, help="for each target")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--here", action="store_true", help=argparse.SUPPRESS)
    asked = parser.parse_args()
    if asked.here:
        fuzz(asked.targets[0], asked.seconds, asked.seed)
    print("| Target | Inputs | Edges reached | Findings |\n|---|---|---|---|")
    failed = False
    for name in asked.targets:  # libFuzzer ends its process, so each target gets its own
        flags = ["--here", f"--seconds={asked.seconds}", f"--seed={asked.seed}"]
        done = subprocess.run([sys.executable, "-m", "benchmarks.fuzz", name, *flags], capture_output=True)
        said = (done.stdout + done.stderr).decode(errors="replace")
        inputs, edges = [("0", "0"), *re.findall(r"#(\d+)\s+\w+\s+cov: (\d+)", said)][-1]
        print(f"| {name} | {int(inputs):,} | {edges} | {int(bool(done.returncode))} |", flush=True)
        if done.returncode:
            failed = True
            print(said[-3_000:], file=sys.stderr)
    sys.exit(failed)


if __name__ == "__main__":
    main()
