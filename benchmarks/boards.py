"""How the queries of a board and of a ladder grow with their size, on both databases.

python -m benchmarks.boards [--entries 1000000] [--ratings 300000] [--database sqlite|postgres]

The entries are simulated and unsigned, one to a wallet. Nine in ten tie at one score, a third of those on
the tie-break too, and a thousand share each millisecond.
Both sizes are timed in turns, so that a busy machine slows them alike.
"""

import argparse
import hashlib
import json
import random
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path
from statistics import median

from sqlalchemy import func, select

from leaderboard.accepts import entries
from leaderboard.accepts.projections import POSITIONS, count_some
from leaderboard.accepts.records import read_record
from leaderboard.boards import overall, pages
from leaderboard.boards.board import Board
from leaderboard.boards.copies import LOGS
from leaderboard.boards.ranking import STANDINGS, Ranking, Standing
from leaderboard.boards.selection import PAGE_ROWS, Selection
from leaderboard.boards.standings import PLACES, boards_of
from leaderboard.built_in import beads, noku
from leaderboard.ratings import results
from leaderboard.ratings.ladder import RATINGS, Ladder, standing_of
from leaderboard.ratings.skill import Skill
from leaderboard.schema import SCHEMA
from leaderboard.storage import Connection, Database, insert_many
from leaderboard.storage.locate import database_at
from leaderboard.storage.transfer import settle
from tests.leaderboard.simulated import record
from tests.support.postgres import Postgres

TIE_BREAKS = (("time_ms", "low"),)
BOARDS = replace(boards_of(noku.GAME)["all"], tie_breaks=TIE_BREAKS)
LADDER = Ladder(beads.GAME.name)
BOARD = BOARDS.board("normal")
OVERALL = Board(BOARD.game, "", period="overall:level", tie_breaks=TIE_BREAKS, sums=True)
TIED_SCORE = 23
RECORD = bytes(1300)
"""As long as the record of a round of 60 flips."""
REPEATS = 31
SAMPLES = 25

Cases = dict[str, list[Callable[[], object]]]
"""Each figure is that of the slowest of its cases."""


def wallet(number: int) -> str:
    return hashlib.sha256(b"%d" % number).hexdigest()[:44]


def score(number: int) -> int:
    return TIED_SCORE if number % 10 else number // 10 % 26


def stats(number: int) -> dict[str, int]:
    return {"time_ms": number % 3}


def accepted_at(number: int) -> int:
    return 1_800_000_000_000 + number // 1000


def rank_all(db: Connection, name: str, standings: list[Standing]) -> None:
    ranks = Ranking(db, name)
    ranks.load(standings)
    ranks.index(sorted(standing.place for standing in standings))


def fill(db: Connection, size: int, ratings: int) -> None:
    numbers = range(1, size + 1)
    standings = [Standing(BOARD.place(score(n), stats(n), accepted_at(n), n), wallet(n), n) for n in numbers]
    rows = (
        (
            n,
            name[:32],
            BOARD.game,
            name,
            None,
            score(n),
            accepted_at(n),
            None,
            "{}",
            RECORD,
            json.dumps(stats(n)),
        )
        for _, name, n in standings
    )
    insert_many(db, entries.ENTRIES, rows)
    insert_many(db, PLACES, ((name, BOARD.name, place, n) for place, name, n in standings))
    insert_many(db, LOGS, ((name, accepted_at(n), n) for _, name, n in standings))
    insert_many(db, POSITIONS, [(BOARDS.name, size)])
    rank_all(db, BOARD.name, standings)
    rank_all(db, OVERALL.name, [overall.add_up(name, [place], BOARD.best) for place, name, _ in standings])
    overall.include(db, OVERALL, BOARD, wallet(1))

    rated = {wallet(n): 900 + n % 400 for n in range(ratings)}
    edition = LADDER.shown(db)
    insert_many(
        db, RATINGS, ((edition, name, *Skill(rating=rating, wins=1)) for name, rating in rated.items())
    )
    rank_all(db, edition, [standing_of(name, rating, 0) for name, rating in rated.items()])
    settle(db, SCHEMA)


def rank(db: Connection, name: str) -> int | None:
    return Ranking(db, BOARD.name).rank(name)


def counted_rank(db: Connection, name: str) -> int | None:
    standing = Ranking(db, BOARD.name).standing(name)
    assert standing
    return db.scalar(
        select(func.count()).where(STANDINGS.c.ranking == BOARD.name, STANDINGS.c.place <= standing.place)
    )


def cases(database: Database, size: int, ratings: int) -> Cases:
    def read(query: Callable[..., object], *arguments: object) -> Callable[[], object]:
        def run() -> object:
            with database.transaction(write=False) as db:
                return query(db, *arguments)

        return run

    numbers = count(size + 1)

    def store() -> None:
        number = next(numbers)
        text = record(number, wallet=wallet(number), score=TIED_SCORE, moves=[[0, 0]] * 60, level=BOARD.setup)
        with database.transaction(write=True) as db:
            entries.add(db, read_record(text))
            count_some(db, BOARDS)

    spread = random.Random(0).sample(range(1, size + 1), SAMPLES)
    last_tied = wallet(next(number for number in range(size, 0, -1) if number % 10))
    if read(rank, last_tied)() != read(counted_rank, last_tied)():
        raise SystemExit("The rank differs from a plain count.")

    def page(first_rank: int, board: Board = BOARD) -> Callable[[], object]:
        return read(pages.page_of, board, Selection(page=(first_rank - 1) // PAGE_ROWS + 1))

    around, friends = Selection(around=last_tied), Selection(players=frozenset(map(wallet, spread)))
    return {
        "The top page": [page(1)],
        "The last page": [page(size)],
        f"The slowest of {SAMPLES} random pages": [page(first) for first in spread],
        f"The slowest of {SAMPLES} random ranks": [read(rank, wallet(number)) for number in spread],
        '"Around me" for the last of the tied': [read(pages.page_of, BOARD, around)],
        f"{SAMPLES} friends": [read(pages.page_of, BOARD, friends)],
        f"The overall table: the slowest of {SAMPLES} random pages": [
            page(first, OVERALL) for first in spread
        ],
        'The overall table: "Around me"': [read(pages.page_of, OVERALL, around)],
        "Storing an accept and ranking it on one board and overall, synced to disk": [store],
        "A ladder's first page": [read(results.ladder_page, LADDER, Selection())],
        "A ladder's last page": [read(results.ladder_page, LADDER, Selection(page=ratings // PAGE_ROWS))],
        "A rank by a plain `count(*)`": [read(counted_rank, last_tied)],
    }


def slowest_medians_ms(*groups: list[Callable[[], object]]) -> list[float]:
    times: dict[Callable[[], object], list[float]] = {case: [] for group in groups for case in group}
    for _ in range(REPEATS):
        for case, taken in times.items():
            began = time.perf_counter()
            case()
            taken.append(1000 * (time.perf_counter() - began))
    return [max(median(times[case]) for case in group) for group in groups]


@contextmanager
def filled(url: str | None, size: int, ratings: int) -> Iterator[Cases]:
    with tempfile.TemporaryDirectory() as folder, database_at(Path(folder), url) as database:
        database.migrate(SCHEMA)
        with database.transaction(write=True) as db:
            fill(db, size, ratings)
        yield cases(database, size, ratings)


def report(kind: str, large: int, ratings: int) -> None:
    with ExitStack() as stack:
        server = stack.enter_context(Postgres(durable=True)) if kind == "postgres" else None
        few, many = (
            stack.enter_context(filled(server and server.new_database(), large // part, ratings // part))
            for part in (100, 1)
        )
        print(f"| {kind}: median, in ms | {large // 100:,} entries | {large:,} entries | Ratio |")
        print("|---|---:|---:|---:|")
        for label in many:
            small_ms, large_ms = slowest_medians_ms(few[label], many[label])
            print(f"| {label} | {small_ms:.2f} | {large_ms:.2f} | {large_ms / small_ms:.1f} |")
    print(f"\nThe ladders have {ratings // 100:,} and {ratings:,} ratings.\n", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=1_000_000, help="the size of the larger board")
    parser.add_argument("--ratings", type=int, default=300_000, help="the size of the larger ladder")
    parser.add_argument("--database", choices=("sqlite", "postgres"), help="one of them alone")
    asked = parser.parse_args()
    for kind in [asked.database] if asked.database else ["sqlite", "postgres"]:
        report(kind, max(asked.entries, 100 * SAMPLES), max(asked.ratings, 100 * PAGE_ROWS))


if __name__ == "__main__":
    main()
