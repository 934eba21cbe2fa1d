"""A simulated player who answers a tournament's calls as its pages do."""

import asyncio
import random
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import aiohttp

from benchmarks.rig.beads_player import DISTINCT_LOGS, WipeOut, wipe_out
from benchmarks.rig.live_player import RETRY_S, PlayedMatch, Player
from benchmarks.rig.turns import TurnPlayer
from tests.support.wallets import Wallet

ASK_EVERY_S = 1
THINKING_S = 0.05


class Entrant(Player):
    def __init__(self, http: aiohttp.ClientSession, urls: Sequence[str], name: str) -> None:
        super().__init__(http, urls, random.Random(name), PlayedMatch([]), Wallet(name))
        self.address: str = self._wallet.address

    async def get(self, path: str) -> Any:
        while True:
            with suppress(aiohttp.ClientError, TimeoutError):
                async with self._http.get(self._chance.choice(self._urls) + path) as response:
                    if response.status < 500:
                        assert response.ok, await response.text()
                        return await response.json()
            await asyncio.sleep(RETRY_S)

    async def post_signed_in(self, path: str, **body: object) -> Any:
        return await self.post(path, **body, **{"pass": self.pass_key})

    async def answer_calls(self) -> None:
        """Until this player is in no tournament that is coming or running."""
        while parts := (await self.get(f"/api/tournaments/players/{self.address}/calls"))["parts"]:
            if (pairing := parts[0]["pairing"]) and pairing["match_id"]:
                await self._play(pairing)
            await asyncio.sleep(ASK_EVERY_S)

    async def _play(self, pairing: dict[str, Any]) -> None:
        match = PlayedMatch([pairing["first"], pairing["second"]], pairing["match_id"])
        player = TurnPlayer(self._http, self._urls, self._chance, match, self._wallet)
        player.pass_key = self.pass_key
        if await player.get_ready(match.id):
            paths = wipe_out(random.Random(str(match.wallets)).randrange(DISTINCT_LOGS))
            seated = asyncio.ensure_future(asyncio.sleep(0))
            await player.play(match.wallets.index(self.address), WipeOut(paths), THINKING_S, seated)
