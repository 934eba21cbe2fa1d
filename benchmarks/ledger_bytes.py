"""`python -m benchmarks.ledger_bytes`: what an accepted Noku round takes up in each ledger."""

import asyncio
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import click

from benchmarks.rig.prefill import prefill
from benchmarks.rig.rounds import claim_of, noku_rounds
from tests.support.redis_servers import RedisServer
from verifier.ledger import LedgerSettings
from verifier.ledger.sqlite.folder import DATABASE_NAME


def _in_redis(rounds: int) -> tuple[int, int]:
    with RedisServer() as server:
        settings = LedgerSettings(redis_url=server.url)
        asyncio.run(prefill(settings, 0))
        empty = int(server.info()["used_memory"])
        asyncio.run(prefill(settings, rounds))
        full = int(server.info()["used_memory"])
        server.command("DEL", "verifier:{all}:feed")
        tickets = int(server.info()["used_memory"]) - empty
        return tickets, full - empty - tickets


def _in_sqlite(rounds: int) -> tuple[int, int]:
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(prefill(LedgerSettings(data_dir=Path(folder)), rounds))
        path = Path(folder) / DATABASE_NAME
        with closing(sqlite3.connect(path, isolation_level=None)) as database:
            database.execute("DELETE FROM feed")
            (feed,) = database.execute(
                "SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size"
            ).fetchone()
        return path.stat().st_size - feed, feed


@click.command()
@click.option("--rounds", default=20_000, show_default=True, type=click.IntRange(1))
def main(rounds: int) -> None:
    """Store copies of one real round, and print the bytes that each takes."""
    claim = claim_of(*noku_rounds(1))
    click.echo("| Bytes a round | Used ticket | Feed record | Both |\n|---|--:|--:|--:|")
    for name, (tickets, feed) in {
        "As JSON": (len(claim.verdict) * rounds, len(claim.record) * rounds),
        "In Redis's memory": _in_redis(rounds),
        "In SQLite's file": _in_sqlite(rounds),
    }.items():
        click.echo(
            f"| {name} | {tickets // rounds:,} | {feed // rounds:,} | {(tickets + feed) // rounds:,} |"
        )


if __name__ == "__main__":
    main()
