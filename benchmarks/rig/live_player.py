"""Simulated people who meet, watch and sign on a leaderboard as its pages do, through any drop or outage."""

import asyncio
import json
import random
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Hashable, Sequence
from contextlib import aclosing, suppress
from dataclasses import dataclass, field
from typing import Any

import aiohttp

from tests.support.wallets import Wallet, score_message

PING_S = 4
RETRY_S = 0.5

Message = dict[str, Any]
OnSeated = Callable[[], Awaitable[object]]


@dataclass
class PlayedMatch:
    wallets: list[str]
    id: str = ""
    slug: str = "beads"
    """The game's word in its routes."""
    ping_s: float = PING_S
    """How often the game's page sends a ping."""
    acknowledged: dict[int, list[int]] = field(default_factory=dict)
    """Each move by its index, as the host first showed it to anyone."""
    state: Message = field(default_factory=dict)
    """The last one, with the whole log."""
    delays_ms: list[float] = field(default_factory=list)
    """From the first sending of each move until the other player had it."""
    sent_at: dict[Hashable, float] = field(default_factory=dict)
    """Of each move that the other player has not had."""
    interruptions: int = 0
    taken_back: int = 0
    """How often a seat was shown fewer of its own moves than before."""


class Visitor:
    def __init__(
        self, http: aiohttp.ClientSession, urls: Sequence[str], chance: random.Random, played: PlayedMatch
    ) -> None:
        self.pass_key: str | None = None
        self.moves: list[list[int]] = []
        self._http, self._urls, self._chance, self._played = http, urls, chance, played
        self._socket: aiohttp.ClientWebSocketResponse | None = None

    async def post(self, path: str, **body: object) -> Any:
        """The answer, or None for a 403."""
        while True:
            with suppress(aiohttp.ClientError, TimeoutError):
                async with self._http.post(self._chance.choice(self._urls) + path, json=body) as response:
                    if response.status < 500 and response.status != 429:
                        assert response.status in (200, 403), await response.text()
                        return await response.json() if response.ok else None
            await asyncio.sleep(RETRY_S)

    async def send(self, kind: str, **fields: object) -> None:
        with suppress(ConnectionError):
            if self._socket:
                await self._socket.send_json({"type": kind, **fields})

    async def watch(self) -> None:
        async for _ in self._match_messages():
            pass

    async def look(self) -> Message:
        """The match's state, as it is now."""
        async with aclosing(
            self._messages(f"/api/{self._played.slug}/matches/{self._played.id}")
        ) as messages:
            return await anext(message async for message in messages if message["type"] == "state")

    async def _match_messages(self) -> AsyncIterator[Message]:
        async for message in self._messages(f"/api/{self._played.slug}/matches/{self._played.id}"):
            assert message["type"] == "state" or not message["final"], message
            if message["type"] == "state":
                self.moves[message["moves_from"] :] = message["moves"]
                for index, move in enumerate(message["moves"], message["moves_from"]):
                    self._played.acknowledged.setdefault(index, move)
                if message["final"]:
                    self._played.state = message | {"moves": self.moves}
            yield message

    async def _messages(self, path: str) -> AsyncGenerator[Message, None]:
        """All messages up to the final one, over as many connections as it takes."""
        while True:
            with suppress(aiohttp.ClientError, TimeoutError):
                url, patience = self._chance.choice(self._urls) + path, aiohttp.ClientWSTimeout(2 * PING_S)
                async with self._http.ws_connect(url, timeout=patience) as self._socket:
                    await self.send("hello", pass_key=self.pass_key)
                    pinging = asyncio.create_task(self._ping())
                    try:
                        async for frame in self._socket:
                            if frame.type is aiohttp.WSMsgType.TEXT:
                                yield (message := json.loads(frame.data))
                                if message["final"]:
                                    return
                    finally:
                        pinging.cancel()
            await asyncio.sleep(RETRY_S)

    async def _ping(self) -> None:
        await asyncio.sleep(self._chance.uniform(0, self._played.ping_s))
        while True:
            await self.send("ping")
            await asyncio.sleep(self._played.ping_s)


class Player(Visitor):
    def __init__(
        self,
        http: aiohttp.ClientSession,
        urls: Sequence[str],
        chance: random.Random,
        played: PlayedMatch,
        wallet: Wallet,
    ) -> None:
        super().__init__(http, urls, chance, played)
        self._wallet = wallet

    async def sign_in(self) -> None:
        # A challenge that was used by a request whose answer got lost is refused.
        while self.pass_key is None:
            asked = await self.post("/api/challenges", wallet=self._wallet.address)
            signature = self._wallet.sign(asked["message"])
            if granted := await self.post("/api/passes", challenge=asked["challenge"], signature=signature):
                self.pass_key = granted["key"]

    async def invite(self) -> str:
        return str((await self.post(f"/api/{self._played.slug}/invitations", pass_key=self.pass_key))["id"])

    async def meet(self, link: str) -> str:
        """The id of the match, once it has started. If an outage makes the ready check lapse, meet again."""
        while True:
            async for message in self._messages(f"/api/{self._played.slug}/lobby/{link}"):
                assert message["type"] == "found" or not message["final"], message
            if await self.get_ready(match_id := message["match_id"]):
                return str(match_id)

    async def get_ready(self, match_id: str) -> bool:
        """Answer a ready check, and say whether the match has started."""
        both_ready = False
        answering = asyncio.create_task(self._keep_sending("ready"))
        try:
            async with aclosing(self._messages(f"/api/{self._played.slug}/matches/{match_id}")) as messages:
                async for message in messages:
                    if message["type"] == "welcome":
                        await self.send("ready")
                    elif message["type"] == "state" and message["status"] != "ready_check":
                        return bool(message["status"] != "called_off")
                    elif message["type"] == "state" and all(message["ready"]) and not both_ready:
                        both_ready = True
                        await self.send("ready")
        finally:
            answering.cancel()
        raise AssertionError(message)

    async def _sign(self, seat: int, state: Message) -> None:
        issued = {"ticket": state["ticket"]["text"], "message_template": state["ticket"]["message_template"]}
        score = state["outcome"]["opponent_score" if seat else "score"]
        await self._keep_sending(
            "sign", signature=self._wallet.sign(score_message(issued, self.moves, score))
        )

    async def _keep_sending(self, kind: str, **fields: object) -> None:
        while True:
            await self.send(kind, **fields)
            await asyncio.sleep(2 * RETRY_S)
