"""Two simulated people who play a game of turns as its page does, through any drop or outage."""

import asyncio
import random
import time
from collections.abc import Awaitable, Sequence
from typing import Protocol

import aiohttp

from benchmarks.rig.live_player import Message, OnSeated, PlayedMatch, Player, Visitor
from tests.support.wallets import Wallet


class Script(Protocol):
    """How one game is played, from the states that a seat is sent."""

    slug: str

    def next_move(self, state: Message, log: list[list[int]]) -> tuple[int, list[int]]:
        """The index and the path, for a seat that owes a move."""

    def rivals_moves(self, state: Message, log: list[list[int]]) -> int:
        """How many the other seat has made."""


async def play_in_turns(
    script: Script,
    http: aiohttp.ClientSession,
    urls: Sequence[str],
    name: str,
    thinking_s: float = 1.0,
    *,
    watchers: int = 0,
    on_seated: OnSeated | None = None,
) -> PlayedMatch:
    """Sign in, meet by a link, play to the end and sign. Each request and socket goes to any of `urls`.

    It returns when the match is closed, and tries for as long as that takes. No move is made until
    `on_seated` has returned.
    """
    chance, wallets = random.Random(name), [Wallet(f"{side} {name}") for side in ("amber", "slate")]
    played = PlayedMatch([wallet.address for wallet in wallets], slug=script.slug)
    players = [TurnPlayer(http, urls, chance, played, wallet) for wallet in wallets]
    await asyncio.gather(*(player.sign_in() for player in players))
    link = await players[0].invite()
    played.id, _ = await asyncio.gather(*(player.meet(link) for player in players))
    seated = asyncio.ensure_future(on_seated() if on_seated else asyncio.sleep(0))
    async with asyncio.TaskGroup() as tasks:
        for seat, player in enumerate(players):
            tasks.create_task(player.play(seat, script, thinking_s, seated))
        for _ in range(watchers):
            tasks.create_task(Visitor(http, urls, chance, played).watch())
    return played


class TurnPlayer(Player):
    async def play(self, seat: int, script: Script, thinking_s: float, seated: Awaitable[object]) -> None:
        """Whatever is this seat's to do is sent again and again, until a state shows it done."""
        duty, working, made = None, asyncio.create_task(asyncio.sleep(0)), 0
        try:
            async for state in self._match_messages():
                if state["type"] != "state":
                    continue
                self._played.taken_back += state["moves_made"] < made
                made, rivals = state["moves_made"], script.rivals_moves(state, self.moves)
                if sent_at := self._played.sent_at.pop((1 - seat, rivals - 1), None):
                    self._played.delays_ms.append(1000 * (time.perf_counter() - sent_at))
                if state["status"] == "playing":
                    new_duty = made if seat in state["turn"] else None
                else:
                    new_duty = (
                        state["ticket"]["id"] if state["ticket"] and not state["signed"][seat] else None
                    )
                if new_duty != duty:
                    duty = new_duty
                    working.cancel()
                    if isinstance(duty, int):
                        move = script.next_move(state, self.moves)
                        working = asyncio.create_task(self._move((seat, made), *move, thinking_s, seated))
                    elif duty:
                        working = asyncio.create_task(self._sign(seat, state))
        finally:
            working.cancel()

    async def _move(
        self, key: tuple[int, int], index: int, path: list[int], thinking_s: float, seated: Awaitable[object]
    ) -> None:
        await asyncio.shield(seated)
        await asyncio.sleep(self._chance.uniform(0, 2 * thinking_s))
        self._played.sent_at[key] = time.perf_counter()
        await self._keep_sending("move", index=index, path=path)
