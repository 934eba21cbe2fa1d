"""Players and watchers that speak to the leaderboard's sockets as its page does."""

import asyncio
import json

from tests.support.vectors import vectors
from tests.support.wallets import Wallet, score_message

PATIENCE_S = 30


class Socket:
    def __init__(self, socket):
        self.socket = socket
        self.state = None

    async def send(self, kind, **fields):
        await self.socket.send_json({"type": kind, **fields})

    async def next(self, kind, **expected):
        """Read on to a message of this type. An expected value may be a function that tests the field."""
        seen = None
        try:
            async with asyncio.timeout(PATIENCE_S):
                async for frame in self.socket:
                    seen = json.loads(frame.data)
                    if seen["type"] == "state":
                        self.state = seen
                    if seen["type"] == kind and _has(seen, expected):
                        return seen
        except TimeoutError:
            pass
        raise AssertionError(f"no {kind} with {expected} came; the last message was {seen}")

    async def until(self, **expected):
        """The state, once it is as expected."""
        if not (self.state and _has(self.state, expected)):
            await self.next("state", **expected)
        return self.state

    async def refusal(self, kind, **fields):
        await self.send(kind, **fields)
        return await self.next("refusal")

    async def clock_ms(self):
        await self.send("ping")
        return (await self.next("pong"))["clock_ms"]


def _has(message, expected):
    return all(
        want(message[name]) if callable(want) else message[name] == want for name, want in expected.items()
    )


async def connect(site, path, pass_key=None):
    socket = Socket(await site.http.ws_connect(f"/api/beads/{path}"))
    await socket.send("hello", pass_key=pass_key)
    return socket


async def pass_for(site, wallet):
    asked = await site.post("/api/beads/challenges", wallet=wallet.address)
    signature = wallet.sign(asked["message"])
    return (await site.post("/api/beads/passes", challenge=asked["challenge"], signature=signature))["key"]


async def wait_in_lobby(site, pass_key, invitation_id=None):
    socket = await connect(site, f"lobby/{invitation_id}" if invitation_id else "lobby", pass_key)
    await socket.next("welcome")
    return socket


def shortest_match(ending):
    ended_so = [vector for vector in vectors("beads") if vector.get("outcome", {}).get("ending") == ending]
    return min(ended_so, key=lambda vector: len(vector["moves"]))


class Game:
    """A match between two wallets. Seat 0 is amber's."""

    @classmethod
    async def start(cls, site, amber="amber", slate="slate"):
        game = cls()
        game.site, game.wallets = site, [Wallet(amber), Wallet(slate)]
        game.passes = [await pass_for(site, wallet) for wallet in game.wallets]
        game.id = (await site.post("/api/beads/invitations", pass_key=game.passes[0]))["id"]
        for waiting in [await wait_in_lobby(site, key, game.id) for key in game.passes]:
            await waiting.next("found")
        game.started_at = site.clock()
        await game.rejoin()
        return game

    async def rejoin(self):
        self.amber, self.slate = self.seats = [await self.join(key) for key in self.passes]

    async def join(self, pass_key=None):
        socket = await connect(self.site, f"matches/{self.id}", pass_key)
        await socket.next("state")
        return socket

    def set_clock(self, match_ms):
        self.site.clock.now_ms = self.started_at + match_ms

    async def play(self, log, first=0):
        """Make each move from number `first` on, at its own time."""
        for index, (at_ms, *path) in list(enumerate(log))[first:]:
            self.set_clock(at_ms)
            await self.seats[index % 2].send("move", index=index, path=path)
            await self.seats[index % 2].until(moves=log[: index + 1])

    def signature(self, seat):
        state = self.seats[seat].state
        issued = {"ticket": state["ticket"]["text"], "message_template": state["ticket"]["message_template"]}
        score = state["outcome"]["opponent_score" if seat else "score"]
        return self.wallets[seat].sign(score_message(issued, state["moves"], score))

    async def sign(self, *seats):
        for seat in seats:
            await self.seats[seat].until(status="signing")
            await self.seats[seat].send("sign", signature=self.signature(seat))
            await self.seats[seat].until(signed=lambda signed, seat=seat: signed[seat])

    async def finish(self, log):
        """Play a log that ends the match, sign it, and give the verified state."""
        await self.play(log)
        await self.sign(0, 1)
        return await self.amber.until(status="verified")
