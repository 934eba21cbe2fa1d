"""Plays and watches a game's rounds in a browser."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from random import Random
from typing import NamedTuple

import msgspec
from msgspec import Struct

from rules.contract import Log, Setup
from verifier.cli.check.page.browser import DevTools, launched
from verifier.cli.check.page.random_input import Input, RandomInput
from verifier.cli.check.page.server import GameServer, serving
from verifier.cli.check.page.tab import Tab, open_tab
from verifier.engines.page_game import PageGame
from verifier.engines.sandbox.messages import PageCall, PageError
from verifier.recorder import ALLOW, SANDBOX

_TURN_TICKS = 10
_FIRST_INPUT_TURN = 6
_PICTURED_TURNS = (5, 17, 35)
"""The first is before any input."""


class Recording(Struct):
    """A round as the browser had it."""

    tick: int
    score: int | None
    ending: str
    log: list[tuple[int, ...]]
    hashes: list[int]
    errors: list[PageError]
    calls: list[PageCall]
    diverged_at: int | None
    turns: list[list[Input]] = []
    pictures: list[str] = []


class Likeness(NamedTuple):
    tick: int
    share: float
    """Of the screen, that differs."""
    went_blank: bool
    recorded: str
    plain: str


class Stage:
    def __init__(self, tools: DevTools, server: GameServer) -> None:
        self._tools, self._server = tools, server

    @asynccontextmanager
    async def tab(self, game: PageGame, by_touch: bool = False) -> AsyncIterator[Tab]:
        self._server.page = game.page
        async with open_tab(self._tools, self._server.host, game.manifest.screen, by_touch) as tab:
            yield tab

    async def play(
        self, game: PageGame, setup: Setup, ticks: int, *, by_touch: bool = False, pictured: bool = False
    ) -> Recording:
        """With random input, which follows from the seed."""
        player = RandomInput(Random(setup["seed"]), game.manifest.screen, by_touch)
        turns, pictures = [], []
        async with self.tab(game, by_touch) as tab:
            await start(tab, setup, mode="practice", trace={})
            for turn in range(ticks // _TURN_TICKS):
                if turn % _FIRST_INPUT_TURN == 0:
                    buttons = await tab.buttons()
                turns.append(player.next(buttons) if turn >= _FIRST_INPUT_TURN else [])
                await tab.send(turns[-1])
                if not await tab.host("step", _TURN_TICKS, pictured and turn <= _PICTURED_TURNS[-1]):
                    break
                if pictured and turn in _PICTURED_TURNS:
                    pictures.append(await tab.picture())
            return msgspec.structs.replace(await finish(tab), turns=turns, pictures=pictures)

    async def watch(self, game: PageGame, setup: Setup, log: Log, calls_of: int | None = None) -> Recording:
        """Plays a log to its end, or to the end of the tick whose calls are wanted."""
        trace = {} if calls_of is None else {"from": calls_of, "to": calls_of + 1}
        ticks = game.manifest.end_tick if calls_of is None else calls_of + 1
        async with self.tab(game) as tab:
            await start(tab, setup, mode="watch", log=log, trace=trace)
            while ticks and await tab.host("step", some := min(ticks, 120), False):
                ticks -= some
            return await finish(tab)

    async def compare_pictures(
        self, game: PageGame, setup: Setup, recording: Recording, loading_ms: int
    ) -> Sequence[Likeness]:
        """Gives the same input to the game with no recorder. It has `loading_ms` to load its files."""
        likenesses, pictures = [], dict(zip(_PICTURED_TURNS, recording.pictures, strict=False))
        async with self.tab(game) as tab:
            await tab.host("openPlain", setup["seed"])
            for turn, inputs in enumerate(recording.turns[: max(pictures, default=-1) + 1]):
                await tab.send(inputs)
                await tab.host("stepPlain", _TURN_TICKS, 0 if turn else loading_ms / _TURN_TICKS)
                if turn in pictures:
                    plain = await tab.picture()
                    found = await tab.host("compare", pictures[turn], plain)
                    likenesses.append(
                        Likeness((turn + 1) * _TURN_TICKS, **found, recorded=pictures[turn], plain=plain)
                    )
        return likenesses


async def start(tab: Tab, setup: Setup, **how: object) -> None:
    options = {name: word for name, word in setup.items() if name != "seed"}
    await tab.host(
        "open", {"sandbox": SANDBOX, "allow": ALLOW}, {"seed": setup["seed"], "options": options, **how}
    )


async def finish(tab: Tab) -> Recording:
    return msgspec.convert(await tab.host("finish"), Recording)


@asynccontextmanager
async def staged(browser: str) -> AsyncIterator[Stage]:
    async with serving() as server, launched(browser, server.host) as tools:
        yield Stage(tools, server)
