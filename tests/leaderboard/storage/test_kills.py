"""Backups and restores of both programs, killed with SIGKILL just before a step."""

import itertools
import os
import shutil
import signal
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from leaderboard.app import open_database
from leaderboard.log import tree
from leaderboard.runtime.settings import Settings
from leaderboard.storage import replacing
from leaderboard.storage.sqlite import FILE_NAME, LOCK_NAME
from tests.leaderboard.site import leaderboard
from tests.support.processes import ROOT, environment, wait_until
from tests.verifier.test_commands import run as verifier
from verifier.crypto.keyring import KEY_FILE, kept_keys
from verifier.files import scratch_folder
from verifier.ledger.sqlite.store import Store
from verifier.protocol.clock import system_clock

pytestmark = pytest.mark.slow

KILLED_AT_A_RENAME = """
import importlib, os, signal, sys

program, renames_left, with_janitor = sys.argv[1], int(sys.argv[2]), sys.argv[3] == "True"
main = importlib.import_module(f"{program}.cli").main

def count(event, _arguments):
    global renames_left
    if event == "os.rename" and (renames_left := renames_left - 1) == 0:
        if with_janitor:
            import psutil
            for child in psutil.Process().children():
                child.kill()
        os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(count)
main(sys.argv[4:])
"""


def killed(program, *arguments, at_rename, with_janitor=False):
    """False if the command had fewer renames, and ended well."""
    command = [sys.executable, "-c", KILLED_AT_A_RENAME, program, at_rename, with_janitor, *arguments]
    done = subprocess.run(list(map(str, command)), cwd=ROOT, env=environment(), capture_output=True)
    assert done.returncode in (0, -signal.SIGKILL), done.stderr
    return done.returncode != 0


def keys_of(folder):
    """Open a site as `serve` does, which makes whatever is missing."""
    with open_database(Settings(data=folder)) as database, database.transaction(write=False) as db:
        return tree.key(db), kept_keys(folder / "verifier")


def new_site(folder):
    with closing(Store(folder / "verifier", system_clock)) as store, store.transaction():
        pass
    return keys_of(folder)


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def test_a_killed_restore_leaves_the_old_site_or_the_new(tmp_path):
    data = tmp_path / "old"
    old, new = new_site(data), new_site(tmp_path / "new")
    leaderboard("backup", tmp_path / "backup", "--data", tmp_path / "new")
    # Before the rename that decides it, and when the old database has just been moved aside.
    for step, keys in ((1, old), (3, new)):
        restoring = ("restore", tmp_path / "backup", "--data", data, "--replace")
        assert killed("leaderboard", *restoring, at_rename=step, with_janitor=True)
        assert (data / FILE_NAME).exists() == (keys == old)
        assert keys_of(data) == keys
        assert not [name for name in names_in(data) if name.startswith((".", "restor"))]
    assert [keys_of(aside) for aside in data.glob("replaced-*")] == [old]


@pytest.mark.parametrize("renames_done", range(1, 7))
def test_any_command_finishes_a_restore_from_any_step(tmp_path, monkeypatch, renames_done):
    data = tmp_path / "old"
    old, new = new_site(data), new_site(tmp_path / "new")
    (tmp_path / "new" / LOCK_NAME).unlink()
    (data / f"{FILE_NAME}-wal").touch()
    rename, count = Path.rename, itertools.count()

    def rename_until_killed(path, target):
        return rename(path, target) if next(count) < renames_done else sys.exit()

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Path, "rename", rename_until_killed)
        replacing.replace(data, tmp_path / "new")
    leaderboard("review", "list", "--data", data)
    assert not replacing.is_pending(data)
    assert [keys_of(folder) for folder in (data, *data.glob("replaced-*"))] == [new, old]


def test_a_verifiers_restore_that_is_killed_anywhere_leaves_it_a_key_and_a_ledger(tmp_path):
    (_, old), (_, new) = new_site(tmp_path / "old"), new_site(tmp_path / "new")
    assert verifier("backup", tmp_path / "backup", "--data", tmp_path / "new/verifier").exit_code == 0
    for step in itertools.count(1):
        data = shutil.copytree(tmp_path / "old/verifier", tmp_path / f"killed at {step}")
        if not killed("verifier", "restore", tmp_path / "backup", "--data", data, at_rename=step):
            break
        assert {KEY_FILE, "ledger.sqlite3"} < set(names_in(data))
        assert kept_keys(data) in (old, new)
    assert step > 2
    assert [kept_keys(folder) for folder in (data, *data.glob("before-restore-*"))] == [new, old]


@pytest.mark.parametrize(("program", "data"), [("leaderboard", "site"), ("verifier", "site/verifier")])
def test_a_killed_backup_leaves_no_copy(tmp_path, program, data):
    new_site(tmp_path / "site")
    (backups := tmp_path / "backups").mkdir()

    def back_up(name, **when):
        return killed(program, "backup", backups / name, "--data", tmp_path / data, **when)

    assert back_up("monday", at_rename=1)
    wait_until(lambda: not names_in(backups), "the copy to go", timeout_s=20)

    assert back_up("tuesday", at_rename=1, with_janitor=True)  # as when the machine loses power
    assert names_in(backups)
    with scratch_folder(tmp_path) as elsewhere:
        under_way = elsewhere.parent.rename(backups / elsewhere.parent.name)
        assert not back_up("wednesday", at_rename=0)
        assert names_in(backups) == [under_way.name, "wednesday"]


def test_the_images_archive_clears_what_a_killed_one_left(tmp_path):
    new_site(tmp_path / "site")
    (temporary := tmp_path / "tmp").mkdir()
    archive = ["sh", ROOT / "deploy/image/archive"]
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    variables = environment(TMPDIR=temporary, PATH=path, VERIFIER_DATA=tmp_path / "site/verifier")
    with subprocess.Popen(
        [*archive, "restore", "verifier"], env=variables, stdin=subprocess.PIPE, start_new_session=True
    ) as waiting:
        wait_until(lambda: names_in(temporary), "its folder")
        os.killpg(waiting.pid, signal.SIGKILL)
    done = subprocess.run([*archive, "backup", "verifier"], env=variables, capture_output=True, check=True)
    assert (bool(done.stdout), names_in(temporary)) == (True, [])
