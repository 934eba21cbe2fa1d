"""A disk that rounds have filled is given back once they expire, and no failure on the way is silent."""

import gzip
import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from sqlalchemy import func, select

from leaderboard.app import open_database
from leaderboard.runtime.settings import Settings
from leaderboard.solo import rounds
from leaderboard.solo.host import SEALER
from leaderboard.storage import DiskFull
from leaderboard.storage.sqlite import FILE_NAME
from tests.leaderboard.full_disk import full_disk
from tests.leaderboard.rounds import ROUND_MS, start
from tests.support.processes import ROOT, environment

RELEASED = ROOT / "tests/stored/localhost-site.sqlite3.gz"
MIB = 1 << 20
# Each takes a folder and a command. The mount is that command's alone, and ends with it.
SMALL_DISK = ("unshare", "-rm", "sh", "-ec", 'mount -t tmpfs -o size=32m tmpfs "$0"; exec "$@"')
SMALL_FILES = ("sh", "-ec", f'exec prlimit --fsize={16 * MIB} "$@"')


@pytest.mark.slow
@pytest.mark.parametrize(
    ("limited", "stored"),
    [(SMALL_DISK, ()), (SMALL_DISK, (RELEASED,)), (SMALL_FILES, ())],
    ids=["new", "released", "a limit on size"],
)
def test_a_full_disk_whose_rounds_expire_recovers_and_is_given_back(tmp_path, limited, stored):
    (tmp_path / "disk").mkdir()
    script = (sys.executable, "-m", "tests.leaderboard.storage.small_disk", tmp_path, *stored)
    command = [*limited, tmp_path / "disk", *script]
    done = subprocess.run(command, cwd=ROOT, env=environment(), capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    first, second = json.loads(done.stdout)
    for time in (first, second):
        assert ("disk is full" in time["refusal"], time["verdict"]) == (True, "accept")
        assert time["full"] > 12 * MIB and time["after"] < 3 * MIB and time["free"] > 12 * MIB, time


def test_a_released_database_can_shrink_after_its_first_start(tmp_path):
    def auto_vacuum():
        with closing(sqlite3.connect(tmp_path / FILE_NAME)) as db:
            return db.execute("PRAGMA auto_vacuum").fetchone()[0]

    (tmp_path / FILE_NAME).write_bytes(gzip.decompress(RELEASED.read_bytes()))
    assert auto_vacuum() == 0
    with open_database(Settings(data=tmp_path)):
        assert auto_vacuum() == 2


async def test_a_clean_up_takes_every_expired_report_in_steps_and_no_other(site, monkeypatch):
    for module in ("database", "sqlite"):
        monkeypatch.setattr(f"leaderboard.storage.{module}.CLEAN_UP_ROWS", 2)

    async def play():
        issued = await start(site, "amber")
        site.clock.advance(ROUND_MS)
        for count in (1, 2, 3):
            await site.post("/api/noku/reports", ticket=issued["ticket"], moves=[[0, 1]] * count)

    for _ in range(3):
        await play()
    site.clock.advance(3_600_000)
    await play()
    await site.app[SEALER].forget_those_expired()
    counts = [select(func.count()).select_from(table) for table in (rounds.ROUNDS, rounds.REPORTS)]
    assert await site.database.read(lambda db: [db.scalar(count) for count in counts]) == [1, 3]


@pytest.mark.databases("sqlite")
async def test_a_clean_up_or_any_other_write_that_fails_is_logged_once(site, caplog):
    issued = await start(site, "amber")
    with full_disk(site):
        site.clock.advance(3_600_000)
        for _ in range(2):
            with pytest.raises(DiskFull):
                await site.app[SEALER].forget_those_expired()
            with pytest.raises(DiskFull):
                await site.database.write(rounds.move_start, rounds.key_of(issued["ticket"]), 0)
    for write in ("forget_expired", "move_start"):
        assert caplog.text.count(f"The write {write} failed: The disk is full") == 1
