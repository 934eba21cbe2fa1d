"""`leaderboard tournaments`."""

import click
import msgspec

from leaderboard.cli.competitions import add_maker_commands, find
from leaderboard.cli.options import limit_option, on_the_database
from leaderboard.cli.tables import print_table, utc
from leaderboard.competitions.tournaments import store, views
from leaderboard.competitions.tournaments.makers import KIND
from leaderboard.competitions.tournaments.terms import MAX_PLAYERS
from leaderboard.competitions.tournaments.tournament import Tournament
from leaderboard.storage import Connection, Database


@click.group()
def tournaments() -> None:
    """Make and manage tournaments. Safe while the leaderboard runs. TOURNAMENT is a link or an id."""


OPTIONS = (
    click.option("--format", metavar="swiss|knockout", help="[default: swiss]"),
    click.option("--rounds", type=int, help="Of a Swiss.  [default: by the number of players]"),
    click.option("--capacity", type=int, help=f"The most players.  [default: {MAX_PLAYERS}]"),
)
add_maker_commands(tournaments, KIND, OPTIONS, needs=("--starts", "starts_at"), resets=("format", "rounds"))


@tournaments.command("list")
@on_the_database
@limit_option
def list_(database: Database, limit: int) -> None:
    """List tournaments, the latest start first: cancelled and hidden ones too."""
    with database.transaction(write=False) as db:
        rows = [_cells(db, each) for each in store.find_all(db, views.newest_first().limit(limit))]
    heading = ["tournament", "game", "format", "phase", "starts (UTC)", "players", "marks", "maker", "title"]
    print_table([heading, *rows])


@tournaments.command()
@click.argument("tournament")
@on_the_database
@click.option("--json", "as_json", is_flag=True, help="One JSON object, with every pairing.")
def show(tournament: str, database: Database, as_json: bool) -> None:
    """Print a tournament's table, or before its start who has signed up."""
    with database.transaction(write=False) as db:
        found = find(db, KIND, tournament)
        view = views.view(db, found.id)
    if as_json:
        click.echo(msgspec.json.encode(view))
    elif view.round:
        click.echo(
            f"{found.title}: {view.phase}, round {view.round}/{view.rounds}. Unverified: {view.unverified}."
        )
        rows = (
            [str(row.place), f"{row.points:g}", f"{row.buchholz:g}", row.wallet] for row in view.standings
        )
        print_table([["place", "points", "buchholz", "wallet"], *rows])
    else:
        click.echo(f"{found.title}: {view.phase}. Players: {view.players}.")
        print_table([["wallet", "status"], *([each.wallet, each.status] for each in view.entrants)])


def _cells(db: Connection, tournament: Tournament) -> list[str]:
    shown = views.summary(db, tournament)
    return [
        shown.id,
        shown.game,
        shown.format,
        shown.phase,
        utc(shown.starts_at),
        str(shown.players),
        "-" if shown.title else "hidden",
        tournament.maker or "-",
        tournament.title,
    ]
