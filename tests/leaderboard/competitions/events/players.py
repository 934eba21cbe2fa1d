"""Signed-in players, who make and play events through the routes that a page uses."""

from itertools import count

from leaderboard.competitions.events.routes import SETTLER
from leaderboard.competitions.events.settling import SETTLE_MS
from leaderboard.competitions.terms import DAY_MS
from tests.leaderboard.live.players import pass_for
from tests.leaderboard.rounds import ROUND_MS, signed
from tests.support.games import noku_round
from tests.support.wallets import Wallet

HOUR_MS = DAY_MS // 24

_attempts = count()


class Player:
    def __init__(self, site, name):
        self.site, self.name, self.wallet = site, name, Wallet(name)
        self.address = self.wallet.address

    async def sign_in(self):
        self.key = await pass_for(self.site, self.wallet)
        return self

    async def post(self, path, **body):
        return await self.site.post(f"/api/events{path}", **body, **{"pass": self.key})

    def terms(self, **terms):
        return {"title": "Friday cup", "game": "noku/1", "ends_at": self.site.clock() + HOUR_MS} | terms

    async def make(self, *, status=200, **terms):
        return await self.post("", terms=self.terms(**terms), status=status)

    def ticket_request(self, event, attempt=None):
        entry = {"id": event["id"], "pass": self.key, "attempt": attempt or f"attempt {next(_attempts)}"}
        return {"wallet": self.address, "event": entry}

    async def ticket(self, event, attempt=None, *, status=200):
        path = f"/api/games/{event['game']}/tickets"
        return await self.site.post(path, **self.ticket_request(event, attempt), status=status)

    async def finish(self, issued, every_steps=7, moves=None):
        """The body of a post, for a round of Noku."""
        moves = moves or noku_round(issued["setup"], every_steps)[0]
        self.site.clock.advance(ROUND_MS)
        seals = await self.site.post("/api/noku/seals", ticket=issued["ticket"], moves=moves)
        return signed(issued, self.name, moves, seals["seal"])

    async def play(self, event, **how):
        return await self.site.post("/api/noku/scores", **await self.finish(await self.ticket(event), **how))

    async def part_in(self, event):
        return (await self.site.get(f"/api/events/{event['id']}?wallet={self.address}"))["you"]


async def players(site, *names):
    return [await Player(site, name).sign_in() for name in names]


async def read(site, event, part="", **how):
    return await site.get(f"/api/events/{event['id']}{part}", **how)


async def table(site, event):
    return [(row["player"]["wallet"], row["score"]) for row in (await read(site, event, "/board"))["rows"]]


async def daily(site, game="noku/1"):
    return next(each for each in (await site.get("/api/events/today"))["dailies"] if each["game"] == game)


async def listed(site, which="open"):
    return [each["title"] for each in (await site.get(f"/api/events/{which}"))["events"]]


async def settle(site, event=None):
    """Do what is due, after the event has ended and its last ticket has expired if one is given."""
    if event:
        event = await read(site, event)
        last_ms = max(event["ends_at"], event["last_ticket_expires_at"] or 0)
        site.clock.advance(last_ms + SETTLE_MS + 1 - site.clock())
    await site.app[SETTLER].settle()
