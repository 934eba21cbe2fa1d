"""How long a small write waits while `leaderboard review hide` has a large ladder rebuilt.

python -m benchmarks.ratings [--matches 50000]

The matches are simulated, among a tenth as many wallets. The write stands for a live move.
"""

import argparse
import asyncio
import random
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from statistics import median, quantiles

from benchmarks.rig.usage import ended_children_cpu_s
from leaderboard.accepts.entries import ENTRIES
from leaderboard.boards.selection import Selection
from leaderboard.built_in import beads
from leaderboard.identity.players import mark_guest
from leaderboard.ratings import results
from leaderboard.ratings.ladder import MATCHES, Ladder
from leaderboard.ratings.rebuild import rebuild
from leaderboard.schema import SCHEMA
from leaderboard.storage import Connection, Database, insert_many
from leaderboard.storage.locate import database_at
from leaderboard.storage.transfer import settle
from tests.support.postgres import Postgres

LADDER = Ladder(beads.GAME.name)
PAUSE_S = 0.01
CALM_S = 3


def fill(db: Connection, matches: int) -> None:
    chance, numbers = random.Random(0), range(1, matches + 1)
    pairs = ((f"user:{each}" for each in chance.sample(range(matches // 10), 2)) for _ in numbers)
    rows = (
        (n, f"{n:032x}", LADDER.game, *pair, 0, n, None, "{}", b"", None) for n, pair in enumerate(pairs, 1)
    )
    insert_many(db, ENTRIES, rows)
    insert_many(db, MATCHES, ((LADDER.game, n, chance.choice(["win", "loss"])) for n in numbers))
    settle(db, SCHEMA)


async def write_until(database: Database, done: Callable[[], bool]) -> str:
    """Gives the median, the 99th percentile and the longest wait."""
    waits_ms: list[float] = []
    while len(waits_ms) < 2 or not done():
        began = time.perf_counter()
        await database.write(mark_guest, str(began))
        waits_ms.append(1000 * (time.perf_counter() - began))
        await asyncio.sleep(PAUSE_S)
    p99 = quantiles(waits_ms, n=100, method="inclusive")[-1]
    return f"{median(waits_ms):.1f}, {p99:.0f}, {max(waits_ms):.0f} ms"


async def measure(folder: Path, url: str | None, matches: int) -> str:
    with database_at(folder, url) as database:
        database.claim()
        database.migrate(SCHEMA)
        with database.transaction(write=True) as db:
            fill(db, matches)
        await rebuild(database, LADDER)
        calm_until = time.monotonic() + CALM_S
        calm = await write_until(database, lambda: time.monotonic() > calm_until)

        began, began_cpu_s = time.monotonic(), ended_children_cpu_s()
        where = ("--database", url) if url else ("--data", str(folder))
        hide = (sys.executable, "-m", "leaderboard", "review", "hide", f"{1:032x}", *where)
        command = await asyncio.create_subprocess_exec(*hide, stdout=asyncio.subprocess.DEVNULL)
        busy = await write_until(database, lambda: command.returncode is not None)
        took_s, spent_s = time.monotonic() - began, ended_children_cpu_s() - began_cpu_s
        if await database.read(rated_matches, matches) != matches - 1:
            raise SystemExit("The ladder does not have every match but the hidden one.")
    return f"{took_s:.0f} s | {spent_s:.1f} s | {calm} | {busy}"


def rated_matches(db: Connection, matches: int) -> int:
    pages = range(1, matches // 10 // results.PAGE_ROWS + 2)
    return sum(
        row.wins
        for page in pages
        for row in results.ladder_page(db, LADDER, Selection(results.PAGE_ROWS, page)).rows
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=50_000)
    matches = max(parser.parse_args().matches, 100)
    print(
        f"| {matches:,} matches | The command | Its CPU | A write before: median, p99, longest | Meanwhile |"
    )
    print("|---|---:|---:|---:|---:|")
    for kind in ("SQLite", "PostgreSQL"):
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            url = stack.enter_context(Postgres(durable=True)).url() if kind == "PostgreSQL" else None
            print(f"| {kind} | {asyncio.run(measure(folder, url, matches))} |", flush=True)


if __name__ == "__main__":
    main()
