"""`leaderboard rebuild-ladder`."""

import asyncio

import click

from leaderboard.cli.options import on_the_database
from leaderboard.ratings.ladder import Ladder, games_with_matches
from leaderboard.ratings.rebuild import Superseded, rebuild
from leaderboard.storage import Database


@click.command()
@on_the_database
def rebuild_ladder(database: Database) -> None:
    """Work out the ratings again from the stored results. Play goes on meanwhile."""
    rated = [rebuild_now(database, Ladder(game)) for game in asyncio.run(database.read(games_with_matches))]
    if None not in rated:
        click.echo(f"Rebuilt the ladder. Matches rated: {sum(filter(None, rated))}.")


def rebuild_now(database: Database, ladder: Ladder) -> int | None:
    """Gives how many matches were rated, or None where another rebuild has taken over."""
    try:
        return asyncio.run(rebuild(database, ladder))
    except Superseded:
        click.echo(f"A later rebuild has taken over the ladder of {ladder.game}, and will finish it.")
        return None
