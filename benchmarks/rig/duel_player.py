"""Two simulated people who play a Noku duel on a leaderboard as its page does."""

import asyncio
import random
import time
from collections.abc import Sequence

import aiohttp

from benchmarks.rig.live_player import Message, OnSeated, PlayedMatch, Player, Visitor
from leaderboard.built_in.duel import GAME as LIVE_DUEL
from rules.duel.duel import Duel
from rules.duel.ruleset import start
from rules.grid import members
from rules.noku.board import COOLDOWN_STEPS
from rules.noku.round import STEP_MS, STEPS
from tests.support.wallets import Wallet

PING_S = 2
COOLDOWN_S = COOLDOWN_STEPS * STEP_MS / 1000


async def play_duel(
    http: aiohttp.ClientSession,
    urls: Sequence[str],
    name: str,
    thinking_s: float = 0.3,
    *,
    watchers: int = 0,
    on_seated: OnSeated | None = None,
) -> PlayedMatch:
    """Sign in, meet by a link, flip until the clock stops and sign. Each socket goes to any of `urls`.

    It returns when a duel has been played out and closed: after a call-off the two meet again. A duel cannot
    wait, so `on_seated` is awaited before they meet.
    """
    chance, wallets = random.Random(name), [Wallet(f"{side} {name}") for side in ("blue", "coral")]
    played = PlayedMatch([wallet.address for wallet in wallets], slug=LIVE_DUEL.slug, ping_s=PING_S)
    players = [DuelPlayer(http, urls, chance, played, wallet) for wallet in wallets]
    await asyncio.gather(*(player.sign_in() for player in players))
    link = await players[0].invite()
    if on_seated:
        await on_seated()
    while played.state.get("status") in (None, "called_off"):
        played.acknowledged.clear()
        played.id, _ = await asyncio.gather(*(player.meet(link) for player in players))
        async with asyncio.TaskGroup() as tasks:
            for seat, player in enumerate(players):
                tasks.create_task(player.play(seat, thinking_s))
            for _ in range(watchers):
                tasks.create_task(Visitor(http, urls, chance, played).watch())
        played.interruptions += played.state["interrupted"]
    return played


class DuelPlayer(Player):
    _duel: Duel
    _clock_began_s: float
    """When the duel's clock read 0, by `time.perf_counter`."""

    async def play(self, seat: int, thinking_s: float) -> None:
        """Play a duel that has started until it is closed. `thinking_s` is the mean wait after a cooldown."""
        duty, working = None, asyncio.create_task(asyncio.sleep(0))
        try:
            async for state in self._match_messages():
                if state["type"] != "state":
                    continue
                self._follow(state, seat)
                if state["status"] == "signing":
                    new_duty = None if state["signed"][seat] else state["ticket"]["id"]
                else:
                    new_duty = "flip" if state["status"] == "playing" else None
                if new_duty != duty:
                    duty = new_duty
                    working.cancel()
                    if duty:
                        work = self._flip(seat, thinking_s) if duty == "flip" else self._sign(seat, state)
                        working = asyncio.create_task(work)
        finally:
            working.cancel()

    def _follow(self, state: Message, seat: int) -> None:
        now_s = time.perf_counter()
        self._clock_began_s = now_s - state["clock_ms"] / 1000
        if state["moves_from"] == 0:
            self._duel = start(state["setup"], filmed=False)
        for move in state["moves"]:
            side = move[1]
            flip = (side, self._duel.side(side).flips, move[2])
            if side != seat and (sent_at := self._played.sent_at.pop(flip, None)):
                self._played.delays_ms.append(1000 * (now_s - sent_at))
            self._duel.play([move])

    async def _flip(self, seat: int, thinking_s: float) -> None:
        """A flip that is refused or lost is followed by another, as if it had been made."""
        while True:
            step = int((time.perf_counter() - self._clock_began_s) * 1000 // STEP_MS)
            side, board = self._duel.side(seat), self._duel.board.copy()
            board.run_to(step)
            tiles = members(board.flippable(board.coral if seat else board.blue))
            if tiles and side.ready_step <= step < STEPS:
                tile = self._chance.choice(tiles)
                self._played.sent_at[seat, side.flips, tile] = time.perf_counter()
                await self.send("move", index=side.flips, path=[step, tile])
                await asyncio.sleep(COOLDOWN_S + self._chance.uniform(0, 2 * thinking_s))
            else:
                await asyncio.sleep(STEP_MS / 1000)
