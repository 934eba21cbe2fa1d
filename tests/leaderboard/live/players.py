"""Players and watchers that speak to the leaderboard's sockets as its page does."""

import asyncio
import json

from leaderboard.live import store
from leaderboard.live.app_keys import ERRANDS, REFEREE, REGISTRY
from leaderboard.live.scheduler import Scheduler
from leaderboard.web.app_keys import OUTAGES, SITE_CLOCK
from tests.support.vectors import vectors
from tests.support.wallets import Wallet, score_message

PATIENCE_S = 30


class Socket:
    def __init__(self, socket):
        self.socket = socket
        self.state = None
        self.heard = []

    async def send(self, kind, **fields):
        await self.socket.send_json({"type": kind, **fields})

    async def next(self, *kinds, **expected):
        """Read on to a message of such a type. An expected value may be a function that tests the field."""
        seen = None
        try:
            async with asyncio.timeout(PATIENCE_S):
                async for frame in self.socket:
                    self.heard.append(seen := json.loads(frame.data))
                    if seen["type"] == "state":
                        known = self.state["moves"][: seen["moves_from"]] if self.state else []
                        self.state = seen = seen | {"moves": known + seen["moves"]}
                    if seen["type"] in kinds and _has(seen, expected):
                        return seen
        except TimeoutError:
            pass
        raise AssertionError(f"no {kinds} with {expected} came; the last message was {seen}")

    async def until(self, **expected):
        """The state, once it is as expected."""
        if not (self.state and _has(self.state, expected)):
            await self.next("state", **expected)
        return self.state

    async def refusal(self, kind, **fields):
        await self.send(kind, **fields)
        return await self.next("refusal")

    async def insist(self, index, path):
        """Send a move again until it is taken, as the page does."""
        async with asyncio.timeout(PATIENCE_S):
            while len(self.state["moves"]) <= index:
                await self.send("move", index=index, path=path)
                if (await self.next("state", "refusal"))["type"] == "refusal":
                    await asyncio.sleep(0.3)

    async def clock_ms(self):
        await self.send("ping")
        return (await self.next("pong"))["clock_ms"]


def _has(message, expected):
    return all(
        want(message[name]) if callable(want) else message[name] == want for name, want in expected.items()
    )


async def connect(site, path, pass_key=None, slug="beads"):
    socket = Socket(await site.http.ws_connect(f"/api/{slug}/{path}"))
    await socket.send("hello", pass_key=pass_key)
    return socket


async def pass_for(site, wallet):
    asked = await site.post("/api/challenges", wallet=wallet.address)
    signature = wallet.sign(asked["message"])
    return (await site.post("/api/passes", challenge=asked["challenge"], signature=signature))["key"]


async def wait_in_lobby(site, pass_key, invitation_id=None, slug="beads"):
    socket = await connect(site, f"lobby/{invitation_id}" if invitation_id else "lobby", pass_key, slug)
    await socket.next("welcome")
    return socket


async def a_tick(site):
    """Return once the scheduler has had its say on the present time, for every match that is due."""
    await site.app[OUTAGES].beat()
    await site.app[REFEREE].probe()
    scheduler = Scheduler(site.app[REGISTRY], site.app[ERRANDS], site.app[REFEREE])
    for match_id, version in (await site.database.read(store.due, site.app[SITE_CLOCK]())).items():
        await scheduler.attend(match_id, version)


def shortest_match(ending):
    ended_so = [vector for vector in vectors("beads") if vector.get("outcome", {}).get("ending") == ending]
    return min(ended_so, key=lambda vector: len(vector["moves"]))


class Game:
    """A match between two wallets. Seat 0 is amber's."""

    def __init__(self, site, wallets, passes, match_id, slate_at=None, slug="beads"):
        """Slate uses the same site, unless `slate_at` is another."""
        self.site, self.sites, self.slug = site, [site, slate_at or site], slug
        self.wallets, self.passes, self.id = wallets, passes, match_id

    @classmethod
    async def start(cls, *arguments, **options):
        game = await cls.meet(*arguments, **options)
        await game.get_ready()
        return game

    @classmethod
    async def meet(cls, site, amber="amber", slate="slate", *, slate_at=None, slug="beads"):
        """Up to the ready check."""
        wallets = [Wallet(amber), Wallet(slate)]
        passes = [await pass_for(site, wallet) for wallet in wallets]
        invitation = await site.post(f"/api/{slug}/invitations", pass_key=passes[0])
        game = cls(site, wallets, passes, None, slate_at, slug)
        game.link = invitation["id"]
        places = zip(game.sites, game.passes, strict=True)
        for waiting in [await wait_in_lobby(place, key, game.link, slug) for place, key in places]:
            game.id = (await waiting.next("found"))["match_id"]
        await game.rejoin()
        return game

    async def get_ready(self):
        for seat in self.seats:
            await seat.send("ready")
        for seat in self.seats:
            await seat.until(ready=[True, True])
            await seat.send("ready")
        for seat in self.seats:
            await seat.until(status="playing")
        self.started_at = self.site.clock()

    async def rejoin(self):
        places = zip(self.passes, self.sites, strict=True)
        self.amber, self.slate = self.seats = [await self.join(key, place) for key, place in places]

    async def join(self, pass_key=None, site=None):
        socket = await connect(site or self.site, f"matches/{self.id}", pass_key, self.slug)
        await socket.next("state")
        return socket

    async def stored(self):
        return (await self.site.database.read(store.read, self.id)).match

    async def sealed(self):
        async with asyncio.timeout(PATIENCE_S):
            while (await self.stored()).seal is None:
                await asyncio.sleep(0.02)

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
