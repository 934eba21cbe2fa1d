"""Runs each kind of game where it can hurt no other: ours here, and the others in processes."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from rules.catalog import BUILT_IN
from rules.contract import IllegalMove, Log, Replay, Ruleset, Setup
from verifier.engines import calls
from verifier.engines.catalog import Catalog, limits_of
from verifier.engines.folders import FolderGame, Look
from verifier.engines.kept_games import KeptGames
from verifier.engines.plugin_processes import PluginProcesses
from verifier.engines.shared_replays import SharedReplays
from verifier.engines.slots import SLOTS, WAITER, Caller, Slots
from verifier.protocol.problems import GameBusy

Result = TypeVar("Result")


def is_dear(game: Ruleset) -> bool:
    """Whether its calls may take long, and so wait for a turn."""
    return game not in BUILT_IN


class Runner:
    def __init__(self, catalog: Catalog) -> None:
        self._plugins = {
            name: PluginProcesses(game) for name, game in catalog.items() if calls.is_plugin(game)
        }
        self._folders = [game for game in catalog.values() if isinstance(game, FolderGame)]
        # Each waits for a process of the sandbox.
        self._threads = ThreadPoolExecutor(len(catalog) * sum(SLOTS.values()), "sandbox")
        self._slots = Slots(limits_of(catalog).body_bytes)
        self._replays = SharedReplays()
        self._kept = KeptGames()
        self._closed = False

    async def make_setup(
        self, game: Ruleset, asked: Setup, fresh_seed: int | None, player: str | None = None
    ) -> Setup:
        """With no `player`, it is for a dry run."""
        if game.name not in self._plugins:
            return calls.make_setup(game, asked, fresh_seed)
        caller = Caller(game.name, "move" if player else "dry run", player)
        return await self._while_wanted(caller, calls.make_setup, game, asked, fresh_seed)

    async def replay(
        self, game: Ruleset, setup: Setup, log: Log, frames: bool = False
    ) -> Replay | IllegalMove:
        """Replay a dry run."""
        if not is_dear(game):
            return calls.replay(game, setup, log, frames)
        return await self._while_wanted(Caller(game.name, "dry run"), calls.replay, game, setup, log, frames)

    async def replay_once(
        self, game: Ruleset, setup: Setup, log: Log, player: str, round_digest: str, age_ms: int
    ) -> Replay | IllegalMove:
        """Replay a ranked round of a dear game."""
        caller = Caller(game.name, "round", player)

        async def replay() -> Replay | IllegalMove:
            async with self._slots.turn_of(caller):
                return await self._apart(calls.replay, game, setup, log, False, age_ms)

        with self._slots.place_for(caller):
            return await self._replays.result(round_digest, replay)

    async def look(
        self, game: FolderGame, setup: Setup, log: Log, player: str, ticket_id: str, age_ms: int
    ) -> Look | IllegalMove:
        caller = Caller(game.name, "move", player)
        return await self._while_wanted(caller, self._kept.look, game, setup, ticket_id, log, age_ms)

    @contextmanager
    def meanwhile(self, attempt: Callable[[], Awaitable[bool]], after_ms: int) -> Iterator[None]:
        """If the block lasts `after_ms`, make an attempt then, and again each second until one succeeds."""

        async def keep_trying() -> None:
            await asyncio.sleep(after_ms / 1000)
            while not await attempt():
                await asyncio.sleep(1)

        task = asyncio.create_task(keep_trying())
        try:
            yield
        finally:
            task.cancel()

    def close(self) -> None:
        """End every call now. Its request gets a 503, and may be sent to another worker."""
        self._closed = True
        for processes in self._plugins.values():
            processes.close()
        for game in self._folders:
            game.close()
        self._threads.shutdown()
        self._kept.close()

    async def _while_wanted(
        self, caller: Caller, function: Callable[..., Result], game: Ruleset, *arguments: object
    ) -> Result:
        with self._slots.place_for(caller):
            async with self._slots.turn_of(caller):
                if WAITER.get().has_left:
                    raise GameBusy
                return await self._apart(function, game, *arguments)

    async def _apart(self, function: Callable[..., Result], game: Ruleset, *arguments: object) -> Result:
        if self._closed:
            raise GameBusy
        if processes := self._plugins.get(game.name):
            return await processes.call(function, *arguments)
        return await asyncio.get_running_loop().run_in_executor(self._threads, function, game, *arguments)
