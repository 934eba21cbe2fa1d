"""An empty file that shows when the data folder is a copy, which nothing inside a copied file can.

Its name says how far the ledger has got, and the database records its inode and time of birth. Copying old
files over the folder leaves the later name in place. Any other way of copying makes a new file. Renaming
the folder, or changing its owner or mode, does neither.
"""

import os
import re
from contextlib import suppress
from pathlib import Path

from verifier import files

_NAME = re.compile(r"ledger\.at-([0-9a-f]{12})-([0-9]+)")


class Witness:
    """Use it within a turn."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def shows_a_copy(self, identity: str, era: str, writes: int) -> bool:
        """Compare with what the database says. It has no `identity` if an earlier release wrote it."""
        names = self._names()
        if any(name[1] != era or int(name[2]) > writes for name in names):
            return True
        return bool(identity) and [files.identity(self._folder / name[0]) for name in names] != [identity]

    def replace(self, era: str, writes: int) -> str:
        """Make a new witness, on disk, and give its identity."""
        for name in self._names():
            (self._folder / name[0]).unlink()
        file = Path(self._path(era, writes))
        file.touch(0o600)
        files.flush(self._folder)
        return files.identity(file)

    def advance(self, era: str, writes_before: int, writes: int) -> None:
        """Call this after the commit. A name that lags raises no false alarm, so it needs no sync."""
        with suppress(FileNotFoundError):
            os.rename(self._path(era, writes_before), self._path(era, writes))  # noqa: PTH104  # a Path is slower
            return
        for name in self._names():  # a worker was killed before it got here
            (self._folder / name[0]).rename(self._path(era, writes))

    def _path(self, era: str, writes: int) -> str:
        return f"{self._folder}/ledger.at-{era}-{writes}"

    def _names(self) -> list[re.Match[str]]:
        return [name for file in self._folder.iterdir() if (name := _NAME.fullmatch(file.name))]
