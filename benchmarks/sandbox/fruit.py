"""One fruit-dropping game on each of three physics libraries."""

import random
import shutil
import subprocess
from pathlib import Path

from benchmarks.sandbox.games import PACKAGES, SOURCES, write_game
from rules import Log

LIBRARIES = {
    "matter": "matter-js/build/matter.min.js",
    "planck": "planck/dist/planck.mjs",
    "rapier": "@dimforge/rapier2d-compat/dist/rapier.mjs",
}
ROUND_S = 180
TICKS_PER_S = 60
TICKS_PER_DROP = 30

_UMD_AS_MODULE = "const exports = {}, module = { exports };\n%s\nexport default module.exports;\n"
_MINIFY = """
import { readFileSync, writeFileSync } from "node:fs";
import { minifySync } from "oxc-minify";
for (const file of process.argv.slice(1)) {
  writeFileSync(file, minifySync(file, readFileSync(file, "utf8"), { module: true }).code);
}
"""


def write_folder(folder: Path, library: str, seconds: float = ROUND_S) -> Path:
    """The game on that library, with a round that lasts `seconds`."""
    write_game(
        folder, "fruit/rules.js", LIBRARIES[library], ticks_per_s=TICKS_PER_S, clock_ms=int(seconds * 1000)
    )
    shutil.copy(SOURCES / "fruit" / f"{library}.js", folder / "world.js")
    if library == "matter":
        (folder / "library.js").write_text(_UMD_AS_MODULE % (folder / "library.js").read_text())
    return folder


def minify(folder: Path) -> None:
    """With the minifier that Vite uses, which writes `Math.pow` as `**`."""
    command = ["node", "--input-type=module", "--eval", _MINIFY, *map(str, folder.glob("*.js"))]
    subprocess.run(command, cwd=PACKAGES.parent, check=True)


def drops(seconds: float = ROUND_S) -> Log:
    chance = random.Random(0)
    return [[tick, chance.randrange(1001)] for tick in range(0, int(seconds * TICKS_PER_S), TICKS_PER_DROP)]
