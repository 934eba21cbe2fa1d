"""A file that shows when a data folder is a copy, or has been copied to PostgreSQL.

The other of the two may have signed leaves that this one lacks. The file's name has the size of the log,
and it holds its own identity. So copying old files over the folder leaves a larger size in place, and any
other way of copying makes a file with another identity. Renaming the folder does neither.
"""

import re
from contextlib import suppress
from pathlib import Path

from leaderboard.storage import Database
from leaderboard.storage.sqlite import SqliteDatabase
from verifier.files import flush, identity

_NAME = re.compile(r"log\.at-([0-9]+)")
_FORMAT = 1


class Witness:
    """On PostgreSQL, which has no folder, it has no doubt and writes nothing."""

    def __init__(self, database: Database) -> None:
        self._folder = database.folder if isinstance(database, SqliteDatabase) else None

    def doubts(self, size: int) -> bool:
        """Whether the log may have gone further elsewhere than the database's, of this size."""
        return any(at > size or not _is_original(file) for file, at in self._files())

    def advance(self, size: int) -> None:
        """Call this after the commit, once no doubt is left. A name that lags raises no false alarm."""
        if self._folder is None:
            return
        file, draft = self._folder / f"log.at-{size}", self._folder / "log.at-draft"
        with suppress(OSError):  # as on a full disk
            found = [each for each, _ in self._files()]
            if len(found) == 1 and _is_original(found[0]):
                found[0].rename(file)
                return
            self.forget()
            draft.touch()
            draft.write_bytes(_text_of(draft))
            flush(draft)
            draft.replace(file)

    def hand_over(self) -> None:
        """The log goes on elsewhere from now."""
        if self._folder:
            (file := self._folder / "log.at-0").write_text(f"{_FORMAT} copied")
            flush(file, self._folder)

    def forget(self) -> None:
        for file, _ in self._files():
            file.unlink()

    def _files(self) -> list[tuple[Path, int]]:
        files = self._folder.glob("log.at-*") if self._folder else ()
        return [(file, int(name[1])) for file in files if (name := _NAME.fullmatch(file.name))]


def _text_of(file: Path) -> bytes:
    return f"{_FORMAT} {identity(file)}".encode()


def _is_original(file: Path) -> bool:
    try:
        return file.read_bytes() == _text_of(file)
    except OSError:
        return False
