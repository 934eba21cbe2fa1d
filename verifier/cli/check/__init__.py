"""`verifier check`."""

from pathlib import Path

import click


@click.command()
@click.argument("folder", metavar="DIR", type=Path, default=".")
@click.option(
    "--rounds", type=click.IntRange(1), default=12, show_default=True, help="Random rounds to play."
)
@click.option("--keep", is_flag=True, help="Save some random logs in logs/, for later checks to replay.")
def check(folder: Path, rounds: int, keep: bool) -> None:
    """Test a game's folder, or each game in a folder of them.

    Loads the rules, replays the logs kept in logs/ and random ones, looks at what the exports give,
    points at what would differ in a page, and reports what a replay costs.

    Exits with 1 if there is an error. Warnings alone do not fail it.
    """
    from verifier.cli.check.checks import check_folder  # No other command should load the parser.

    if not check_folder(folder, rounds, keep):
        raise click.exceptions.Exit(1)
