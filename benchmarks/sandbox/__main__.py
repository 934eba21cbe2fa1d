from benchmarks.rig.installed import prefer_installed

prefer_installed()

# ruff: noqa: E402
import argparse
import tempfile
from pathlib import Path

from benchmarks.rig.report import targets_table
from benchmarks.sandbox import many_folders, runaways
from benchmarks.sandbox.costs import Costs

parser = argparse.ArgumentParser(description="What a game folder costs, and what a runaway costs the others.")
parser.add_argument("--short", action="store_true", help="short logs and low caps, to see that it works")
scale = 0.02 if parser.parse_args().short else 1
with tempfile.TemporaryDirectory(prefix="bench-") as folder:
    print(targets_table(Costs(Path(folder), scale).rows()), end="\n\n", flush=True)
    print(targets_table(runaways.rows(Path(folder) / "runaways", scale)), end="\n\n", flush=True)
    print(targets_table(many_folders.rows(Path(folder), scale)))
