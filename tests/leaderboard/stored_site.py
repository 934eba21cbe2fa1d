"""A site that a release wrote, served by today's code from the moment at which it stopped."""

import json

from tests.leaderboard.site import Site
from tests.support.stored import unpack


class StoredSite(Site):
    """`facts` is what the release's site answered, and what it left under way."""

    def __init__(self, name, folder, clock, **settings):
        unpack(name, folder)
        self.facts = json.loads((folder / "facts.json").read_text())
        clock.now_ms = self.facts["now"]
        games = folder / "games" if (folder / "games").exists() else None
        super().__init__(folder, clock, data=folder / "data/leaderboard", games=games, **settings)

    async def start_verifier(self):
        own = self.settings.data / "verifier"
        keys = tuple(json.loads((own / "keys.json").read_text())["keys"])
        await super().start_verifier(own, keys=keys, games=self.settings.games)
