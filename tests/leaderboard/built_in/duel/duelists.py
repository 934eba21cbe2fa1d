"""Two players of a duel, who speak to the sockets as its page does."""

from leaderboard.built_in.duel import GAME as LIVE_DUEL
from rules.duel import DUEL
from tests.leaderboard.live.players import Game

BLUE, CORAL = 0, 1
SLUG = LIVE_DUEL.slug


class Duel(Game):
    @classmethod
    async def meet(cls, site, *names, **options):
        return await super().meet(site, *names, slug=SLUG, **options)

    def set_clock(self, duel_ms):
        super().set_clock(LIVE_DUEL.pace.countdown_ms + duel_ms)

    def open_tile(self, seat, step):
        state = self.seats[seat].state
        legal = DUEL.legal_moves(state["setup"], state["moves"], 100 * step)
        return next(tile for _, side, tile in legal if side == seat)

    def asking(self, seat, step, tile):
        index = sum(side == seat for _, side, _ in self.seats[seat].state["moves"])
        return {"index": index, "path": [step, tile]}

    async def flip(self, seat, step, tile=None):
        """Gives the flip as the host took it."""
        tile, known = self.open_tile(seat, step) if tile is None else tile, self.seats[seat].state["moves"]
        await self.seats[seat].send("move", **self.asking(seat, step, tile))
        for socket in self.seats:
            await socket.until(moves=lambda moves: len(moves) > len(known))
        return self.seats[seat].state["moves"][-1]

    async def end(self):
        """Let the clock run out, sign, and give the verified state."""
        self.set_clock(DUEL.clock_ms + LIVE_DUEL.pace.grace_ms)
        await self.sign(BLUE, CORAL)
        return await self.seats[BLUE].until(status="verified")
