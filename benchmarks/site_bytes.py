"""`python -m benchmarks.site_bytes`: what an accepted Noku round takes up in a site's database, for good.

Real rounds, each with a log of its own, go the way of any accept: into the entries, the log, the boards and
the detectors. They are all of one day.
"""

import asyncio
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import click

from benchmarks.rig.report import table
from benchmarks.rig.rounds import Round, claim_of, noku_game
from leaderboard import built_in
from leaderboard.accepts import entries
from leaderboard.accepts.projections import ENTRIES_A_WRITE, count_some
from leaderboard.accepts.records import Record, read_record
from leaderboard.catalog import Catalog
from leaderboard.counting import projections_of
from leaderboard.log import store, tree
from leaderboard.moderation.scanner import Scanner
from leaderboard.runtime.clock import wall_clock
from leaderboard.schema import SCHEMA
from leaderboard.storage import Connection
from leaderboard.storage.locate import database_at
from tests.support.postgres import Postgres

_SIZES = {
    "sqlite": "SELECT tbl_name, sum(pgsize) FROM dbstat JOIN sqlite_schema USING (name) GROUP BY 1",
    "postgresql": "SELECT relname, pg_total_relation_size(relid) FROM pg_stat_user_tables",
}
_PARTS = {
    "The entry and its record": ("entries",),
    "The public log": ("log_leaves", "log_tiles"),
    "Its places on three boards": ("board_entries",),
    "Its share of its player's standings": ("standings", "standing_spans"),
    "Finding copies and near copies": ("logs", "fingerprints"),
}
_CATALOG = Catalog(built_in.GAMES)


def records(rounds: int, rounds_a_player: int) -> list[Record]:
    players = max(1, rounds // rounds_a_player)
    played = (Round(noku_game(number), [f"player {number % players}"]) for number in range(rounds))
    return [read_record(claim_of(each).record) for each in played]


async def measure(accepts: Sequence[Record], url: str | None) -> Counter[str]:
    """The bytes that each table has gained, with its indexes."""
    with tempfile.TemporaryDirectory() as folder, database_at(Path(folder), url) as database:
        database.claim()
        database.migrate(SCHEMA)
        empty = await database.read(_sizes)
        for start in range(0, len(accepts), ENTRIES_A_WRITE):
            await database.write(count, accepts[start : start + ENTRIES_A_WRITE])
        # At once, or PostgreSQL's figure would hold old versions of the last tile, whose room is reused.
        await database.write(tree.grow_fully)
        await Scanner(database, _CATALOG.games, wall_clock).scan()
        gained = await database.read(_sizes) - empty
    del gained[store.QUEUE.name]  # It is empty again, and its room is reused.
    return gained


def count(db: Connection, accepts: Sequence[Record]) -> None:
    for record in accepts:
        entries.add(db, record)
    for projection in projections_of(_CATALOG):
        count_some(db, projection)


def _sizes(db: Connection) -> Counter[str]:
    return Counter({name: int(size) for name, size in db.exec_driver_sql(_SIZES[db.dialect.name])})


@click.command()
@click.option("--rounds", default=5_000, show_default=True, type=click.IntRange(1))
@click.option("--rounds-a-player", default=10, show_default=True, type=click.IntRange(1))
def main(rounds: int, rounds_a_player: int) -> None:
    """Count rounds into SQLite and PostgreSQL, and print the bytes that each takes."""
    accepts = records(rounds, rounds_a_player)
    with Postgres() as postgres:
        sizes = [asyncio.run(measure(accepts, url)) for url in (None, postgres.url())]
    rows = [
        (part, *(f"{sum(each[name] for name in names) // rounds:,}" for each in sizes))
        for part, names in _PARTS.items()
    ]
    rows.append(("All tables", *(f"{each.total() // rounds:,}" for each in sizes)))
    click.echo(table(("Bytes a round", "SQLite", "PostgreSQL"), rows))


if __name__ == "__main__":
    main()
