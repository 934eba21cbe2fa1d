import asyncio
import re
from functools import partial
from ipaddress import ip_network

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer

from leaderboard.app import create_app, open_database
from leaderboard.runtime.settings import PER_WALLET
from leaderboard.web import budgets, limits, rate_limit
from leaderboard.web.addresses import first_untrusted_hop
from leaderboard.web.app_keys import VERIFIER
from leaderboard.web.rate_limit import RateLimiter
from tests.leaderboard.live.players import connect, pass_for
from tests.leaderboard.rounds import finished, posted, signed_card
from tests.support.wallets import Wallet

PROXIES = [ip_network("10.0.0.0/8"), ip_network("::1")]


@pytest.mark.parametrize(
    ("peer", "forwarded", "client"),
    [
        ("192.0.2.1", "198.51.100.7", "192.0.2.1"),
        ("10.0.0.1", "198.51.100.7", "198.51.100.7"),
        ("10.0.0.1", "203.0.113.9, 198.51.100.7, 10.0.0.2", "198.51.100.7"),
        ("10.0.0.1", "10.0.0.3, 198.51.100.7", "198.51.100.7"),
        ("10.0.0.1", "", "10.0.0.1"),
        ("10.0.0.1", "198.51.100.7, unknown", "10.0.0.1"),
        ("::ffff:10.0.0.1", "198.51.100.7:4711", "198.51.100.7"),
        ("::1", "[2001:db8::1:2]:4711", "2001:db8::/64"),
        ("2001:db8::ffff", "", "2001:db8::/64"),
    ],
)
def test_the_client_is_the_nearest_hop_that_is_no_trusted_proxy(peer, forwarded, client):
    assert first_untrusted_hop(peer, forwarded, PROXIES) == client


@pytest.mark.parametrize("per_minute", [1, 7, 60])
def test_a_minutes_worth_at_once_and_then_a_steady_rate(clock, per_minute):
    limiter = RateLimiter(clock, per_minute)
    assert [limiter.wait_ms("a") for _ in range(per_minute)] == [0] * per_minute
    wait_ms = limiter.wait_ms("a")
    assert (wait_ms, limiter.wait_ms("b")) == (round(60_000 / per_minute), 0)
    clock.advance(wait_ms)
    assert [bool(limiter.wait_ms("a")) for _ in range(2)] == [False, True]


def test_only_so_many_callers_are_remembered(clock, monkeypatch):
    monkeypatch.setattr(rate_limit, "MAX_CALLERS", 2)
    limiter = RateLimiter(clock, 1)
    assert [bool(limiter.wait_ms(caller)) for caller in "abcca"] == [False, False, False, True, False]


@pytest.mark.parametrize(
    ("trusted", "statuses"), [((), [200, 429, 429]), ((ip_network("127.0.0.1"),), [200, 200, 429])]
)
async def test_tickets_are_limited_by_the_forwarded_address_only_behind_a_trusted_proxy(
    site, trusted, statuses
):
    await site.restart(rate_limit=1, trusted_proxies=trusted)
    body = {"wallet": Wallet().address, "level": "easy"}
    answers = [
        await site.http.post("/api/noku/tickets", json=body, headers={"X-Forwarded-For": forwarded})
        for forwarded in ("192.0.2.1", "192.0.2.2", "192.0.2.3, 192.0.2.2")
    ]
    assert [answer.status for answer in answers] == statuses
    assert answers[-1].headers["Retry-After"] == "60"


async def test_a_limited_post_goes_through_after_the_wait(site):
    await site.restart(rate_limit=1)
    body = await finished(site, "amber")
    await site.post("/api/noku/scores", **body | {"score": 0})
    assert "Too many posts" in (await site.post("/api/noku/scores", **body, status=429))["detail"]
    site.clock.advance(60_000)
    assert (await site.post("/api/noku/scores", **body))["verdict"] == "accept"


async def ask_for_a_ticket(site, name, address="192.0.2.1"):
    body = {"wallet": Wallet(name).address, "level": "easy"}
    async with site.http.post("/api/noku/tickets", json=body, headers={"X-Forwarded-For": address}) as answer:
        return answer.status


async def test_a_school_behind_one_address_all_plays_though_one_pupil_floods(site):
    await site.restart(rate_limit=None, trusted_proxies=(ip_network("127.0.0.1"),))
    flood = [await ask_for_a_ticket(site, "amber") for _ in range(PER_WALLET + 1)]
    assert flood == [200] * PER_WALLET + [429]
    assert await asyncio.gather(*(ask_for_a_ticket(site, pupil) for pupil in range(120))) == [200] * 120
    assert await ask_for_a_ticket(site, "amber", "192.0.2.2") == 200


async def test_an_address_gains_nothing_by_new_wallets_or_by_a_step_of_the_clock(site):
    await site.restart(rate_limit=2, wallet_rate_limit=1)
    assert [await ask_for_a_ticket(site, name) for name in "aabc"] == [200, 429, 200, 429]
    site.steady.step_wall(240_000)
    assert await ask_for_a_ticket(site, "d") == 429


@pytest.mark.databases("sqlite")
async def test_every_route_is_limited_and_so_is_one_that_is_added_later(site, monkeypatch):
    async def new_route(_request):
        return web.Response()

    monkeypatch.setattr(limits, "allowance_of", lambda route: limits.Allowance(times=1))
    await site.restart(rate_limit=1, allow_origin=("*",))
    await site.stop()
    with open_database(site.settings) as database:
        app = create_app(site.settings, database, site.clock, site.steady)
        app.router.add_put("/something/new", new_route)
        asked = {
            (route.method, re.sub(r"\{\w+\}", "1", route.resource.canonical)) for route in app.router.routes()
        }
        assert len(asked) > 100
        async with TestClient(TestServer(app)) as http:
            for method, path in [*asked, ("GET", "/nowhere"), ("OPTIONS", "/api/games")]:
                site.clock.advance(60_000)
                ask = partial(http.request, method, path, headers={"Origin": "https://a.example"})
                async with ask(allow_redirects=False) as first, ask(allow_redirects=False) as second:
                    assert (first.status == 429, second.status) == (False, 429), (method, path)


@pytest.mark.databases("sqlite")
async def test_a_flood_of_one_route_leaves_the_others_and_names_an_unknown_proxy(site, caplog):
    await site.restart(rate_limit=1)
    forwarded = {"X-Forwarded-For": "192.0.2.1"}
    answers = [await site.http.get("/api/games", headers=forwarded) for _ in range(12)]
    assert [answer.status for answer in answers] == [200] * 10 + [429] * 2
    assert caplog.text.count("--trusted-proxies") == 1
    await posted(site, "amber")


@pytest.mark.databases("sqlite")
async def test_an_address_has_only_so_many_sockets_open(site, game, monkeypatch):
    monkeypatch.setattr(limits, "FEWEST_OPEN", 0)
    await site.restart(rate_limit=1)
    first, _second = await game.join(), await connect(site, f"matches/{game.id}")
    assert "open at once" in (await site.get("/api/games", status=429))["detail"]
    await first.socket.close()
    async with asyncio.timeout(5):
        while (await site.http.get("/healthz")).status == 429:
            await asyncio.sleep(0.01)


@pytest.mark.databases("sqlite")
async def test_a_sockets_own_pings_are_answered_and_limited(site, game):
    socket = await site.http.ws_connect(f"/api/beads/matches/{game.id}", autoping=False)
    for _ in range(limits.FRAMES_PER_SOCKET + 1):
        await socket.ping()
    *pongs, refusal = [frame async for frame in socket]
    assert [frame.type for frame in pongs] == [aiohttp.WSMsgType.PONG] * limits.FRAMES_PER_SOCKET
    assert refusal.json()["reason"] == "flooding"


@pytest.mark.databases("sqlite")
async def test_new_sockets_give_an_address_no_more_messages(site, game, monkeypatch):
    monkeypatch.setattr(limits, "FRAME_TIMES", 2)
    await site.restart(rate_limit=1)
    watcher = await game.join()
    await watcher.send("ping")
    await watcher.next("pong")
    refusal = await (await connect(site, f"matches/{game.id}")).next("refusal")
    assert "Too many messages from your address" in refusal["detail"]


@pytest.mark.databases("sqlite")
async def test_free_keys_store_only_a_days_budget_and_a_round_that_was_begun_still_counts(site, monkeypatch):
    monkeypatch.setattr(budgets, "BYTES_A_DAY", 20_000)
    await site.restart(rate_limit=None, trusted_proxies=(ip_network("127.0.0.1"),))
    begun = await finished(site, "amber")
    for _ in range(20):
        await site.post("/api/guests", wallet=Wallet().address, signature="a refusal is free", status=403)

    cards = [await signed_card(site, key, "Tag") for key in range(10)]
    statuses = [(await site.http.post("/api/cards", json=card)).status for card in cards]
    assert statuses == [200] * 7 + [429] * 3
    lobby = await connect(site, "lobby", await pass_for(site, Wallet("slate")))
    assert "has stored all that it may" in (await lobby.next("refusal"))["detail"]
    assert (await site.post("/api/noku/scores", **begun))["verdict"] == "accept"
    assert await ask_for_a_ticket(site, "amber", "192.0.2.2") == 200

    site.clock.advance(budgets.DAY_MS // 8)
    await site.post("/api/cards", **await signed_card(site, "later", "Tag"))


@pytest.mark.databases("sqlite")
async def test_asking_again_about_a_slow_post_is_charged_once(site, monkeypatch):
    monkeypatch.setattr(budgets, "RESERVE_BYTES_A_DAY", 1)
    monkeypatch.setattr(budgets, "BYTES_A_DAY", 10_000)
    await site.restart(rate_limit=None)
    body, verify, finish = await finished(site, "amber"), site.app[VERIFIER].verify, asyncio.Event()

    async def slowly(*arguments, **keywords):
        await finish.wait()
        return await verify(*arguments, **keywords)

    monkeypatch.setattr(site.app[VERIFIER], "verify", slowly)
    monkeypatch.setattr("leaderboard.solo.slow_calls._wait_s", lambda _: None if finish.is_set() else 0)
    for _ in range(5):
        await site.post("/api/noku/scores", **body, status=202)
    finish.set()
    assert (await site.post("/api/noku/scores", **body))["verdict"] == "accept"
