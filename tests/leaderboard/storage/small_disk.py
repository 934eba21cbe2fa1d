"""Fills a real disk with reports, lets their rounds expire, and prints what the site then does.

    python -m tests.leaderboard.storage.small_disk FOLDER [RELEASED_DATABASE.gz]

`FOLDER/disk` is the small disk. It holds the site's database and its verifier's ledger.
"""

import asyncio
import gzip
import json
import shutil
import sys
from itertools import product
from pathlib import Path

from leaderboard.solo.host import SEALER
from leaderboard.storage.sqlite import FILE_NAME, SqliteDatabase
from tests.leaderboard.catalog.games import GameSite
from tests.leaderboard.rounds import posted
from tests.leaderboard.sdk.games import write_games
from tests.support.clock import ManualClock
from tests.support.wallets import Wallet

CANDLE = "/api/games/candle/1"
MOVES = [[0, 2**53 - 1, 2**53 - 1]] * 1000


async def fill(site):
    """Gives the site's word on why it takes no more."""
    tickets = [(await site.post(f"{CANDLE}/tickets", wallet=Wallet().address))["ticket"] for _ in range(20)]
    for first, ticket in product(range(0, 200_000, len(MOVES)), tickets):
        answer = await site.http.post(
            f"{CANDLE}/reports", json={"ticket": ticket, "from": first, "moves": MOVES}
        )
        if answer.status != 200:
            return (await answer.json())["detail"]
    return "It never filled."


async def main(folder, released=None):
    disk, said = folder / "disk", []
    file = disk / "boards" / FILE_NAME
    if released:
        file.parent.mkdir()
        file.write_bytes(gzip.decompress(Path(released).read_bytes()))
        SqliteDatabase._let_the_file_shrink = lambda _: None  # As where the start found no room for a copy.
    async with GameSite(disk, ManualClock(), games=write_games(folder / "games")) as site:
        for player in ("amber", "slate"):
            await site.app[SEALER].forget_those_expired()
            refusal, full_bytes = await fill(site), file.stat().st_size
            site.clock.advance(24 * 3_600_000)
            await site.app[SEALER].forget_those_expired()
            sizes = {"full": full_bytes, "after": file.stat().st_size, "free": shutil.disk_usage(disk).free}
            said.append({"refusal": refusal, "verdict": (await posted(site, player))["verdict"], **sizes})
    print(json.dumps(said))


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), *sys.argv[2:]))
