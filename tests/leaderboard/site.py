"""A leaderboard and a real verifier, both in the test's event loop and on its clock."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, ExitStack
from copy import copy
from dataclasses import replace
from functools import partial

import aiohttp
from aiohttp import web
from click.testing import CliRunner

from leaderboard.app import create_app, open_database
from leaderboard.cli import main
from leaderboard.live.handover import hand_over
from leaderboard.runtime.settings import Settings
from leaderboard.solo.timing import SEAL_WITHIN_S
from tests.leaderboard.steady_clock import SteadyClock
from tests.support.service import verifier_in_loop


class Site:
    """`settings` are fields of the leaderboard's `Settings`. Each part comes back on the port that it had."""

    def __init__(self, folder, clock, **settings):
        self.folder, self.clock, self.steady = folder, clock, SteadyClock(clock)
        self.settings = Settings(**{"data": folder / "boards", "port": 0, "rate_limit": 10_000} | settings)
        self._verifier_stack = AsyncExitStack()
        self._verifier_port = 0
        self._twins = AsyncExitStack()

    async def __aenter__(self):
        await self.start_verifier()
        await self.start()
        self._open_http()
        return self

    async def __aexit__(self, *_):
        await self._twins.aclose()
        await self.http.close()
        await self.stop()
        await self.stop_verifier()

    def _open_http(self):
        self.http = aiohttp.ClientSession(self.url, connector=aiohttp.TCPConnector(force_close=True))

    async def twin(self, **clocks):
        """Another leaderboard on the same PostgreSQL and verifier. It ends with this one."""
        twin = copy(self)
        vars(twin).update(clocks)
        twin.settings = replace(self.settings, port=0)
        await twin.start()
        twin._open_http()
        self._twins.push_async_callback(twin.stop)
        self._twins.push_async_callback(twin.http.close)
        return twin

    async def start_verifier(self, ledger="ledger", **settings):
        self.verifier = await self._verifier_stack.enter_async_context(
            verifier_in_loop(
                self.folder / ledger,
                self.clock,
                port=self._verifier_port,
                seal_within_s=SEAL_WITHIN_S,
                **settings,
            )
        )
        self._verifier_port = int(self.verifier.url.rpartition(":")[2])
        self.settings = replace(self.settings, verifier=self.verifier.url, verifier_token=self.verifier.token)

    async def stop_verifier(self):
        await self._verifier_stack.aclose()

    async def start(self):
        self._open = ExitStack()
        self.database = self._open.enter_context(open_database(self.settings))
        self.app = create_app(self.settings, self.database, self.clock, self.steady)
        self._runner = web.AppRunner(self.app, shutdown_timeout=1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self.settings.port).start()
        self.settings = replace(self.settings, port=self._runner.addresses[0][1])
        self.url = f"http://127.0.0.1:{self.settings.port}"

    async def stop(self):
        if self._runner.server:
            await hand_over(self._runner)
            await self._runner.cleanup()
        self._open.close()

    async def restart(self, **settings):
        await self.stop()
        self.settings = replace(self.settings, **settings)
        await self.start()

    async def get(self, path, *, status=200):
        return await _json(await self.http.get(path), status)

    async def post(self, path, *, status=200, **body):
        return await _json(await self.http.post(path, json=body), status)

    def review(self, *arguments, exit_code=0):
        """The output of `leaderboard review`."""
        return self.command("review", *arguments, exit_code=exit_code)

    def command(self, *arguments, exit_code=0):
        """The output of a command on this site's database."""
        where = ["--database", self.settings.database] if self.settings.database else []
        return leaderboard(*arguments, "--data", self.settings.data, *where, exit_code=exit_code)


def leaderboard(*arguments, exit_code=0, **variables):
    """Run a command, and give its output. It may start an event loop, so within one it gets a thread."""
    run = partial(CliRunner().invoke, main, list(map(str, arguments)), env=variables, catch_exceptions=False)
    with ThreadPoolExecutor(1) as thread:
        result = thread.submit(run).result() if asyncio._get_running_loop() else run()
    assert result.exit_code == exit_code, result.output
    return result.output


async def _json(response, status):
    assert response.status == status, await response.text()
    return await response.json()
