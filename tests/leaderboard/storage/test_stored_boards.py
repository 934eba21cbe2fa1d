"""What a release stored opens in every later one."""

import sqlite3
from contextlib import closing
from pathlib import Path

from leaderboard.storage.sqlite import FILE_NAME
from tests.leaderboard.rounds import ROOM, addresses, posted, standings
from tests.leaderboard.site import Site

VERSION_1 = Path(__file__).parent / "boards_version_1.sql"
"""Amber, a guest with a card, then slate, and a hidden wallet. Never regenerate this file."""


async def test_version_1_opens_and_goes_on(tmp_path, clock):
    (tmp_path / "boards").mkdir()
    with closing(sqlite3.connect(tmp_path / "boards" / FILE_NAME)) as db:
        db.executescript(VERSION_1.read_text())
    clock.advance(3_600_000)

    async with Site(tmp_path, clock) as site:
        top = (await site.get(f"/api/noku/boards/{ROOM}"))["rows"][0]
        assert (top["player"]["guest"], top["player"]["card"]["tag"]) == (True, "amber")
        entry = await site.get(f"/api/noku/entries/{top['ticket_id']}?room={ROOM}")
        assert (await posted(site, "copier", moves=entry["moves"]))["entry"]["original"] == top["ticket_id"]
        await posted(site, "newcomer", moves=[])
        assert await standings(site) == addresses("amber", "slate", "newcomer")
        site.review("restore", *addresses("hidden"))
        assert await standings(site) == addresses("amber", "slate", "hidden", "newcomer")
