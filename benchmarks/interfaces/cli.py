"""`python -m benchmarks.interfaces`. Its output is kept in README.md, beside this file."""

from statistics import median

import click

import rules
from benchmarks.interfaces import calls, site
from benchmarks.speed.bursts import floor_us

_PARTS = ("verifier", "site")


@click.command()
@click.option("--only", multiple=True, type=click.Choice(_PARTS), help="Measure this part. May be repeated.")
@click.option("--repeats", default=100, show_default=True, type=click.IntRange(1), help="Of each request.")
@click.option(
    "--rounds", default=10_000, show_default=True, type=click.IntRange(100), help="Of a large site."
)
def main(only: tuple[str, ...], repeats: int, rounds: int) -> None:
    """Print the CPU of each feature through HTTP, both clients, the commands and the pages."""
    check_s = median(floor_us() for _ in range(9)) / 1e6
    build = "compiled" if rules.COMPILED else "uncompiled"
    click.echo(f"One check took {check_s * 1e6:.0f} µs. The rules ran {build}.")
    if "verifier" in (only or _PARTS):
        click.echo(f"\n{calls.measure(repeats, check_s)}")
    if "site" in (only or _PARTS):
        click.echo(f"\n{site.measure(repeats, rounds, check_s)}")
