"""The example host when things go wrong. test_installs.py runs it as the adopting guide does."""

import asyncio

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from tests.shipping.commands import Background, reserve_port
from tests.support.games import noku_round
from tests.support.service import TOKEN, Api, verifier_in_loop
from tests.support.wallets import Wallet, submission


@pytest.fixture
def faults():
    """What becomes of the verifier's next answers on their way to the host."""
    return []


@pytest.fixture
async def host(tmp_path, clock, faults):
    async def relay(request):
        key = {"Idempotency-Key": request.headers["Idempotency-Key"]}
        answer = await verifier.send("POST", request.path, await request.read(), key)
        fault = faults.pop(0) if faults else None
        if fault == "cut":
            request.transport.abort()
        return web.Response(status=503 if fault else answer.status, body=b"{}" if fault else answer.body)

    port = reserve_port()
    async with verifier_in_loop(tmp_path, clock) as verifier, RawTestServer(relay) as proxy:
        settings = {"PORT": port, "VERIFIER_URL": f"http://127.0.0.1:{proxy.port}", "VERIFIER_TOKEN": TOKEN}
        with Background("node", "examples/node-host/host.js", **settings) as node:
            await asyncio.to_thread(node.wait_for, lambda: "The host is at" in node.output)
            async with Api(f"http://127.0.0.1:{port}", token=None) as api:
                yield api


@pytest.fixture
async def signed_round(host, clock):
    issued = await host.post("/start", {"wallet": Wallet().address, "level": "easy"})
    moves, score = noku_round(issued)
    clock.advance(45_000)
    return submission(issued, moves, Wallet(), score)


async def test_an_accept_whose_answer_is_lost_counts_once(host, signed_round, faults):
    faults += ["cut", "503"]
    assert (await host.post("/finish", signed_round))["verdict"] == "accept"
    assert (await host.post("/finish", signed_round))["reason"] == "ticket_used"
    credited = {"wallet": Wallet().address, "level": "easy", "score": signed_round["score"]}
    assert await host.get("/scores") == [credited]


async def test_a_round_counts_when_it_is_posted_again_after_every_attempt_failed(host, signed_round, faults):
    faults += ["503"] * 5
    assert (await host.send("POST", "/finish", signed_round)).status == 503
    assert await host.get("/scores") == []
    await host.post("/finish", signed_round)
    assert len(await host.get("/scores")) == 1


async def test_a_reject_or_a_bad_body_is_explained_and_credits_nothing(host, signed_round):
    assert (await host.post("/finish", signed_round | {"score": 99}))["reason"] == "bad_signature"
    for body in (b"{", b"null", b"[]", b""):
        answer = await host.send("POST", "/finish", body)
        assert (answer.status, bool(answer.json["detail"])) == (400, True)
    assert await host.get("/scores") == []
