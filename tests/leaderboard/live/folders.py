"""A site with game folders for two, and matches of them."""

import json

from tests.leaderboard.catalog.games import GameSite, write
from tests.leaderboard.live.players import Game
from tests.support.matches import BIDS, RACE

TURN_MS = 60_000
FRAGILE = RACE.replace("state.moves++;", 'if (steps === 3) throw new Error("boom"); state.moves++;')
GAMES = {"race": (RACE, {}), "bids": (BIDS, {"hidden": True}), "fragile": (FRAGILE, {})}


def folder_site(tmp_path, clock, database_url, names=("race", "bids")):
    for name in names:
        rules, fields = GAMES[name]
        write(tmp_path / f"games/{name}/rules.js", rules)
        write(tmp_path / f"games/{name}/game.json", json.dumps({"name": f"{name}/1", "players": 2} | fields))
    return GameSite(tmp_path, clock, database=database_url, games=tmp_path / "games")


class FolderMatch(Game):
    @classmethod
    async def of(cls, name, site, *names, **options):
        return await cls.start(site, *names, slug=f"games/{name}/1", **options)

    async def offer(self, seat, *numbers):
        index = self.seats[seat].state["moves_made"]
        await self.seats[seat].send("move", index=index, path=numbers)
        return index

    async def move(self, seat, *numbers):
        await self.seats[seat].until(turn=lambda turn: seat in turn)
        index = await self.offer(seat, *numbers)
        return await self.seats[seat].until(moves_made=index + 1)

    async def race(self, *steps):
        for number, each in enumerate(steps):
            await self.move(number % 2, each)

    async def verified(self):
        await self.sign(0, 1)
        state = await self.amber.until(status="verified")
        return await self.site.get(f"/api/{self.slug}/results/{state['ticket']['id']}")
