"""Sites whose verifier has no audience of its own."""

import asyncio
import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leaderboard.accepts import audiences
from leaderboard.accepts.feed import FEED
from leaderboard.storage.sqlite import FILE_NAME
from tests.leaderboard.audit.steps import audit
from tests.leaderboard.log.test_page import GOOD, check
from tests.leaderboard.rounds import ROOM, addresses, finished, posted, signed_card, standings
from tests.leaderboard.site import Site, leaderboard
from tests.leaderboard.test_players import signed_deletion
from tests.support.processes import ROOT
from tests.support.service import AUDIENCE
from tests.verifier.test_audit import audit as audit_records
from verifier.client import is_audience

PLAY = audiences.read_public_url("https://play.example/")


class DefaultSite(Site):
    async def start_verifier(self):
        await super().start_verifier(audience="localhost")


async def name_of(site):
    return (await site.get("/api/site"))["audience"]


def put_the_released_site(folder):
    """Release a8d5dea wrote it, for localhost: one round and a card, of the player "before"."""
    (folder / "boards").mkdir(parents=True)
    stored = (ROOT / "tests/stored/localhost-site.sqlite3.gz").read_bytes()
    (folder / "boards" / FILE_NAME).write_bytes(gzip.decompress(stored))


async def test_what_is_signed_for_one_site_does_not_work_on_another(tmp_path, clock, database_url):
    async with (
        DefaultSite(tmp_path / "one", clock, database=database_url) as one,
        DefaultSite(tmp_path / "other", clock) as other,
    ):
        name = await name_of(one)
        card, deletion = await signed_card(one, "amber", "Amber"), await signed_deletion(one, ahead_ms=1)
        for path, body in (("/api/cards", card), ("/api/cards/deletions", deletion)):
            await other.post(path, status=403, **body)
            await one.post(path, **body)
        assert f"to {name}." in (await one.post("/api/challenges", wallet=card["wallet"]))["message"]
        await other.post("/api/noku/scores", **await finished(one, "amber"))
        assert await standings(other) == []
        await one.restart()
        assert await name_of(one) == name


async def test_a_released_site_moves_over_with_its_rounds_under_way(tmp_path, clock, monkeypatch):
    put_the_released_site(tmp_path)
    clock.advance(600_000)
    monkeypatch.setattr(audiences, "choose", lambda *_: None)  # It names no site, as the release did not.
    async with DefaultSite(tmp_path, clock) as site:
        under_way = [await finished(site, "for localhost", every_steps=8)]
        monkeypatch.undo()
        await site.restart()
        random_name = await name_of(site)
        under_way.append(await finished(site, "for the random name", every_steps=9))
        await site.restart(public_url=PLAY)
        await posted(site, "for the address", every_steps=10)
        for round in under_way:
            assert (await site.post("/api/noku/scores", **round))["verdict"] == "accept"
            await site.app[FEED].read_to_the_end()

        players = addresses("before", "for localhost", "for the random name", "for the address")
        assert set(await standings(site)) == set(players)
        assert "Accepts: 4." in await audit(site.url)
        download = await site.http.get(f"/api/noku/boards/{ROOM}/records.jsonl")
        records = (await download.text()).splitlines()
    checked = await asyncio.to_thread(audit_records, records)
    assert checked.exit_code == 0
    assert all(name in checked.stdout for name in ("localhost", random_name, "play.example"))
    names = ("--audience", "play.example", "--audience", "localhost")
    assert "Bad: 1." in (await asyncio.to_thread(audit_records, records, *names)).stdout


@pytest.mark.slow
async def test_a_score_checks_out_in_the_browser_under_the_old_name_and_the_new(tmp_path, clock, browser):
    put_the_released_site(tmp_path)
    clock.advance(600_000)
    async with DefaultSite(tmp_path, clock, public_url=PLAY) as site:
        await posted(site, "after", moves=[])
        rows = (await site.get(f"/api/noku/boards/{ROOM}"))["rows"]
        for row, name in zip(rows, ("localhost", "play.example"), strict=True):
            page = await browser.open(f"{site.url}/noku#/replay/{row['ticket_id']}/{ROOM}")
            await check(page, GOOD, "passed", "passed", "passed", "a note")
            assert f"for {name}." in await page.get_by_role("dialog").inner_text()


async def test_a_backup_from_before_the_move_gives_the_same_name(tmp_path, clock):
    names = set()
    for folder in (tmp_path / "upgraded", tmp_path / "restored"):
        put_the_released_site(folder)
        async with DefaultSite(folder, clock) as site:
            names.add(await name_of(site))
    assert len(names) == 1


@pytest.mark.databases("postgres")
async def test_a_process_counts_a_name_that_another_took_after_it_started(tmp_path, clock, database_url):
    async with DefaultSite(tmp_path, clock, database=database_url) as old:
        await posted(old, "amber")
        new = await old.twin()
        await new.restart(public_url=PLAY)
        round = await finished(new, "slate", moves=[])
        await new.stop()
        await old.verifier.post("/v1/verify", round)
        await old.app[FEED].read_to_the_end()
        assert await standings(old) == addresses("amber", "slate")


async def test_a_verifier_with_an_audience_keeps_it(tmp_path, clock):
    async with Site(tmp_path, clock, public_url=audiences.read_public_url("other.example")) as site:
        assert await name_of(site) == AUDIENCE
        refused = await site.verifier.send("GET", "/v1/games", headers={"Default-Audience": "{score} x"})
        assert (refused.status, "Default-Audience" in refused.json["detail"]) == (400, True)


@pytest.mark.databases("sqlite")
@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("HTTPS://Play.Example:443/?from=mail", "play.example"),
        ("play.example:8443/arcade/", "play.example:8443/arcade"),
        ("https://spél.example", "xn--spl-cma.example"),
        ("http://localhost:8000", "localhost:8000/{random}"),
        ("http://192.168.1.5", "192.168.1.5/{random}"),
        ("http://[::1]:8000", "[::1]:8000/{random}"),
        ("http://laptop.local", "laptop.local/{random}"),
    ],
)
def test_the_name_comes_from_the_address_and_a_local_one_is_made_unique(database, typed, name):
    random_name = audiences.choose(database, None)
    assert audiences.choose(database, audiences.read_public_url(typed)) == name.format(random=random_name)


@pytest.mark.parametrize(
    "typed", ["ftp://a.example", "https://", "https://me:secret@a.example", "a b", "a/%"]
)
def test_what_is_no_address_is_refused(typed):
    output = leaderboard("serve", "--public-url", typed, exit_code=2)
    assert "https://play.example" in output and "secret" not in output


@given(st.lists(st.sampled_from(["https://", "a", ".", ":", "/", "[", "]", "@", "9", "é", " ", "%", "\n"])))
def test_any_text_is_refused_or_gives_a_name_that_the_verifier_takes(parts):
    try:
        url = audiences.read_public_url("".join(parts))
    except ValueError:
        return
    assert is_audience(audiences._address(url))
