"""`leaderboard sdk`."""

import gzip
import io
import tarfile
from collections.abc import Iterator
from pathlib import Path

import click

from leaderboard.web.pages import ROOT, RULES_JS, STATIC

FILE_NAME = "replay-verifier-sdk.tgz"
_PARTS = (
    (STATIC, "**/*.d.ts", "dist/static"),
    (RULES_JS, "**/*.d.ts", "dist/rules"),
    (ROOT / "npm/page", "*", "dist/static/sdk"),
    (ROOT / "npm/vite", "*", "dist/vite"),
)


@click.command()
@click.argument(
    "folder", metavar="DIR", type=click.Path(exists=True, file_okay=False, path_type=Path), default="."
)
def sdk(folder: Path) -> None:
    """Write the SDK's npm package, with its types and its Vite plugin, into a project's folder."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, path in _files():
            entry, content = tarfile.TarInfo(f"package/{name}"), path.read_bytes()
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    try:
        # With no date in it, the same package keeps the checksum that a lock file has for it.
        (folder / FILE_NAME).write_bytes(gzip.compress(packed.getvalue(), mtime=0))
    except OSError as error:
        raise click.ClickException(f"{folder / FILE_NAME} cannot be written: {error.strerror}.") from error
    click.echo(f"Wrote {folder / FILE_NAME}. In that folder, run: npm install ./{FILE_NAME}")


def _files() -> Iterator[tuple[str, Path]]:
    yield "package.json", ROOT / "npm/package.json"
    for source, pattern, target in _PARTS:
        for path in sorted(source.glob(pattern)):
            yield f"{target}/{path.relative_to(source).as_posix()}", path
