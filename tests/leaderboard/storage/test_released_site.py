"""A site that a release wrote answers as it did: upgraded, copied to PostgreSQL, and restored."""

import asyncio
import fcntl
import json
import shutil

import pytest

from leaderboard.log import history, leaves, store, tree
from leaderboard.runtime.outages import Outages
from leaderboard.storage.schema import stored_versions
from leaderboard.storage.sqlite import FILE_NAME, LOCK_NAME, SqliteDatabase
from tests.leaderboard.audit.steps import audit
from tests.leaderboard.live.players import PATIENCE_S
from tests.leaderboard.log.reading import raw_leaves
from tests.leaderboard.rounds import ROOM, addresses, posted, standings
from tests.leaderboard.site import leaderboard
from tests.leaderboard.stored_site import StoredSite

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("stalls_are_no_outage")]

ACCEPTS = {"site-0.1": 21, "site-0.2": 29, "site-0.2-postgres": 29}
FOLDERS = ("site-0.1", "site-0.2")


@pytest.fixture(autouse=True)
def no_peers(monkeypatch):
    """No process runs on the machine that wrote a site, so there is no use in waiting for one."""
    monkeypatch.setattr(Outages, "_take_the_time_from_a_peer", lambda *_: asyncio.sleep(0))


def like(then, now):
    """Today's answer, but for new fields, a refusal's wording, and what an event no longer shows."""
    changed = {"detail", "room", "last_ticket_expires_at"}
    if isinstance(then, dict) and isinstance(now, dict):
        return then | {name: like(then[name], now.get(name)) for name in then.keys() - changed}
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return list(map(like, then, now))
    return now


async def check_answers(site):
    for path, then in site.facts["answers"].items():
        async with site.http.get(f"{path}?room={ROOM}" if "/entries/" in path else path) as response:
            lines = [json.loads(line) for line in (await response.read()).splitlines()]
            now = [response.status, response.content_type, response.headers.get("Content-Disposition"), lines]
        assert then[0] == 400 or like(then, now) == then, path
    listings = (("list", "--json", "--limit", "99"), ("list", "--sort", "flips"), ("history",))
    assert [site.review(*each) for each in listings] == site.facts["reviews"]


async def check_the_audit(site, accepts):
    """Release 0.1 had no log. From that of 0.2, the audit proves that the log has only grown."""
    async with asyncio.timeout(PATIENCE_S):
        for period in ("day", "week"):
            while (await site.get(f"/api/games/noku/1/boards/{period}"))["filling"]:
                await asyncio.sleep(0.05)
    of_0_2 = ("--games", site.settings.games, "--since", site.folder / "checkpoint")
    assert f"Accepts: {accepts}." in await audit(site.url, *of_0_2 if site.settings.games else ())


async def check_that_it_opens_whole_and_goes_on(site, name):
    async with site:
        await check_answers(site)
        await check_the_audit(site, ACCEPTS[name])
        site.command("rebuild-ladder")
        await check_answers(site)

        used, under_way = [
            await site.verifier.post("/v1/verify", site.facts[n]) for n in ("used", "under_way")
        ]
        assert (used["reason"], under_way["verdict"]) == ("ticket_used", "accept")
        assert (await posted(site, "another copier", every_steps=6))["entry"]["copy"]
        await posted(site, "newcomer", moves=[])
        assert addresses("cheat")[0] not in await standings(site)
        site.review("restore", *addresses("cheat"))
        assert {*addresses("cheat", "newcomer")} < {*await standings(site)}


@pytest.mark.parametrize("name", FOLDERS)
async def test_a_data_folder_opens_whole_on_both_databases(name, tmp_path, clock, database_url):
    site = StoredSite(name, tmp_path, clock, database=database_url)
    if database_url:
        copied = leaderboard("copy", "--data", site.settings.data, "--to", database_url)
        assert f"{ACCEPTS[name]}  entries" in copied
    await check_that_it_opens_whole_and_goes_on(site, name)


@pytest.mark.databases("postgres")
async def test_a_postgres_database_opens_whole(tmp_path, clock, postgres, database_url):
    site = StoredSite("site-0.2-postgres", tmp_path, clock, database=database_url)
    postgres.execute((tmp_path / "postgres.sql").read_text(), database_url)
    await check_that_it_opens_whole_and_goes_on(site, "site-0.2-postgres")


@pytest.mark.parametrize("name", ACCEPTS)
async def test_a_backup_restores_into_both_databases(name, tmp_path, clock, database_url):
    site = StoredSite(name, tmp_path, clock, database=database_url)
    data, backup = site.settings.data, tmp_path / "backup"
    flags = ["--last-checkpoint", tmp_path / "checkpoint"]
    if not backup.exists():  # Release 0.1 made none, so today's command backs up its folder.
        before, flags = (data / FILE_NAME).read_bytes(), []
        leaderboard("backup", backup, "--data", data)
        assert (data / FILE_NAME).read_bytes() == before
    if not database_url and (backup / "verifier.backup").exists():
        shutil.rmtree(data)
    leaderboard("restore", backup, "--data", data, "--replace", *flags, LEADERBOARD_DATABASE=database_url)
    async with site:
        await check_answers(site)
        await check_the_audit(site, ACCEPTS[name])


async def test_the_past_is_logged_once_and_in_order_though_the_work_is_cut_short(
    tmp_path, clock, monkeypatch
):
    site, grow_fully = StoredSite("site-0.1", tmp_path, clock), tree.grow_fully

    def fail_in_the_third_write(db):
        assert tree.checkpoint(db).size < 10, "cut short"
        grow_fully(db)

    monkeypatch.setattr(history, "ENTRIES_A_WRITE", 5)
    with monkeypatch.context() as patch, pytest.raises(AssertionError, match="cut short"):
        patch.setattr(tree, "grow_fully", fail_in_the_third_write)
        site.review("list")
    with SqliteDatabase(site.settings.data) as database, database.transaction(write=False) as db:
        assert (tree.checkpoint(db).size, db.execute(store.QUEUE.select()).all()) == (10, [])
        stored = db.exec_driver_sql("SELECT ticket_id FROM entries ORDER BY id").scalars().all()

    async with site:
        new = (await posted(site, "newcomer", moves=[]))["ticket_id"]
        *past, rule, last = map(leaves.decode, await raw_leaves(site))
    accepts, reviews = past[: len(stored)], past[len(stored) :]
    assert [leaf.ticket_id for leaf in (*accepts, last)] == [*stored, new]
    assert [leaf.action for leaf in reviews] == ["hide"] * 4 + ["restore"]
    assert reviews[0].subject in {leaf.player for leaf in accepts}
    assert rule == leaves.MeetingRule(version=2)


@pytest.mark.parametrize("name", FOLDERS)
def test_a_folder_is_upgraded_only_under_its_lock_to_what_the_release_refuses(
    name, tmp_path, clock, postgres
):
    data = StoredSite(name, tmp_path, clock).settings.data

    def version_of_entries():
        """Each release refuses a higher one than it wrote."""
        with SqliteDatabase(data) as database, database.transaction(write=False) as db:
            return stored_versions(db)["entries"]

    released, before = version_of_entries(), (data / FILE_NAME).read_bytes()
    with (data / LOCK_NAME).open("w") as held_by_the_release:
        fcntl.flock(held_by_the_release, fcntl.LOCK_EX)
        for command in (["serve"], ["review", "list"], ["rebuild-ladder"], ["copy", "--to", postgres.url()]):
            assert "Another leaderboard is serving" in leaderboard(*command, "--data", data, exit_code=1)
    assert (data / FILE_NAME).read_bytes() == before

    leaderboard("review", "list", "--data", data)
    assert version_of_entries() > released
