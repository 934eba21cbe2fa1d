"""Backup files. One is a ledger's database, with a table beside the others for the data folder's keys."""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from verifier.files import flush, scratch_folder
from verifier.ledger.contract import LedgerUnfit
from verifier.ledger.sqlite import schema
from verifier.ledger.sqlite.folder import DATABASE_NAME
from verifier.ledger.sqlite.mark import MarkFile
from verifier.ledger.sqlite.store import Store
from verifier.protocol.clock import Clock
from verifier.system import hand_to_folders_owner


def back_up(folder: Path, file: Path, keys_name: str) -> bool:
    """Copy one moment of a ledger, which may be in use, and tell whether it had keys."""
    keys = folder / keys_name
    with closing(open_to_read(folder / DATABASE_NAME)) as ledger, new_file(file) as draft:
        # One read, unlike SQLite's `.backup`, which starts again whenever the ledger is written to.
        ledger.execute("VACUUM INTO ?", (str(draft),))
        if has_keys := keys.exists():
            with closing(sqlite3.connect(draft)) as copy, copy:
                copy.execute("CREATE TABLE IF NOT EXISTS backup_keys (file BLOB NOT NULL)")
                copy.execute("INSERT INTO backup_keys VALUES (?)", (keys.read_bytes(),))
    return has_keys


def restore(file: Path, folder: Path, keys_name: str, clock: Clock) -> Path | None:
    """Put a backup in a data folder, as a loss. Give the folder to which what was there has moved."""
    with closing(open_to_read(file, check=True)) as backup:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with scratch_folder(folder) as drafts:
            restored = _unpack(backup, drafts, keys_name)
            with closing(MarkFile(folder)) as mark, mark.turn():
                # First, so that a restore which is cut short is a loss too.
                mark.erase()
                aside = _replace(folder, restored)
                flush(folder)
    declare_loss(folder, clock)
    return aside


def declare_loss(folder: Path, clock: Clock) -> None:
    open_to_read(folder / DATABASE_NAME).close()
    with closing(MarkFile(folder)) as mark, mark.turn():
        mark.erase()
    with closing(Store(folder, clock)) as store, store.transaction():
        pass
    hand_to_folders_owner(folder)


def open_to_read(path: Path, *, check: bool = False) -> sqlite3.Connection:
    """Open a ledger or a backup, or raise `LedgerUnfit`. With `check`, read all of it for damage."""
    if not path.is_file():
        raise LedgerUnfit(f"There is no file {path}.")
    database = sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True, isolation_level=None)
    try:
        if not schema.read_format(database, path):
            raise LedgerUnfit(f"{path} is empty.")
        if check and database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise LedgerUnfit(f"{path} is damaged.")
    except sqlite3.DatabaseError as error:
        database.close()
        raise LedgerUnfit(f"{path} cannot be read as a ledger ({error}).{_advice(path)}") from None
    except LedgerUnfit:
        database.close()
        raise
    return database


@contextmanager
def new_file(path: Path) -> Iterator[Path]:
    """Give an empty file that its owner alone can read, and give it its name once it is whole and on disk."""
    if os.path.lexists(path):
        raise LedgerUnfit(f"{path} exists, and a backup replaces nothing. Give the name of a new file.")
    if not path.parent.is_dir():
        raise LedgerUnfit(f"There is no folder {path.parent}.")
    with scratch_folder(path.parent) as drafts:
        draft = drafts / "draft"
        draft.touch(0o600)
        yield draft
        flush(draft)
        draft.rename(path)
    flush(path.parent)


def _advice(path: Path) -> str:
    with path.open("rb") as file:
        is_packed = file.read(4).startswith((b"\x1f\x8b", b"PK", b"\x28\xb5\x2f\xfd", b"\xfd7z", b"BZh"))
    return " It is compressed: unpack it first." if is_packed else ""


def _unpack(backup: sqlite3.Connection, folder: Path, keys_name: str) -> list[Path]:
    files = [folder / DATABASE_NAME]
    backup.execute("VACUUM INTO ?", (str(files[0]),))
    with closing(sqlite3.connect(files[0], isolation_level=None)) as database:
        if database.execute("SELECT 1 FROM sqlite_master WHERE name = 'backup_keys'").fetchone():
            files.append(folder / keys_name)
            files[1].touch(0o600)
            files[1].write_bytes(database.execute("SELECT file FROM backup_keys").fetchone()[0])
            database.executescript("PRAGMA secure_delete = ON; DROP TABLE backup_keys;")
    for file in files:
        flush(file)
    return files


def _replace(folder: Path, drafts: list[Path]) -> Path | None:
    """Each file is replaced in one step, so a kill never leaves the folder to make a new key or ledger."""
    logs = [folder / f"{DATABASE_NAME}{ending}" for ending in ("-wal", "-shm")]
    present = [file for file in (*logs, *(folder / draft.name for draft in drafts)) if file.exists()]
    aside = Path(tempfile.mkdtemp(dir=folder, prefix="before-restore-")) if present else None
    if aside:
        for file in present:
            try:
                os.link(file, aside / file.name)
            except OSError:  # a file system with no hard links
                shutil.copy2(file, aside)
        flush(*aside.iterdir(), aside, folder)
    database, *keys = drafts
    for draft in keys:
        draft.replace(folder / draft.name)
    for log in logs:
        log.unlink(missing_ok=True)
    database.replace(folder / database.name)
    return aside
