"""`verifier new`."""

import json
import os
import re
import shlex
from importlib.resources import files
from pathlib import Path

import click

from rules.catalog import BUILT_IN
from rules.manifest import BadManifest, read_manifest
from verifier.cli import projects

_WITH_VERSION = re.compile(r"(.+)/([0-9]{1,2})")
_MANIFEST = """{{
  "name": {name},
  "title": {title},
  "unit": "cells",
  "max_moves": 1000,
  "options": {{ "size": ["small", "large"] }}
}}
"""
_MATCH_MANIFEST = """{{
  "name": {name},
  "title": {title},
  "players": 2,
  "turn_ms": 60000
}}
"""
_TEMPLATES = {1: ("template", _MANIFEST), 2: ("template-match", _MATCH_MANIFEST)}
"""By the number of players."""
_PAGE = ("page/index.html", "page/main.js")
_NEXT_STEPS = """Play it, and see each edit as you save:
  leaderboard serve --games {folder} --dev
After a change to its rules:
  verifier check {folder}"""


@click.command()
@click.argument("name")
@click.option(
    "--players", type=click.IntRange(1, 2), default=1, help="2 for a game that is played as a match."
)
@click.option(
    "--template",
    "project",
    type=click.Choice(list(projects.TEMPLATES), case_sensitive=False),
    help="Make an npm project in TypeScript, whose build writes the game's folder and a zip for a portal.",
)
def new(name: str, players: int, project: str | None) -> None:
    """Make a folder with a small working game and its page, to change into yours.

    NAME is the folder, such as snake or games/snake. Its last part names the game.
    """
    versioned = _WITH_VERSION.fullmatch(name.strip())
    folder, version = (Path(versioned[1]), versioned[2]) if versioned else (Path(name.strip()), "1")
    title = folder.resolve().name
    game = f"{'-'.join(title.lower().split())}/{version}"
    template_name, manifest_form = _TEMPLATES[players]
    manifest = manifest_form.format(
        name=json.dumps(game), title=json.dumps(title[:1].upper() + title[1:])
    ).encode()
    try:
        read_manifest(manifest)
    except BadManifest as error:
        raise click.BadParameter(str(error), param_hint="NAME") from error
    if any(game == other.name for other in BUILT_IN):
        raise click.BadParameter(f"The verifier has a game {game} of its own.", param_hint="NAME")

    if project:
        if players != 1:
            raise click.UsageError(
                "The templates are games for one player. Leave out --template or --players."
            )
        _write(folder, projects.project_files(project, read_manifest(manifest)))
        projects.add_sdk(folder)
        click.echo(f"Made {game} in {folder}. Its rules are src/rules.ts, and src/stage.ts draws it.")
        click.echo(projects.NEXT_STEPS.format(folder=shlex.quote(str(folder))))
        return

    has_page = any(os.path.lexists(folder / name) for name in _PAGE)
    copied = ["rules.js", *(() if has_page else _PAGE)]
    template = files("verifier.cli") / template_name
    _write(folder, {"game.json": manifest} | {name: (template / name).read_bytes() for name in copied})
    click.echo(f"Made {game} in {folder}: game.json, {', '.join(copied)}.")
    click.echo(_NEXT_STEPS.format(folder=shlex.quote(str(folder))))


def _write(folder: Path, contents: dict[str, bytes]) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for path in (folder / name for name in (*contents, "rules.wasm")):
            if path.exists():
                raise click.ClickException(f"{path} is there already, so nothing was written.")
        for name, data in contents.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(data)
    except OSError as error:
        raise click.ClickException(
            f"{error.filename or folder} cannot be written: {error.strerror}."
        ) from error
