"""How the public log's costs grow with its size, on both databases.

python -m benchmarks.public_log [--entries 1000000] [--database sqlite|postgres]

The entries are simulated and unsigned, with 50 moves each. They are stored first, and then logged as an
upgrade does it. Both sizes are timed in turns, so that a busy machine slows them alike.
"""

import argparse
import random
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median

from leaderboard.accepts.access import Access
from leaderboard.accepts.entries import ENTRIES
from leaderboard.accepts.projections import POSITIONS
from leaderboard.competitions.contexts import CONTEXTS
from leaderboard.log import history, leaves, records, store, tree
from leaderboard.schema import SCHEMA
from leaderboard.storage import Connection, Database, insert_many
from leaderboard.storage.locate import database_at
from leaderboard.storage.transfer import settle
from tests.leaderboard.simulated import record
from tests.support.postgres import Postgres

REPEATS = 50
MOVES = [[step, step % 25] for step in range(50)]


@contextmanager
def upgraded(url: str | None, size: int) -> Iterator[tuple[Database, float]]:
    """A site of this many entries, and the seconds that logging them took."""
    with tempfile.TemporaryDirectory() as folder, database_at(Path(folder), url) as database:
        database.migrate(SCHEMA)
        with database.transaction(write=True) as db:
            rows = (
                (n, f"{n:032x}", "noku/1", f"user:{n}", None, 0, n, None, "{}", record(n, moves=MOVES), None)
                for n in range(1, size + 1)
            )
            insert_many(db, ENTRIES, rows)
            insert_many(db, POSITIONS, [(history.NAME, 0)])
            settle(db, SCHEMA)
        began_s = time.perf_counter()
        database.migrate(SCHEMA)
        took_s = time.perf_counter() - began_s
        with database.transaction(write=True) as db:
            settle(db, SCHEMA)
        yield database, took_s


def add_a_leaf(db: Connection, _size: int) -> object:
    store.append(db, leaves.Review(action="approve", subject="0" * 32, at=0))
    return tree.grow(db)


CASES: dict[str, Callable[[Connection, int], object]] = {
    "A leaf and its checkpoint, before the flush": add_a_leaf,
    "A proof": lambda db, size: tree.find_proof(db, f"{random.randint(1, size):032x}"),
    "A page of 256 records": lambda db, size: records.page(
        db, CONTEXTS, Access(), random.randint(0, size - 256), size
    ),
}


def time_ms(database: Database, case: Callable[[Connection, int], object], size: int) -> float:
    with database.transaction(write=True) as db:
        began_s = time.perf_counter()
        case(db, size)
        return 1000 * (time.perf_counter() - began_s)


def report(kind: str, large: int) -> None:
    sizes = (max(large // 100, 256), large)
    with ExitStack() as stack:
        server = stack.enter_context(Postgres(durable=True)) if kind == "postgres" else None
        sites = {
            size: stack.enter_context(upgraded(server and server.new_database(), size)) for size in sizes
        }
        medians = {"The upgrade, for each entry": [1000 * sites[size][1] / size for size in sizes]}
        for label, case in CASES.items():
            turns = [[time_ms(sites[size][0], case, size) for size in sizes] for _ in range(REPEATS)]
            medians[label] = [median(each) for each in zip(*turns, strict=True)]
    print(f"| {kind}: in ms | {sizes[0]:,} entries | {large:,} entries | Ratio |\n|---|---:|---:|---:|")
    for label, (small_ms, large_ms) in medians.items():
        print(f"| {label} | {small_ms:.2f} | {large_ms:.2f} | {large_ms / small_ms:.1f} |")
    print(flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=1_000_000, help="the size of the larger log")
    parser.add_argument("--database", choices=("sqlite", "postgres"), help="one of them alone")
    asked = parser.parse_args()
    for kind in [asked.database] if asked.database else ["sqlite", "postgres"]:
        report(kind, max(asked.entries, 512))


if __name__ == "__main__":
    main()
