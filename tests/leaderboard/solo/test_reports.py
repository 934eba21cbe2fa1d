"""A report needs no signature, so what it may store is held close."""

import asyncio
from ipaddress import ip_network

import pytest
from sqlalchemy import func, insert, select

from leaderboard.solo import host, rounds
from leaderboard.solo.timing import COUNTDOWN_MS
from leaderboard.web.app_keys import SITE_CLOCK
from tests.leaderboard.catalog.games import GameSite
from tests.leaderboard.rounds import ROUND_MS, posted
from tests.leaderboard.sdk.games import write_games
from tests.support.wallets import Wallet

NOKU, CANDLE, DOORS, ADDING = (f"/api/games/{name}/1" for name in ("noku", "candle", "doors", "adding"))
HUGE = 2**53 - 1


@pytest.fixture
async def site(tmp_path, clock, database_url, monkeypatch):
    monkeypatch.setattr(host, "HELD_BYTES", 100_000)
    settings = {"rate_limit": None, "trusted_proxies": (ip_network("127.0.0.1"),), "database": database_url}
    async with GameSite(tmp_path, clock, games=write_games(tmp_path / "games"), **settings) as running:
        yield running


async def ticket_for(site, game):
    options = {"level": "easy"} if game == NOKU else {}
    return (await site.post(f"{game}/tickets", wallet=Wallet().address, options=options))["ticket"]


async def stored_bytes(site):
    total = select(func.sum(func.length(rounds.REPORTS.c.moves)))
    return await site.database.read(lambda db: db.scalar(total) or 0)


async def test_a_report_is_held_to_its_tickets_game(site):
    noku = await ticket_for(site, NOKU)
    for route in ("reports", "seals"):
        refusal = await site.post(f"{CANDLE}/{route}", ticket=noku, moves=[[0, 1]], status=400)
        assert "This ticket is for noku/1" in refusal["detail"]

    for game in (DOORS, ADDING):
        ticket = await ticket_for(site, game)
        refusal = await site.post(f"{game}/reports", ticket=ticket, moves=[[0, 1]], status=400)
        assert "takes no reports" in refusal["detail"]
        await site.post(f"{CANDLE}/reports", ticket=ticket, moves=[[0, 1]], status=400)
        await site.http.post(f"{game}/seals", json={"ticket": ticket, "moves": [[0, 1]]})
        assert await site.post(f"{game}/reports", ticket=ticket, moves=[]) == {"received": 0, "elapsed_ms": 0}
    assert await stored_bytes(site) == 0


async def test_a_report_is_held_to_what_its_clock_allows_so_far(site):
    ticket, moves = await ticket_for(site, CANDLE), [[0, 1], [50, 1], [51, 1]]
    for tick in (HUGE, -1):
        await site.post(f"{CANDLE}/reports", ticket=ticket, moves=[[tick, 1]], status=400)
        await site.post(f"{CANDLE}/seals", ticket=ticket, moves=[[tick, 1]])
    assert await stored_bytes(site) == 0

    for passing_ms, received in ((0, 1), (5000, 2), (100, 3)):
        site.clock.advance(passing_ms)
        assert (await site.post(f"{CANDLE}/reports", ticket=ticket, moves=moves))["received"] == received


async def flood(site, address=None):
    """A report of 37 KB, on a new ticket."""
    body = {"ticket": await ticket_for(site, CANDLE), "moves": [[0, HUGE, HUGE]] * 1000}
    headers = {"X-Forwarded-For": address} if address else {}
    return (await site.http.post(f"{CANDLE}/reports", json=body, headers=headers)).status


async def test_an_address_holds_only_its_budget_until_its_rounds_are_forgotten(site):
    assert sorted(await asyncio.gather(*(flood(site) for _ in range(6)))) == [200] * 2 + [429] * 4
    await site.post(f"{CANDLE}/seals", ticket=await ticket_for(site, CANDLE), moves=[[0, HUGE, HUGE]] * 5000)
    assert await stored_bytes(site) < host.HELD_BYTES
    assert await flood(site, "192.0.2.7") == 200

    site.clock.advance(COUNTDOWN_MS + 10 * 60_000)
    assert await flood(site) == 429
    site.clock.advance(24 * 3_600_000)
    assert await flood(site) == 200


@pytest.mark.databases("sqlite")
async def test_a_round_counts_though_a_neighbour_has_spent_the_budget(site, monkeypatch):
    monkeypatch.setattr(host, "HELD_BYTES", 0)
    await site.restart()
    await site.post(f"{NOKU}/reports", ticket=await ticket_for(site, NOKU), moves=[[0, 1]], status=429)
    await posted(site, "amber")


async def test_a_round_that_the_release_began_takes_reports(site):
    now_ms = site.app[SITE_CLOCK]()
    stored = (
        b'{"ticket":"t1.a.b","issued_at":1,"started_ms":%d,"ticks_per_s":10,"clock_ms":45000,'
        b'"length":0,"sealed":null}' % now_ms
    )
    row = {"key": rounds.key_of("t1.a.b"), "forget_at_ms": now_ms + ROUND_MS, "round": stored}
    await site.database.write(lambda db: db.execute(insert(rounds.ROUNDS), row))
    assert (await site.post(f"{NOKU}/reports", ticket="t1.a.b", moves=[[0, 1]]))["received"] == 1
