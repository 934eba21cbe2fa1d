"""A copy of a game whose rules run behind a module of the check's own. No verdict ever rests on one."""

import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.resources import files
from pathlib import Path

import msgspec

from verifier.engines.folders import FolderGame, load_folders

OWN = "own/"
"""Where a copy has the game's own files."""


@contextmanager
def copy_of(game: FolderGame, module: str, entry: str) -> Iterator[FolderGame]:
    """`entry` is the copy's rules.js, and imports `module`, a file of js/. Raises `CannotLoad`."""
    contents = {OWN + name: data for name, data in game.files.items()} | {
        "game.json": msgspec.json.encode(game.manifest),
        "rules.js": entry.encode(),
        module: files(__package__).joinpath("js", module).read_bytes(),
    }
    with tempfile.TemporaryDirectory(prefix="check-") as folder:
        for name, data in contents.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(data)
        with closing(load_folders(folder)[0]) as copy:
            yield copy


def own_file(game: FolderGame, path: str | None) -> str | None:
    """The game's name for a file of its copy."""
    name = (path or "").partition(OWN)[2]
    return name if name in game.files else None
