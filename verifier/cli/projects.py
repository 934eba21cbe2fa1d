"""The npm projects that `verifier new --template` makes."""

import html
import json
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import click

from rules.manifest import Manifest

_FILES = Path(__file__).parent / "project_templates"
PACKAGE_FILE = "replay-verifier-sdk.tgz"
NEXT_STEPS = """Play it, with a board, and see each edit as you save:
  cd {folder}
  npm install
  npm run dev
Build it, check it, and serve it on a site of your own:
  npm run build
  verifier check dist
  leaderboard serve --games dist --title "My site" --built-in none --no-wallets
The build also writes a zip for a portal. For that, put your site's address in vite.config.ts."""


class Template(NamedTuple):
    manifest: dict[str, object]
    libraries: dict[str, str]


TEMPLATES = {
    "vite": Template({"max_moves": 1000}, {}),
    "phaser": Template(
        {"unit": "stars", "real_time": True, "ticks_per_s": 60, "clock_ms": 300_000}, {"phaser": "^4.0.0"}
    ),
}


def project_files(template: str, game: Manifest) -> dict[str, bytes]:
    """All but the SDK's package."""
    manifest = {"name": game.name, "title": game.title} | TEMPLATES[template].manifest
    package = {
        "name": game.name.partition("/")[0],
        "private": True,
        "type": "module",
        "scripts": {"dev": "vite", "build": "tsc && vite build"},
        "dependencies": TEMPLATES[template].libraries | {"replay-verifier-sdk": f"file:{PACKAGE_FILE}"},
        "devDependencies": {"typescript": "^7.0.0", "vite": "^8.0.0"},
    }
    contents = {"game.json": _json(manifest), "package.json": _json(package)}
    for folder in (_FILES / "shared", _FILES / template):
        files = sorted(path for path in folder.rglob("*") if path.is_file())
        contents |= {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
    contents["index.html"] = contents["index.html"].replace(b"{title}", html.escape(game.title).encode())
    # A wheel leaves out a file whose name starts with a dot.
    contents[".gitignore"] = contents.pop("gitignore")
    return contents


def _json(fields: Mapping[str, object]) -> bytes:
    return f"{json.dumps(fields, indent=2)}\n".encode()


def add_sdk(folder: Path) -> None:
    """The package is on no registry. The leaderboard, which is installed with this command, packs it."""
    command = [sys.executable, "-P", "-m", "leaderboard", "sdk", str(folder.resolve())]
    done = subprocess.run(command, capture_output=True, check=False)
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip()
        raise click.ClickException(f"The project lacks the SDK. Run `leaderboard sdk` in it.\n{cause}")
