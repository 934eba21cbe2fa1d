"""`verifier adopt`."""

import html
import json
import re
import shlex
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from rules.catalog import BUILT_IN
from rules.manifest import BadManifest, Manifest, read_manifest
from rules.manifest_fields import NEWEST_RECORDER
from rules.text import forbidden_character
from verifier.cli.adopt.addresses import make_relative
from verifier.cli.adopt.advice import CALLS, missing_calls, missing_files, other_hosts, where_calls_go
from verifier.cli.adopt.builds import Files, read_build

_WORK = 5
"""Many games unpack themselves or make their music in one frame, which takes seconds."""
_NEXT_STEPS = """Play it, and see the score that it reports:
  leaderboard serve --games {folder} --dev
See that the verifier replays it:
  verifier check {folder}"""
_NEW_RULES = (
    "A changed page is a changed game. If {name} has players, keep its old folder, and adopt the build "
    "into another with `--name {next_name}`."
)


@click.command()
@click.argument("build", type=click.Path(exists=True, path_type=Path))
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--name", help="The game's name and version, like snake/2.  [default: the folder's name, and /1]"
)
@click.option("--screen", metavar="WxH", help="The window that the game sees.  [default: 800x600]")
def adopt(build: Path, folder: Path, name: str | None, screen: str | None) -> None:
    """Make a game's folder from a web game as it is.

    BUILD is what you would upload: a folder with an index.html, a zip of one, or one HTML file. It is copied
    to FOLDER/page. Run this again after each build: it replaces the page, and keeps game.json and logs/.
    """
    try:
        files = read_build(build, leaving_out=folder)
        changed = make_relative(files)
        is_new = not (folder / "game.json").exists()
        fields = _first_fields(folder, files) if is_new else _kept_fields(folder, files)
        asked = ({"name": name} if name else {}) | ({"screen": _sides(screen)} if screen else {})
        text = _written(fields | asked)
        manifest = _checked(text)
        _replace_page(folder, files)
        if is_new or asked:
            (folder / "game.json").write_bytes(text)
    except OSError as error:
        raise click.ClickException(f"{error.filename or folder}: {error.strerror}.") from error

    size = f"{len(files):,} file{'s' * (len(files) > 1)}, {sum(map(len, files.values())) / 1000:,.0f} kB"
    click.echo(f"{'Made' if is_new else 'Updated'} {manifest.name} in {folder}: {size}.")
    if not is_new:
        stem, version = manifest.name.split("/")
        click.echo(_NEW_RULES.format(name=manifest.name, next_name=f"{stem}/{int(version) + 1}"))
    if changed:
        click.echo(f"Addresses that began with / are now relative, in {', '.join(changed)}.")
    for place, warning in (*other_hosts(files), *missing_files(files)):
        click.echo(f"{folder / 'page' / place}: warning: {warning}")
    click.echo(where_calls_go(files))
    click.echo(_NEXT_STEPS.format(folder=shlex.quote(str(folder))))


def _first_fields(folder: Path, files: Files) -> dict[str, object]:
    if (folder / "page").exists():
        raise click.ClickException(f"{folder / 'page'} is there already, so nothing was written.")
    plain = folder.resolve().name
    name = f"{'-'.join(plain.lower().split())}/1"
    title = _title_of(files["index.html"]) or plain[:1].upper() + plain[1:]
    page = {"replay": "page", "recorder": NEWEST_RECORDER, "screen": Manifest(name).screen, "work": _WORK}
    return {"name": name, "title": title, **page}


def _title_of(page: bytes) -> str | None:
    found = re.search(r"<title>([^<]{1,200})<", page.decode(errors="ignore"), re.IGNORECASE)
    title = " ".join(html.unescape(found[1]).split())[:80] if found else ""
    return None if forbidden_character(title) else title


def _kept_fields(folder: Path, files: Files) -> dict[str, object]:
    data = (folder / "game.json").read_bytes()
    if _checked(data).replay != "page":
        raise click.ClickException(f"{folder} holds a game with rules of its own, so nothing was written.")
    if (folder / "page" / "index.html").exists() and (
        lost := missing_calls(files) - missing_calls(read_build(folder / "page"))
    ):
        raise click.ClickException(
            f"{folder / 'page'} has `{CALLS[min(lost)]}` and this build has not, so nothing was written. "
            "Put the call in your game's source, and build again."
        )
    return dict(json.loads(data))


def _sides(screen: str) -> list[int]:
    if not (found := re.fullmatch(r"([0-9]{1,9}) *[xX\u00d7,] *([0-9]{1,9})", screen.strip())):
        raise click.BadParameter("It must be a width and a height, like 420x700.", param_hint="--screen")
    return [int(side) for side in found.groups()]


def _written(fields: dict[str, object]) -> bytes:
    lines = (f"  {json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}" for key, value in fields.items())
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def _checked(text: bytes) -> Manifest:
    try:
        manifest = read_manifest(text)
    except BadManifest as error:
        raise click.ClickException(f"game.json: {error}") from error
    if any(manifest.name == other.name for other in BUILT_IN):
        raise click.ClickException(f"The verifier has a game {manifest.name} of its own. Give a `--name`.")
    return manifest


def _replace_page(folder: Path, files: Files) -> None:
    """The old page stays until the new one is written whole."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".adopt-", dir=folder) as scratch:
        for name, data in files.items():
            (path := Path(scratch, "new", name)).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        if (folder / "page").exists():
            (folder / "page").rename(Path(scratch, "old"))
        Path(scratch, "new").rename(folder / "page")
