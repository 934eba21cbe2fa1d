"""`python -m benchmarks.site_audit`: the peak memory of `leaderboard audit`, on a large site and a tenth.

Each entry is a signed round of Noku with a wallet of its own, so each is a row of three boards. The rounds
take turns among a few logs, which have seven flips so that none is a copy. The site is a real process.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path

import click
from sqlalchemy import update

from benchmarks.rig.installed import child_variables
from benchmarks.rig.report import table
from benchmarks.rig.rounds import GAMES, Game, Round, claim_of, noku_game, played
from benchmarks.rig.usage import MB, cpu_s, peak_memory_mb
from leaderboard import built_in
from leaderboard.accepts import entries
from leaderboard.accepts.projections import POSITIONS
from leaderboard.accepts.records import Record, read_record
from leaderboard.app import open_database
from leaderboard.boards.ranking import Ranking, Standing
from leaderboard.boards.standings import Boards, boards_of
from leaderboard.built_in import noku
from leaderboard.catalog import Catalog
from leaderboard.counting import projections_of
from leaderboard.log import store, tree
from leaderboard.log.accepts import leaf_of
from leaderboard.moderation.schema import SCANNED
from leaderboard.runtime.settings import Settings
from leaderboard.storage import Connection, upsert
from tests.leaderboard.process import served
from tests.support.processes import environment

_ENTRIES_A_WRITE = 5_000
_SAMPLE_EVERY_S = 0.05


@click.command()
@click.option("--entries", "size", default=1_000_000, type=click.IntRange(10), show_default=True)
def main(size: int) -> None:
    """Fill a site, serve it, and audit it over loopback."""
    began, rows = time.monotonic(), [measure(size // 10)]
    minutes = (time.monotonic() - began) * 10 / 60
    click.echo(f"{size:,} entries will take about {minutes:.0f} minutes, and {size * 5e-6:.1f} GB.", err=True)
    rows.append(measure(size))
    click.echo(
        table(
            ("Entries", "Rows compared", "Peak memory", "Temporary file", "Time", "Entries a CPU second"),
            rows,
        )
    )


def measure(size: int) -> Sequence[str]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        _fill(folder / "boards", size)
        with served(folder) as site, (folder / "said").open("w+") as said:
            began = time.monotonic()
            command = [sys.executable, "-m", "leaderboard", "audit", site.url]
            with subprocess.Popen(command, stdout=said, env=environment(**child_variables())) as audit:
                peak_mb = disk_mb = spent_s = 0.0
                while audit.poll() is None:
                    peak_mb, spent_s = max(peak_mb, peak_memory_mb(audit.pid)), cpu_s(audit.pid)
                    disk_mb = max(disk_mb, _unlinked_mb(audit.pid))
                    time.sleep(_SAMPLE_EVERY_S)
            took_s = time.monotonic() - began
            said.seek(0)
            summary = said.read()
    if audit.returncode or f"signed by every player: {size:,}." not in summary:
        raise click.ClickException(f"The audit did not pass the site: {summary[-1000:]}")
    rows = summary.partition(" rows.")[0].rpartition(" ")[2]
    return (
        f"{size:,}",
        rows,
        f"{peak_mb:.1f} MB",
        f"{disk_mb:,.0f} MB",
        f"{took_s:,.0f} s",
        f"{size / spent_s:,.0f}",
    )


def _unlinked_mb(pid: int) -> float:
    """The size of the files that a process holds open, and that have no name."""
    with suppress(OSError):
        files = [each.stat() for each in Path(f"/proc/{pid}/fd").iterdir()]
        return sum(each.st_size for each in files if not each.st_nlink) / MB
    return 0


def _fill(data: Path, size: int) -> None:
    """In bulk, and with only what an audit reads. No projection or detector is left anything to do."""
    boards: set[str] = set()
    numbered = enumerate(_records(size), 1)
    with open_database(Settings(data=data)) as database:
        while batch := list(islice(numbered, _ENTRIES_A_WRITE)):
            with database.transaction(write=True) as db:
                boards |= _store(db, batch)
        with database.transaction(write=True) as db:
            for ranking in (Ranking(db, board) for board in boards):
                ranking.index(ranking.places())
            projections = projections_of(Catalog(built_in.GAMES))
            upsert(
                db, POSITIONS, [{"name": projection.name, "last_entry": size} for projection in projections]
            )
            db.execute(update(SCANNED).values(last_entry=size))


def _store(db: Connection, batch: Sequence[tuple[int, Record]]) -> set[str]:
    aliases, standings = store.aliases(db), dict[str, list[Standing]]()
    for number, record in batch:
        entries.add(db, record)
        verdict = record.verdict
        for board in (boards.board_of(record) for boards in boards_of(noku.GAME).values()):
            place = board.place(verdict.score, None, verdict.accepted_at, number)
            standings.setdefault(board.name, []).append(Standing(place, verdict.wallet, number))
    store.append_all(db, ((leaf_of(record, aliases), record.verdict.ticket_id) for _, record in batch))
    tree.grow_fully(db)
    for name, rows in standings.items():
        Ranking(db, name).load(rows)
    return set(standings)


def _records(size: int) -> Iterator[Record]:
    return (read_record(claim_of(Round(_short_game(number % GAMES))).record) for number in range(size))


@cache
def _short_game(number: int) -> Game:
    game = noku_game(number)
    return played(game.ruleset, game.setup, game.moves[: Boards.fewest_moves_to_copy - 1])


if __name__ == "__main__":
    main()
