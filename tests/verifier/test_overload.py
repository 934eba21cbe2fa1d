"""What keeps a flooded worker going. `benchmarks.soak` shows them together."""

import asyncio
import contextlib
import select
import socket
import time

import uvloop

from tests.support.service import verifier_in_loop
from tests.verifier.test_requests import DRY_RUN, HEAD
from verifier.http import load

PROBE = b"GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n"


def dry_run(padding=0):
    return HEAD + b"Content-Length: %d\r\n\r\n" % (len(DRY_RUN) + padding) + DRY_RUN + b" " * padding


@contextlib.contextmanager
def connections(api, count):
    """Plain sockets, which write without giving the verifier's event loop a turn."""
    address = "127.0.0.1", int(api.url.rpartition(":")[2])
    with contextlib.ExitStack() as stack:
        yield [stack.enter_context(socket.create_connection(address)) for _ in range(count)]


async def status(connection):
    while not select.select([connection], [], [], 0)[0]:
        await asyncio.sleep(0.005)
    return int(connection.recv(65_536).split()[1])


async def test_bodies_that_arrive_in_one_turn_count_together(api, monkeypatch):
    monkeypatch.setattr(load, "MAX_BODY_BYTES_HELD", 25_000)
    with connections(api, 4) as lines:
        for line in lines:
            line.sendall(PROBE)
            assert await status(line) == 200
        *posts, probe = lines
        for line in posts:
            line.sendall(dry_run(padding=10_000))
        probe.sendall(PROBE)
        assert sorted([await status(line) for line in posts]) == [200, 200, 503]
        assert await status(probe) == 200
    assert await api.metric("verifier_shed_total") == 1
    assert (await api.post("/v1/replay", DRY_RUN + b" " * 20_000))["verdict"] == "accept"


async def test_a_connection_that_was_shed_is_heard_again_after_its_retry_after(api, monkeypatch):
    monkeypatch.setattr(load, "RETRY_AFTER_S", 0.3)
    with connections(api, 1) as (line,):
        started_s = time.monotonic()
        with monkeypatch.context() as overloaded:
            overloaded.setattr(load, "MAX_REQUESTS", 0)
            line.sendall(dry_run())
            assert await status(line) == 503
        line.sendall(dry_run())
        assert await status(line) == 200
    assert time.monotonic() - started_s >= 0.29


def test_a_probe_does_not_wait_a_turn_for_each_connection_before_it(tmp_path, clock):
    async def turns_until_answered():
        async with verifier_in_loop(tmp_path, clock) as api:
            with connections(api, 60) as (*_, probe):
                probe.sendall(PROBE)
                turns = 0
                while not select.select([probe], [], [], 0.03)[0]:  # blocks, as a long turn would
                    await asyncio.sleep(0)
                    turns += 1
                return turns

    assert uvloop.run(turns_until_answered()) < 30
