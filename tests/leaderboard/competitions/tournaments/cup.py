"""A tournament on a test's site, whose players go by their names."""

from functools import cache

from leaderboard.catalog import CATALOG
from leaderboard.competitions.tournaments import makers
from leaderboard.competitions.tournaments.routes import DRIVER
from leaderboard.competitions.tournaments.terms import Terms
from leaderboard.competitions.tournaments.tournament import CALL_MS
from tests.leaderboard.live.players import Game, a_tick, pass_for
from tests.support.games import WIPE_OUT
from tests.support.vectors import vectors
from tests.support.wallets import Wallet

HOUR_MS = 3_600_000


@cache
def wipe_out_by_slate():
    logs = [
        each["moves"]
        for each in vectors("beads")
        if {"result": "loss", "ending": "wipe_out"}.items() <= each.get("outcome", {}).items()
    ]
    return [[at_ms, *path] for at_ms, (_, *path) in enumerate(min(logs, key=len), 1)]


def address(name):
    return Wallet(name).address


def terms(site, **changes):
    return {"title": "Friday cup", "game": "beads/1", "starts_at": site.clock() + HOUR_MS} | changes


class Cup:
    def __init__(self, site, tournament_id=None):
        self.site, self.id, self.passes, self.names = site, tournament_id, {}, {}

    @classmethod
    async def make(cls, site, *, by_operator=False, **changes):
        if by_operator:
            asked = Terms(**terms(site, **changes))
            return cls(
                site,
                (
                    await site.database.write(
                        makers.make, None, asked, site.app[CATALOG].matches, site.clock()
                    )
                ).id,
            )
        cup = cls(site)
        made = await site.post(
            "/api/tournaments", terms=terms(site, **changes), **await cup.signed_in("maker")
        )
        cup.id = made["id"]
        return cup

    @classmethod
    async def start(cls, site, names, **changes):
        """With no ratings, the seeds are in the order of the names."""
        cup = await cls.make(site, starts_at=site.clock() + CALL_MS, **changes)
        for name in names:
            await cup.post(name, "sign-ups")
        await cup.wait(CALL_MS)
        return cup

    async def signed_in(self, name):
        if name not in self.passes:
            self.passes[name], self.names[address(name)] = await pass_for(self.site, Wallet(name)), name
        return {"pass": self.passes[name]}

    async def post(self, name, path, **body):
        return await self.site.post(
            f"/api/tournaments/{self.id}/{path}", **body, **await self.signed_in(name)
        )

    async def view(self, query=""):
        return await self.site.get(f"/api/tournaments/{self.id}{query}")

    async def wait(self, ms=0):
        """Let time pass, and return once the driver has nothing more to do."""
        self.site.clock.advance(ms)
        before = None
        for _ in range(50):
            await a_tick(self.site)
            for step in (await self.site.app[DRIVER].due_steps()).values():
                await step()
            view = await self.view()
            if (now := (view["stamp"], set(await self.site.app[DRIVER].due_steps()))) == before:
                return view
            before = now
        raise AssertionError("the tournament never came to rest")

    async def boards(self, round=None):
        """Each as the two names, with the result once there is one."""
        view = await self.view(f"?round={round or ''}")
        return [
            self._in_words(each) for each in view["pairings"] if each["round"] == (round or view["round"])
        ]

    def _in_words(self, pairing):
        players = "-".join(self.names[each] for each in (pairing["first"], pairing["second"]) if each)
        return " ".join(filter(None, [players, pairing["result"], pairing["walkover"] and "walkover"]))

    async def table(self):
        return [
            (row["place"], self.names[row["wallet"]], row["points"])
            for row in (await self.view())["standings"]
        ]

    async def medals(self, name):
        return (await self.site.get(f"/api/tournaments/players/{address(name)}/honours"))["medals"]

    async def part(self, name):
        parts = (await self.site.get(f"/api/tournaments/players/{address(name)}/calls"))["parts"]
        return next((each for each in parts if each["tournament"]["id"] == self.id), None)

    async def answer_call(self, name, kind=Game, slug="beads"):
        """The match that this player is called to, with both players' pages open."""
        pairing = (await self.part(name))["pairing"]
        names = [self.names[pairing[seat]] for seat in ("first", "second")]
        passes = [self.passes[each] for each in names]
        game = kind(self.site, [Wallet(each) for each in names], passes, pairing["match_id"], slug=slug)
        await game.rejoin()
        return game

    async def win(self, name, *, sign=True):
        """Play this player's match of Beads to a win, from either side."""
        game = await self.answer_call(name)
        await game.get_ready()
        await game.play(WIPE_OUT if game.wallets[0].address == address(name) else wipe_out_by_slate())
        if sign:
            await game.sign(0, 1)
            await game.amber.until(status="verified")
        await self.wait()
        return game

    async def give_up(self, name):
        game = await self.answer_call(name)
        await game.seats[game.wallets[1].address == address(name)].send("decline")
        await game.amber.until(status="called_off")
        await self.wait()
