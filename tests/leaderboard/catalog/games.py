"""Small game folders on a site, and rounds of them."""

from contextlib import asynccontextmanager

from leaderboard.accepts.feed import FEED
from tests.leaderboard.site import Site
from tests.support.folders import DOORS, add_game
from tests.support.wallets import Wallet, submission

GOLF = """
    import { start } from "./parts/start.js";
    export { start };
    export function play(state, [, strokes]) {
      state.holes[state.next++ % 9] += strokes;
    }
    export const score = (state) => state.holes.reduce((a, b) => a + b);
    export const view = (state) => ({ holes: state.holes, note: "<img src=x>" });
"""
START = "\ufeffexport const start = () => ({ holes: Array(9).fill(0), next: 0 });\r\n"


def write_games(games):
    """Golf, where the least wins and an option is called `size`, and a hidden game. Gives golf's folder."""
    add_game(games, "doors/1", DOORS, hidden=True)
    options = {"size": ["small", "large", "18"]}
    golf = add_game(games, "golf/1", GOLF, title="Golf", best="low", unit="strokes", options=options)
    write(golf / "parts/start.js", START)
    return golf


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())


class GameSite(Site):
    """Its verifier has the leaderboard's `games`, unless it is told otherwise."""

    async def start_verifier(self, **settings):
        await super().start_verifier(**{"games": self.settings.games} | settings)


@asynccontextmanager
async def game_site(tmp_path, clock, **settings):
    golf = write_games(tmp_path / "games")
    async with GameSite(tmp_path, clock, games=golf.parent, **settings) as site:
        site.golf = golf
        yield site


async def golf_round(site, name, strokes, **asked):
    """Play through the verifier, as another host would. A name like `user:kim` has no wallet."""
    user = name.removeprefix("user:") if name.startswith("user:") else None
    who = {"user": user} if user else {"wallet": Wallet(name).address}
    issued = await site.verifier.post("/v1/tickets", {"game": "golf/1", **who, **asked})
    moves = [[0, each] for each in strokes]
    played = {"ticket": issued["ticket"], "moves": moves, "score": sum(strokes)}
    accept = await site.verifier.post(
        "/v1/verify", played if user else submission(issued, moves, Wallet(name), sum(strokes))
    )
    assert accept["verdict"] == "accept", accept
    await site.app[FEED].read_to_the_end()
    return accept["ticket_id"]
