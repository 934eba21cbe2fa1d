"""A data folder that is copied, by any means, never goes on under the origin of the one that it came from."""

import shutil

import pytest

from leaderboard.log import leaves
from leaderboard.storage.sqlite import FILE_NAME
from tests.leaderboard.log.reading import checkpoint_of, logged, queue
from tests.leaderboard.site import leaderboard

pytestmark = pytest.mark.databases("sqlite")


def over_the_folder(copy, data):
    shutil.copytree(copy, data, dirs_exist_ok=True)


def in_its_place(copy, data):
    shutil.rmtree(data)
    copy.rename(data)


def the_database_alone(copy, data):
    shutil.copy(copy / FILE_NAME, data)


async def grown(site):
    await site.database.write(queue, 1)
    return await checkpoint_of(site)


@pytest.mark.parametrize("put_back", [over_the_folder, in_its_place, the_database_alone])
async def test_a_folder_that_is_put_back_begins_one_new_log(site, tmp_path, put_back):
    await grown(site)
    await site.stop()
    shutil.copytree(site.settings.data, tmp_path / "copy")
    await site.start()
    lost = await grown(site)
    await site.stop()
    put_back(tmp_path / "copy", site.settings.data)
    for _ in range(2):
        await site.restart()
        assert (await grown(site)).origin != lost.origin
    assert len(await logged(site, leaves.NewLog)) == 1


async def test_a_folder_that_is_renamed_goes_on(site, tmp_path):
    before = await grown(site)
    await site.stop()
    await site.restart(data=site.settings.data.rename(tmp_path / "renamed"))
    assert (await grown(site)).origin == before.origin


@pytest.mark.slow
async def test_after_a_copy_to_postgres_only_the_first_copy_goes_on(site, postgres, tmp_path):
    before, data = await grown(site), site.settings.data
    await site.stop()
    with postgres.temporary_database() as first, postgres.temporary_database() as second:
        assert "lost nothing" in leaderboard("copy", "--data", data, "--to", first)
        assert "lost nothing" in leaderboard("copy", "--data", data, "--to", first, "--replace")
        assert "a new log begins" in leaderboard("copy", "--data", data, "--to", second)
    await site.start()
    assert (await grown(site)).origin != before.origin


async def test_a_restore_does_not_take_a_copied_folders_word_for_the_last_checkpoint(site, tmp_path):
    await grown(site)
    await site.stop()
    site.command("backup", tmp_path / "backup")
    copy = shutil.copytree(site.settings.data, tmp_path / "copy")
    assert "a new log begins" in leaderboard("restore", tmp_path / "backup", "--data", copy, "--replace")
    await site.restart(data=copy)
    assert len(await logged(site, leaves.NewLog)) == 1
