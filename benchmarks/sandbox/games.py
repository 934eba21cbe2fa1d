"""The games that are measured, as folders."""

import json
import shutil
from pathlib import Path

from benchmarks.rig.installed import CHECKOUT

SOURCES = Path(__file__).with_name("rules")
PACKAGES = CHECKOUT / "scripts" / "js" / "node_modules"
"""Where `make jstools` installs the libraries."""


def write_game(folder: Path, source: str, library: str | None = None, **manifest: object) -> Path:
    """A game that is named after its new folder. `source` is in `SOURCES`, and `library` in `PACKAGES`."""
    folder.mkdir(parents=True)
    (folder / "game.json").write_text(json.dumps({"name": f"{folder.name}/1", **manifest}))
    (folder / "package.json").write_text('{"type": "module"}')
    shutil.copy(SOURCES / source, folder / "rules.js")
    if library:
        shutil.copy(PACKAGES / library, folder / "library.js")
    return folder
