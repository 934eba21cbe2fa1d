import asyncio
import json

import aiohttp
import pytest

from benchmarks.rig.beads_player import play_match
from leaderboard.accepts.feed import FEED
from leaderboard.storage import backups
from leaderboard.storage.sqlite import FILE_NAME
from tests.leaderboard.process import served
from tests.leaderboard.rounds import ROOM, addresses, posted, standings
from tests.leaderboard.site import leaderboard


async def test_a_backup_under_load_is_one_moment_and_the_feed_brings_the_rest(site, tmp_path):
    names = ["first"]
    await posted(site, "first", moves=[])
    backing_up = asyncio.create_task(asyncio.to_thread(site.command, "backup", tmp_path / "backup"))
    while not backing_up.done() or len(names) < 3:
        names.append(f"player {len(names)}")
        await posted(site, names[-1], moves=[])
    await backing_up
    site.review("hide", *addresses("first"))

    assert "is serving" in site.command("restore", tmp_path / "backup", "--replace", exit_code=1)
    await site.stop()
    assert "--replace" in site.command("restore", tmp_path / "backup", exit_code=1)
    site.command("restore", tmp_path / "backup", "--replace")
    await site.start()
    await site.app[FEED].read_to_the_end()
    board = await site.get(f"/api/noku/boards/{ROOM}")
    assert (board["total"], await standings(site)) == (len(names), addresses(*names)[:20])
    if not site.database.shared:
        assert len(list(site.settings.data.glob(f"replaced-*/{FILE_NAME}"))) == 1


@pytest.mark.databases("postgres")
async def test_a_site_goes_from_postgres_to_a_folder_and_back(site, tmp_path):
    await posted(site, "amber", moves=[])
    site.command("backup", tmp_path / "backup")
    leaderboard("restore", tmp_path / "backup", "--data", tmp_path / "folder")
    await site.stop()
    copying = ("copy", "--data", tmp_path / "folder", "--to", site.settings.database)
    assert "holds a site already" in leaderboard(*copying, exit_code=1)
    leaderboard(*copying, "--replace")
    await site.start()
    await posted(site, "slate", moves=[])
    assert await standings(site) == addresses("amber", "slate")


@pytest.mark.slow
async def test_a_site_with_its_own_verifier_comes_back_with_its_key_and_goes_on(tmp_path):
    async def play_and_count_players(process, name):
        async with aiohttp.ClientSession() as http, asyncio.timeout(120):
            assert (await play_match(http, [process.url], name, 0.01)).state["status"] == "verified"
            return (await (await http.get(f"{process.url}/api/beads/ladder")).json())["total"]

    old, new = tmp_path / "boards", tmp_path / "on another machine"
    with served(tmp_path) as process:
        await play_and_count_players(process, "first")
        assert "keep it secret" in leaderboard("backup", tmp_path / "backup", "--data", old)
        await play_and_count_players(process, "after the backup")
    assert (tmp_path / "backup").stat().st_mode & 0o077 == 0

    leaderboard("restore", tmp_path / "backup", "--data", new)
    assert (new / "verifier/keys.json").read_text() == (old / "verifier/keys.json").read_text()
    with served(tmp_path, LEADERBOARD_DATA=new) as process:
        assert await play_and_count_players(process, "after the restore") == 4

    leaderboard("restore", tmp_path / "backup", "--data", old, "--replace", "--keep-ledger")
    with served(tmp_path) as process:
        assert await play_and_count_players(process, "with the ledger kept") == 6


@pytest.mark.databases("sqlite")
@pytest.mark.usefixtures("database")
@pytest.mark.parametrize(
    ("file", "text", "says"),
    [
        (FILE_NAME, "cut short", "is damaged"),
        (backups.LIST_NAME, "[" * 5000, "is not a folder that"),
        (backups.LIST_NAME, json.dumps({"format": 1, "sha256": {}}), "is damaged"),
        (backups.LIST_NAME, json.dumps({"format": 2}), "newer release"),
    ],
    ids=["cut", "nested", "empty", "newer"],
)
def test_a_damaged_backup_is_refused_before_anything_is_touched(tmp_path, file, text, says):
    leaderboard("backup", tmp_path / "backup", "--data", tmp_path / "boards")
    assert "never overwritten" in leaderboard(
        "backup", tmp_path / "backup", "--data", tmp_path / "boards", exit_code=1
    )
    (tmp_path / "backup" / file).write_text(text)
    assert says in leaderboard("restore", tmp_path / "backup", "--data", tmp_path / "new", exit_code=1)
    assert not (tmp_path / "new").exists()
