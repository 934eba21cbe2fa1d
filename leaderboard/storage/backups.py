"""A backup is a folder: the database as a SQLite file, any other files, and a list of their hashes."""

import hashlib
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from leaderboard.storage.database import Database
from leaderboard.storage.errors import UnusableDatabase
from leaderboard.storage.schema import Schema
from leaderboard.storage.sqlite import FILE_NAME, LOCK_NAME, SqliteDatabase
from leaderboard.storage.transfer import transfer
from verifier.files import flush, scratch_folder

FORMAT = 1
LIST_NAME = "backup.json"


class _Format(msgspec.Struct):
    format: int


class _List(_Format):
    sha256: dict[str, str]


@contextmanager
def making(backup: Path, database: Database, schema: Schema) -> Iterator[Path]:
    """Gives a folder with a snapshot in it, to add files to. It gets its name only once it is whole."""
    if backup.exists() and not (backup.is_dir() and not any(backup.iterdir())):
        raise UnusableDatabase(f"{backup} exists, and is never overwritten. Name a new folder.")
    backup = backup.resolve()
    backup.parent.mkdir(parents=True, exist_ok=True)
    with scratch_folder(backup.parent) as folder:
        if isinstance(database, SqliteDatabase):
            database.snapshot(folder)
        else:
            with SqliteDatabase(folder) as snapshot:
                transfer(database, snapshot, schema)
            (folder / LOCK_NAME).unlink()
        yield folder
        hashes = {file.name: _hash(file) for file in sorted(folder.iterdir())}
        (folder / LIST_NAME).write_bytes(msgspec.json.format(msgspec.json.encode(_List(FORMAT, hashes))))
        flush(*folder.iterdir(), folder)
        folder.rename(backup)
        flush(backup.parent)


def check(backup: Path) -> set[str]:
    """Give the names of a backup's files, or raise unless each is as it was written."""
    try:
        text = (backup / LIST_NAME).read_bytes()
        if (written := msgspec.json.decode(text, type=_Format).format) != FORMAT:
            raise UnusableDatabase(f"{backup} has format {written}, of a newer release. Upgrade.")
        hashes = msgspec.json.decode(text, type=_List).sha256
    except (OSError, msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise UnusableDatabase(
            f"{backup} is not a folder that `leaderboard backup` made. Cannot read {LIST_NAME}: {error}"
        ) from None
    present = {file.name: file for file in backup.iterdir() if file.is_file()}
    for name in {FILE_NAME, *hashes}:
        if name not in present or _hash(present[name]) != hashes.get(name):
            raise UnusableDatabase(f"{backup} is damaged: {name!r} is missing or has changed.")
    return set(hashes)


@contextmanager
def unpacked(backup: Path, schema: Schema, within: Path | None = None) -> Iterator[SqliteDatabase]:
    """A throwaway copy of a backup's database, brought up to date."""
    with scratch_folder(within or Path(tempfile.gettempdir())) as folder:
        shutil.copyfile(backup / FILE_NAME, folder / FILE_NAME)
        with SqliteDatabase(folder) as database:
            database.migrate(schema)
            (folder / LOCK_NAME).unlink(missing_ok=True)
            yield database


def _hash(file: Path) -> str:
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()
