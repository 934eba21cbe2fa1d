"""Games on real engines, built as their authors would build them, and adopted."""

import fcntl
import subprocess

from click.testing import CliRunner

from tests.support.processes import ROOT
from verifier.cli import main

EXAMPLE = ROOT / "examples" / "phaser"
SMALL_GAMES = ROOT / "tests" / "engines" / "games"


def adopted(engine, games):
    """Gives the folder of the game, whose name is the engine's."""
    build = SMALL_GAMES / engine
    if engine not in ("canvas", "dom"):
        source, build = EXAMPLE if engine == "phaser" else build, games / ".builds" / engine
        vite = _installed(EXAMPLE if engine == "phaser" else SMALL_GAMES) / ".bin" / "vite"
        subprocess.run([vite, "build", source, "--outDir", build, "--logLevel", "error"], check=True)
    screen = "420x700" if engine == "phaser" else "480x360"
    said = CliRunner().invoke(main, ["adopt", str(build), str(games / engine), "--screen", screen])
    assert (said.exit_code, "warning" in said.output) == (0, False), said.output
    return games / engine


def _installed(project):
    lock, done = project / "package-lock.json", project / "node_modules" / ".package-lock.json"
    with lock.open() as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        if not done.exists() or done.stat().st_mtime < lock.stat().st_mtime:
            subprocess.run(
                ["npm", "ci", "--prefer-offline", "--no-audit", "--no-fund"], cwd=project, check=True
            )
    return done.parent
