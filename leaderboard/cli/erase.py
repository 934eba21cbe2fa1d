"""`leaderboard erase`."""

import click

from leaderboard.cli.ladder import rebuild_now
from leaderboard.cli.options import changing, on_the_database
from leaderboard.erasure import erase as erasing
from leaderboard.identity.erased import is_erased
from leaderboard.identity.players import player_id
from leaderboard.ratings.ladder import Ladder
from leaderboard.ratings.rebuild import outdated
from leaderboard.runtime.clock import wall_clock
from leaderboard.storage import Database


def _player(typed: str) -> str:
    try:
        player = player_id(typed)
    except ValueError as error:
        raise click.BadParameter(f"Give a wallet's address, or user:ID. {error}") from None
    if is_erased(player):
        raise click.BadParameter("That player has been erased already.")
    return player


@click.command()
@click.argument("player", type=_player)
@click.option("--yes", is_flag=True, help="Do not ask first.")
@on_the_database
def erase(player: str, yes: bool, database: Database) -> None:
    """Delete a player's data for good. PLAYER is a wallet's address, or user:ID.

    Their opponents keep their results, against "a deleted player". It acts at once on a running site.
    """

    def find() -> erasing.Holdings:
        with database.transaction(write=False) as db:
            return erasing.find_holdings(db, player)

    if not (holdings := find()).anything:
        click.echo(f"The site holds nothing of {player}.")
        return
    if not yes:
        click.confirm(f"Entries of {player}: {holdings.entries:,}. Erase this player for good?", abort=True)
        holdings = find()
    with changing(database) as db:
        erasing.erase(db, holdings, wall_clock())
        to_rebuild = outdated(db)
    click.echo(f"Erased {player}. Entries affected: {holdings.entries:,}. Earlier backups still hold them.")
    for game in to_rebuild:
        rebuild_now(database, Ladder(game))
