"""An audit with no `--games` takes the rules from the site, and holds them to the log."""

import random
from contextlib import suppress

import msgspec
import pytest
from aiohttp import web
from hypothesis import given
from hypothesis import strategies as st

from leaderboard.audit.rules import pinned_files
from leaderboard.audit.visitor import BadAnswer
from leaderboard.log import leaves
from leaderboard.log.rules import PART_BYTES, FilePart
from rules.identity import rules_hash
from rules.manifest import BadManifest, read_manifest
from tests.leaderboard.audit.steps import add_leaves, audit, faults
from tests.leaderboard.catalog.games import GameSite, game_site, golf_round
from tests.leaderboard.framed.coins import write_coins
from tests.leaderboard.live.folders import FolderMatch, folder_site

pytestmark = pytest.mark.slow

MANIFEST = b'{"name": "odd/1"}'


def download_of(files):
    """A game's files as a site sends them, and the leaf that pins them."""
    pin = leaves.Rules(game="odd/1", rules_hash=rules_hash(read_manifest(MANIFEST), files))
    lines = [FilePart(*each) for each in {"game.json": MANIFEST, **files}.items()]
    return msgspec.json.Encoder().encode_lines(lines), pin


@pytest.fixture
async def site(tmp_path, clock):
    async with game_site(tmp_path, clock) as running:
        await golf_round(running, "ann", [5, 4])
        yield running


async def test_rules_are_pinned_once_and_a_site_that_serves_or_pins_others_fails(site, proxy):
    await site.restart()
    assert "Leaves: 4." in await audit(site.url)  # The meeting rule, two games and a round.

    other = msgspec.json.encode(FilePart("parts/start.js", b"// More"))
    proxy.replace("/log/rules/golf", lambda body: body + other)
    assert await faults(proxy.url) == ["The site's rules of golf/1 are not those that its log pins."]

    await add_leaves(site, leaves.Rules(game="golf/1", rules_hash="0" * 64))
    assert await faults(site.url) == ["Leaf 4 changes the rules of golf/1, which has entries."]


async def test_pinned_rules_reach_no_file_outside_their_folder(site, proxy, tmp_path):
    outside = tmp_path / "outside.txt"
    reaching = f"Deno.writeTextFileSync({str(outside)!r}, 'x');".encode()
    for files, said in (({str(outside): b"x"}, "not safe to write"), ({"rules.js": reaching}, "Deno")):
        body, pin = download_of(files)
        await add_leaves(site, pin)
        proxy.replace("/log/rules/odd", lambda _, body=body: web.Response(body=body))
        output = await audit(proxy.url, exit_code=2)
        assert "The site's rules of odd/1 cannot be run here." in output
        assert said in output
    assert not outside.exists()


async def test_downloads_are_bounded(site, monkeypatch):
    monkeypatch.setattr("leaderboard.audit.rules.MAX_GAME_BYTES", 100)
    monkeypatch.setattr("leaderboard.audit.rules.MAX_TOTAL_BYTES", 100)
    output = await audit(site.url, exit_code=1)
    assert output.count("is longer than 100 bytes") == output.count("MiB of rules already") == 1


async def test_a_game_that_was_taken_away_is_left_unchecked(site, proxy):
    proxy.replace("/log/rules/golf", lambda _: web.Response(status=404))
    assert "for lack of their rules: golf/1." in await audit(proxy.url, exit_code=2)


async def test_a_match_of_a_folder_is_checked_on_either_database(tmp_path, clock, database_url):
    async with folder_site(tmp_path, clock, database_url) as site:
        match = await FolderMatch.of("race", site)
        for seat, steps in ((0, 3), (1, 1), (0, 1), (1, 2)):
            await match.move(seat, steps)
        await match.verified()
        assert "signed by every player: 1." in await audit(site.url)


async def test_a_page_game_comes_whole_with_its_long_and_its_empty_files(tmp_path, clock):
    folder = write_coins(tmp_path)
    (folder / "page/noise.bin").write_bytes(random.Random(0).randbytes(2 * PART_BYTES + 1))
    (folder / "page/empty.txt").touch()
    async with GameSite(tmp_path, clock, games=folder) as site:
        assert "ran in the sandbox: coins/1." in await audit(site.url)


@given(st.integers(0, 200), st.integers(0, 8), st.binary(max_size=8))
def test_a_damaged_download_is_refused_or_gives_the_pinned_rules(at, cut, added):
    body, pin = download_of({"rules.js": b"export {};"})
    with suppress(BadAnswer, BadManifest):
        assert pinned_files(body[:at] + added + body[at + cut :], pin)["rules.js"] == b"export {};"
