"""`leaderboard events`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
import msgspec
from sqlalchemy import select

from leaderboard import built_in
from leaderboard.accepts.records import ticket_id_in
from leaderboard.boards import pages
from leaderboard.catalog import Catalog, Game
from leaderboard.cli.options import changing, games_option, limit_option, moment, on_the_database
from leaderboard.cli.tables import print_table, utc
from leaderboard.competitions.events import challenges, community, store
from leaderboard.competitions.events.event import Event
from leaderboard.competitions.events.schema import EVENTS
from leaderboard.competitions.events.terms import Terms
from leaderboard.identity.players import player_id
from leaderboard.runtime.clock import wall_clock
from leaderboard.runtime.settings import CannotStart
from leaderboard.storage import Connection, Database

event_argument = click.argument("event")


@click.group()
def events() -> None:
    """Make and manage events. Safe while the leaderboard runs. EVENT is a link, an id or a context."""


def _choice(text: str) -> tuple[str, str]:
    name, equals, word = text.partition("=")
    if not equals:
        raise click.BadParameter(f"{text!r} is no NAME=WORD, such as level=hard.")
    return name.strip(), word.strip()


def terms_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        games_option,
        click.option("--listed/--unlisted", default=None, help="Listed, or reached by its link alone."),
        click.option("--tries", type=int, help="For each player.  [default: 3]"),
        click.option("--ends", "ends_at", type=moment, metavar="TIME", help="As --starts."),
        click.option("--starts", "starts_at", type=moment, metavar="TIME", help="ISO 8601; UTC if no zone."),
        click.option("--option", "options", type=_choice, multiple=True, help="level=hard, or room=CODE."),
        click.option("--game", metavar="NAME", help="A game with boards, with its version."),
        click.option("--title"),
    ):
        command = option(command)
    return command


@events.command()
@on_the_database
@terms_options
def make(database: Database, games: Path | None, **flags: Any) -> None:
    """Make an event. It needs --title, --game and --ends, and starts now unless --starts is given."""
    given = _given(flags)
    if not given.keys() >= {"title", "game", "ends_at"}:
        raise click.UsageError("Give --title, --game and --ends.")
    terms = Terms(**given)
    with changing(database) as db:
        made = community.make(db, None, terms, _game(games, terms.game), wall_clock())
    _say("Made", made)


@events.command()
@event_argument
@on_the_database
@terms_options
def edit(event: str, database: Database, games: Path | None, **flags: Any) -> None:
    """Change an event before it starts. What is not given stays as it is."""
    with changing(database) as db:
        found, given = _find(db, event), _given(flags)
        kept = {name: getattr(found, name) for name in Terms.__struct_fields__}
        if given.get("game", found.game) != found.game:
            del kept["options"]
        terms = Terms(**kept | given)
        edited = community.edit(db, None, found.id, terms, _game(games, terms.game), wall_clock())
    _say("Edited", edited)


@events.command()
@event_argument
@on_the_database
def cancel(event: str, database: Database) -> None:
    """Call off an event that is coming or running, whoever made it."""
    with changing(database) as db:
        cancelled = community.cancel(db, None, _find(db, event).id, wall_clock())
    _say("Cancelled", cancelled)


@events.command()
@event_argument
@click.argument("wallet", type=player_id)
@on_the_database
def remove(event: str, wallet: str, database: Database) -> None:
    """Take a participant out of an event, for good."""
    with changing(database) as db:
        changed = community.remove(db, None, _find(db, event).id, wallet, wall_clock())
    _say(f"Removed {wallet} from", changed)


@events.command()
@event_argument
@on_the_database
@click.option("--stop", is_flag=True, help="Take it off the front page.")
def feature(event: str, database: Database, stop: bool) -> None:
    """Show a listed event on the front page until it ends."""
    with changing(database) as db:
        changed = community.feature(db, _find(db, event).id, not stop)
    _say("No longer featuring" if stop else "Featuring", changed)


@events.command(context_settings={"ignore_unknown_options": True})
@click.argument("entry")
@on_the_database
@games_option
def challenge(entry: str, database: Database, games: Path | None) -> None:
    """Make a link to beat an entry on its own seed. ENTRY is a ticket id, or the link to a replay."""
    with changing(database) as db:
        made = challenges.make(db, _games(games), None, ticket_id_in(entry), wall_clock())
    _say("Made", made)


@events.command("list")
@on_the_database
@limit_option
def list_(database: Database, limit: int) -> None:
    """List events, the newest first: unlisted and hidden ones too."""
    with database.transaction(write=False) as db:
        newest = select(EVENTS).order_by(EVENTS.c.made_at.desc(), EVENTS.c.id).limit(limit)
        rows = [_cells(db, event) for event in store.find_all(db, newest)]
    heading = ["event", "kind", "game", "phase", "starts (UTC)", "ends (UTC)", "marks", "maker", "title"]
    print_table([heading, *rows])


@events.command()
@event_argument
@on_the_database
@limit_option
@click.option("--json", "as_json", is_flag=True, help="One JSON object a row.")
def show(event: str, database: Database, limit: int, as_json: bool) -> None:
    """Print an event's table."""
    with database.transaction(write=False) as db:
        found = _find(db, event)
        page = pages.page_from(db, found.board, 1, limit)
    if as_json:
        click.echo(msgspec.json.Encoder().encode_lines(page.rows), nl=False)
        return
    click.echo(f"{found.title}: {found.phase(wall_clock())}. Players: {page.total}. Context: {found.context}")
    rows = ([str(row.rank), str(row.score), row.player.wallet, row.ticket_id] for row in page.rows)
    print_table([["rank", "score", "wallet", "entry"], *rows])


def _given(flags: dict[str, Any]) -> dict[str, Any]:
    flags = flags | {"options": dict(flags["options"]) or None}
    return {name: value for name, value in flags.items() if value is not None}


def _find(db: Connection, typed: str) -> Event:
    if event := store.named(db, typed):
        return event
    raise click.ClickException(f"No event is named {typed!r}. `events list` shows them.")


def _games(folder: Path | None) -> dict[str, Game]:
    try:
        return Catalog(built_in.GAMES, folder).solo
    except CannotStart as error:
        raise click.ClickException(str(error)) from None


def _game(folder: Path | None, name: str) -> Game:
    games = _games(folder)
    if game := games.get(name.strip().lower()):
        return game
    raise click.ClickException(
        f"Choose --game from {', '.join(games)}, or give the --games that `serve` uses."
    )


def _say(what: str, event: Event) -> None:
    click.echo(f"{what} “{event.title}”. Its page is /games#/event/{event.id}")


def _cells(db: Connection, event: Event) -> list[str]:
    hidden = store.find(db, EVENTS.c.id == event.id, store.SHOWN) is None
    marks = {"unlisted": not event.listed, "featured": event.featured, "hidden": hidden}
    return [
        event.id,
        event.kind,
        event.game,
        event.phase(wall_clock()),
        utc(event.starts_at),
        utc(event.ends_at),
        ",".join(mark for mark, holds in marks.items() if holds) or "-",
        event.maker or "-",
        event.title,
    ]
