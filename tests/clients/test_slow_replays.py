"""Both clients wait for a replay far longer than their timeout, and no longer for a verifier that is gone."""

import asyncio

import pytest

from tests.clients.node import with_client
from tests.support.folders import add_game
from tests.support.proxy import Proxy
from tests.support.service import TOKEN, verifier_in_loop
from tests.support.slow_replays import SLOW, SlowReplays
from verifier.client import RequestRefused, VerifierAway, VerifierClient
from verifier.engines.catalog import load_games

TIMEOUT_S = 0.6
RULES = """
    export const start = () => ({});
    export function play(state, [tick]) { if (tick) (function deeper() { deeper(); deeper(); })(); }
    export const score = () => 7;
"""


async def by_python(url, body, retry_for_s):
    async with VerifierClient(url, TOKEN, timeout_s=TIMEOUT_S, retry_for_s=retry_for_s) as verifier:
        try:
            return (await verifier.verify(**body)).score
        except (VerifierAway, RequestRefused) as error:
            return [type(error).__name__, error.code]


async def by_node(url, body, retry_for_s):
    posting = """
        const posted = new client.VerifierClient(url, { token, timeoutMs, retryForMs }).verify(round);
        return posted.then(({ score }) => score, ({ name, code }) => [name, code]);
    """
    return await with_client(
        url, posting, round=body, timeoutMs=TIMEOUT_S * 1000, retryForMs=retry_for_s * 1000
    )


@pytest.fixture(scope="module")
def catalog(tmp_path_factory):
    return load_games(add_game(tmp_path_factory.mktemp("games"), "slow/1", RULES))


@pytest.fixture
async def api(tmp_path, clock, catalog, monkeypatch):
    monkeypatch.setattr("verifier.http.waiting.FIRST_BEAT_S", 0)
    monkeypatch.setattr("verifier.http.waiting.BEAT_S", 0.02)
    async with verifier_in_loop(tmp_path, clock, catalog=catalog) as api:
        yield api


@pytest.fixture
def slow(api, monkeypatch):
    with SlowReplays(monkeypatch) as slow:
        yield slow


@pytest.fixture
def proxy(api):
    with Proxy(int(api.url.rpartition(":")[2])) as proxy:
        yield proxy


async def slow_round(api, tick=0):
    issued = await api.post("/v1/tickets", {"game": "slow/1", "user": "7"})
    return {"ticket": issued["ticket"], "moves": [[tick, SLOW]], "score": 7}


@pytest.mark.parametrize("post", [by_python, by_node])
async def test_a_replay_is_waited_for_past_every_timeout_and_through_a_cut(api, slow, proxy, post):
    posted = asyncio.create_task(post(f"http://127.0.0.1:{proxy.port}", await slow_round(api), TIMEOUT_S))
    await slow.have_begun()
    await asyncio.sleep(1.5 * TIMEOUT_S)
    proxy.cut()
    slow.end()
    assert (await posted, slow.begun) == (7, 1)


@pytest.mark.parametrize("post", [by_python, by_node])
async def test_a_verifier_that_falls_silent_during_a_replay_is_away(api, slow, proxy, post):
    posted = asyncio.create_task(post(f"http://127.0.0.1:{proxy.port}", await slow_round(api), 0))
    await slow.have_begun()
    proxy.go_silent()
    assert await asyncio.wait_for(posted, 20) == ["VerifierAway", None]


@pytest.mark.parametrize("post", [by_python, by_node])
async def test_a_refusal_that_follows_the_heartbeat_keeps_its_code(api, slow, post):
    posted = asyncio.create_task(post(api.url, await slow_round(api, tick=1), 0))
    await slow.have_begun()
    await asyncio.sleep(0.05)
    slow.end()
    assert await posted == ["RequestRefused", "over_limit"]


async def test_slow_rounds_do_not_use_up_the_python_clients_connections(api, slow, monkeypatch):
    monkeypatch.setattr("verifier.client.transport._MOST_UNANSWERED", 1)
    async with VerifierClient(api.url, TOKEN) as verifier:
        posted = asyncio.create_task(verifier.verify(**await slow_round(api)))
        await slow.have_begun()
        assert await verifier.ready()
        slow.end()
        assert (await posted).score == 7
