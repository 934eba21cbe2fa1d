import sys
import time
from itertools import islice
from random import Random

import click

from benchmarks.site_faults.history import examine
from benchmarks.site_faults.mishaps import FAULTS, schedule
from benchmarks.site_faults.run import run
from benchmarks.site_faults.stage import SET_UPS

_HEADER = """\
| Set-up | Rounds | Matches | Faults | Lost | Counted twice | Moves lost | Forfeits | Seconds |
|---|--:|--:|--:|--:|--:|--:|--:|--:|"""


@click.command()
@click.argument("set_ups", nargs=-1, type=click.Choice(list(SET_UPS)))
@click.option("--seed", default=1, show_default=True, help="Fixes the faults, but not their timing.")
@click.option("--rounds", default=40, show_default=True, help="How many are under way at once.")
@click.option("--matches", default=10, show_default=True, help="How many are under way at once.")
@click.option("--faults", default=40, show_default=True)
@click.option("--short", is_flag=True, help="6 rounds and 3 matches at once, and each kind of fault once.")
@click.option("--forgetful", is_flag=True, help="Excuse no outage, to see the run fail.")
def main(
    set_ups: tuple[str, ...], seed: int, rounds: int, matches: int, faults: int, short: bool, forgetful: bool
) -> None:
    """Play while things break, then check what the site shows. Exits 1 if anything is wrong with it."""
    click.echo(_HEADER)
    clean = True
    for set_up in set_ups or SET_UPS:
        if short:
            rounds, matches, faults = 6, 3, len(FAULTS[set_up])
        planned = islice(schedule(set_up, Random(seed)), faults)
        started_s = time.monotonic()
        history = run(set_up, planned, seed=seed, rounds=rounds, matches=matches, forgetful=forgetful)
        findings, seconds = examine(history), round(time.monotonic() - started_s)
        figures = (
            len(history.rounds),
            len(history.matches),
            history.faults.total(),
            *map(len, findings),
            seconds,
        )
        click.echo(f"| {SET_UPS[set_up]} | {' | '.join(f'{figure:,}' for figure in figures)} |")
        for kind, cases in findings._asdict().items():
            for case in cases[:5]:
                click.echo(f"{kind}: {case}", err=True)
        clean &= not any(findings)
    sys.exit(0 if clean else 1)


if __name__ == "__main__":
    main()
