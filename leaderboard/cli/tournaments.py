"""`leaderboard tournaments`."""

from collections.abc import Callable
from typing import Any

import click
import msgspec

from leaderboard import built_in
from leaderboard.catalog import Catalog
from leaderboard.cli.options import changing, limit_option, moment, on_the_database
from leaderboard.cli.tables import print_table, utc
from leaderboard.competitions.tournaments import makers, store, views
from leaderboard.competitions.tournaments.terms import MAX_PLAYERS, Terms
from leaderboard.competitions.tournaments.tournament import Tournament
from leaderboard.identity.players import player_id
from leaderboard.runtime.clock import wall_clock
from leaderboard.storage import Connection, Database

tournament_argument = click.argument("tournament")

MATCH_GAMES = [*Catalog(built_in.GAMES).matches]


@click.group()
def tournaments() -> None:
    """Make and manage tournaments. Safe while the leaderboard runs. TOURNAMENT is a link or an id."""


def terms_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--capacity", type=int, help=f"The most players.  [default: {MAX_PLAYERS}]"),
        click.option("--rounds", type=int, help="Of a Swiss.  [default: by the number of players]"),
        click.option("--format", metavar="swiss|knockout", help="[default: swiss]"),
        click.option("--starts", "starts_at", type=moment, metavar="TIME", help="ISO 8601; UTC if no zone."),
        click.option("--game", metavar="|".join(MATCH_GAMES)),
        click.option("--title"),
    ):
        command = option(command)
    return command


@tournaments.command()
@on_the_database
@terms_options
def make(database: Database, **flags: Any) -> None:
    """Make a tournament. It needs --title, --game and --starts."""
    given = _given(flags)
    if not given.keys() >= {"title", "game", "starts_at"}:
        raise click.UsageError("Give --title, --game and --starts.")
    with changing(database) as db:
        made = makers.make(db, None, Terms(**given), MATCH_GAMES, wall_clock())
    _say("Made", made)


@tournaments.command()
@tournament_argument
@on_the_database
@terms_options
def edit(tournament: str, database: Database, **flags: Any) -> None:
    """Change a tournament before it starts. What is not given stays as it is."""
    with changing(database) as db:
        found, given = _find(db, tournament), _given(flags)
        kept = {name: getattr(found, name) for name in Terms.__struct_fields__}
        if given.get("format", found.format) != found.format:
            del kept["rounds"]
        edited = makers.edit(db, None, found.id, Terms(**kept | given), MATCH_GAMES, wall_clock())
    _say("Edited", edited)


@tournaments.command()
@tournament_argument
@on_the_database
def cancel(tournament: str, database: Database) -> None:
    """Call off a tournament that is coming or running, whoever made it."""
    with changing(database) as db:
        cancelled = makers.cancel(db, None, _find(db, tournament).id)
    _say("Cancelled", cancelled)


@tournaments.command()
@tournament_argument
@click.argument("wallet", type=player_id)
@on_the_database
def remove(tournament: str, wallet: str, database: Database) -> None:
    """Take a player out of a tournament, for good."""
    with changing(database) as db:
        changed = makers.remove(db, None, _find(db, tournament).id, wallet)
    _say(f"Removed {wallet} from", changed)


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
@tournament_argument
@on_the_database
@click.option("--json", "as_json", is_flag=True, help="One JSON object, with every pairing.")
def show(tournament: str, database: Database, as_json: bool) -> None:
    """Print a tournament's table, or before its start who has signed up."""
    with database.transaction(write=False) as db:
        found = _find(db, tournament)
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


def _given(flags: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in flags.items() if value is not None}


def _find(db: Connection, typed: str) -> Tournament:
    if tournament := store.named(db, typed):
        return tournament
    raise click.ClickException(f"No tournament is named {typed!r}. `tournaments list` shows them.")


def _say(what: str, tournament: Tournament) -> None:
    click.echo(f"{what} “{tournament.title}”. Its page is /games#/tournament/{tournament.id}")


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
