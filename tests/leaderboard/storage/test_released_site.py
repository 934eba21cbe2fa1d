"""A site that the release itself wrote answers as it did: upgraded, copied to PostgreSQL, and restored."""

import fcntl
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from leaderboard.accepts.entries import BECAUSE_HIDDEN
from leaderboard.accepts.tallies import count_all
from leaderboard.storage.sqlite import FILE_NAME, LOCK_NAME
from tests.leaderboard.audit.steps import audit
from tests.leaderboard.built_in import TALLIES
from tests.leaderboard.rounds import ROOM, addresses, posted, standings
from tests.leaderboard.site import Site, leaderboard
from tests.leaderboard.storage.answers import answer, reviews
from tests.support.release import release_tree

pytestmark = pytest.mark.slow

ADDED_FIELDS = ("draws", "hidden", "rated", "rebuilding", "reviewed", "reviewed_total")


def on_the_release(*arguments):
    tree = release_tree()
    environment = os.environ | {"PYTHONPATH": str(tree)}
    return subprocess.run(
        [sys.executable, *arguments], cwd=tree, env=environment, capture_output=True, text=True
    )


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    played = on_the_release(Path(__file__).with_name("released_site.py"), folder)
    assert played.returncode == 0, played.stderr
    return folder


@pytest.fixture
def data(written, tmp_path, clock):
    shutil.copytree(written, tmp_path, dirs_exist_ok=True)
    clock.now_ms = json.loads((written / "answers.json").read_text())[2]
    return tmp_path / "boards"


def as_released(value):
    if isinstance(value, str):
        return value.removesuffix(BECAUSE_HIDDEN)
    if isinstance(value, dict):
        return {name: as_released(each) for name, each in value.items() if name not in ADDED_FIELDS}
    return [as_released(each) for each in value] if isinstance(value, list) else value


async def check_answers(site):
    answers, printed, _ = json.loads((site.folder / "answers.json").read_text())
    assert len(answers["/api/beads/ladder"][3][0]["rows"]) == 4
    for path, expected in answers.items():
        with_code = f"{path}?room={ROOM}" if "/entries/" in path else path
        assert as_released(await answer(site, with_code)) == expected, path
    assert reviews(site) == printed


async def test_every_public_route_answers_as_before_and_play_goes_on(data, clock, database_url):
    if database_url:
        assert "19  entries" in leaderboard("copy", "--data", data, "--to", database_url)
    async with Site(data.parent, clock, database=database_url) as site:
        await check_answers(site)
        await count_all(site.database, TALLIES)
        assert "Accepts: 19." in await audit(site.url)
        assert "Matches rated: 4" in site.command("rebuild-ladder")
        await check_answers(site)

        assert (await posted(site, "another copier", every_steps=6))["entry"]["copy"]
        await posted(site, "newcomer", moves=[])
        site.review("restore", *addresses("cheat"))
        assert (await standings(site))[-3:] == addresses("dee", "cy", "newcomer")
        assert (await site.get(f"/api/noku/boards/{ROOM}"))["total"] == 6
        assert (await site.get("/api/beads/ladder"))["total"] == 5


async def test_a_backup_of_a_released_folder_leaves_it_as_it_is_and_restores_anywhere(
    data, clock, database_url
):
    before = (data / FILE_NAME).read_bytes()
    leaderboard("backup", data.parent / "backup", "--data", data)
    assert (data / FILE_NAME).read_bytes() == before
    shutil.rmtree(data)
    leaderboard("restore", data.parent / "backup", "--data", data, LEADERBOARD_DATABASE=database_url)
    async with Site(data.parent, clock, database=database_url) as site:
        await check_answers(site)


def test_a_folder_is_upgraded_only_under_its_lock_and_then_the_release_refuses_it(data, postgres):
    before = (data / FILE_NAME).read_bytes()
    with (data / LOCK_NAME).open("w") as held_by_the_release:
        fcntl.flock(held_by_the_release, fcntl.LOCK_EX)
        for command in (["serve"], ["review", "list"], ["rebuild-ladder"], ["copy", "--to", postgres.url()]):
            assert "Another leaderboard is serving" in leaderboard(*command, "--data", data, exit_code=1)
    assert (data / FILE_NAME).read_bytes() == before

    leaderboard("review", "list", "--data", data)
    assert "newer release" in on_the_release("-m", "leaderboard", "review", "list", "--data", data).stderr
