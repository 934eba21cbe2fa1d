"""`python -m benchmarks.dailies`: what `/api/events/today` costs on a site with 100 games, and with one.

Every daily has been played. The two sites are asked in turns, and the client's CPU is counted too.
"""

import argparse
import asyncio
import tempfile
import time
from contextlib import AsyncExitStack
from pathlib import Path
from statistics import median

from tests.leaderboard.catalog.games import GameSite
from tests.leaderboard.competitions.events.players import Player
from tests.support.clock import ManualClock
from tests.support.folders import add_game
from tests.support.wallets import submission

PATH = "/api/events/today"
RULES = "export const start = () => ({}), play = () => {}, score = () => 1;"
REPEATS = 31


async def played_site(stack: AsyncExitStack, games: int) -> GameSite:
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    for number in range(games):
        add_game(folder / "games", f"game-{number}/1", RULES)
    site = await stack.enter_async_context(
        GameSite(folder, ManualClock(), games=folder / "games", built_in=("none",))
    )
    player = await Player(site, "ann").sign_in()
    for daily in (await site.get(PATH))["dailies"]:
        round_ = submission(await player.ticket(daily), [], player.wallet, 1)
        await site.post(f"/api/games/{daily['game']}/scores", **round_)
    if [daily["players"] for daily in (await site.get(PATH))["dailies"]] != [1] * games:
        raise SystemExit("A daily lacks its player.")
    return site


async def cpu_ms(site: GameSite) -> float:
    began = time.process_time()
    await site.get(PATH)
    return 1000 * (time.process_time() - began)


async def report(games: int) -> None:
    async with AsyncExitStack() as stack:
        sites = [await played_site(stack, count) for count in (1, games)]
        turns = [[await cpu_ms(site) for site in sites] for _ in range(REPEATS)]
    one_ms, many_ms = map(median, zip(*turns, strict=True))
    ratio = many_ms / one_ms
    print(f"CPU of {PATH}: {one_ms:.1f} ms with 1 game, {many_ms:.1f} ms with {games}: {ratio:.1f} times.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100)
    asyncio.run(report(parser.parse_args().games))
