"""A refused move costs the verifier a replay of its whole round, which nobody else should wait for."""

import asyncio
from ipaddress import ip_network

import pytest

from leaderboard.solo.hidden_moves import REFUSED_PER_MINUTE
from leaderboard.web.app_keys import VERIFIER
from tests.leaderboard.catalog.games import GameSite
from tests.leaderboard.sdk.games import write_games
from tests.support.wallets import Wallet

DOORS = "/api/games/doors/1"
ILLEGAL, THROWS, LEGAL = [[0, 7]], [[0, 9]], [[0, 1]]


@pytest.fixture
async def site(tmp_path, clock):
    games, proxy = write_games(tmp_path / "games"), (ip_network("127.0.0.1"),)
    async with GameSite(tmp_path, clock, games=games, trusted_proxies=proxy) as running:
        yield running


async def start(site):
    return (await site.post(f"{DOORS}/tickets", wallet=Wallet().address))["ticket"]


async def move(site, ticket, moves, address="192.0.2.1"):
    body, headers = {"ticket": ticket, "moves": moves}, {"X-Forwarded-For": address}
    async with site.http.post(f"{DOORS}/moves", json=body, headers=headers) as answer:
        return answer.status


@pytest.mark.parametrize(("moves", "status"), [(ILLEGAL, 200), (THROWS, 400), ([*LEGAL, [0, 2]], 200)])
async def test_answers_that_cost_a_replay_are_limited_for_their_round_alone(site, moves, status):
    ticket = await start(site)
    await move(site, ticket, moves[:-1])
    statuses = [await move(site, ticket, moves) for _ in range(REFUSED_PER_MINUTE + 5)]
    assert statuses == [status] * REFUSED_PER_MINUTE + [429] * 5
    assert await move(site, await start(site), LEGAL) == 200
    site.clock.advance(60_000 // REFUSED_PER_MINUTE)
    assert await move(site, ticket, moves) == status


async def test_moves_that_are_taken_or_late_are_not_counted(site):
    taken, late = await start(site), await start(site)
    assert {await move(site, taken, LEGAL) for _ in range(REFUSED_PER_MINUTE + 1)} == {200}
    site.clock.advance(5000)
    for _ in range(REFUSED_PER_MINUTE + 1):
        assert (await site.post(f"{DOORS}/moves", ticket=late, moves=LEGAL))["rule"] == "late"


async def test_an_address_gets_one_replay_at_a_time_and_nobody_else_waits_for_it(site, monkeypatch):
    flood, elsewhere = [await start(site) for _ in range(5)], await start(site)
    for ticket in flood:
        await move(site, ticket, ILLEGAL)
    await move(site, elsewhere, ILLEGAL, "192.0.2.2")
    send, replaying, finish = site.app[VERIFIER].move, asyncio.Queue(), asyncio.Event()

    async def slow_for_the_flood(ticket, moves):
        if ticket in flood:
            replaying.put_nowait(ticket)
            await finish.wait()
        return await send(ticket, moves)

    monkeypatch.setattr(site.app[VERIFIER], "move", slow_for_the_flood)
    flooding = asyncio.gather(*(move(site, ticket, ILLEGAL) for ticket in flood))
    await replaying.get()
    assert await move(site, await start(site), LEGAL) == 200, "a neighbour"
    assert await move(site, elsewhere, LEGAL, "192.0.2.2") == 200, "a replay for another address"
    assert replaying.empty()
    monkeypatch.setattr("leaderboard.solo.hidden_moves.MOST_UNDER_WAY", len(flood))
    assert await move(site, await start(site), LEGAL) == 429
    finish.set()
    assert await flooding == [200] * 5
