"""`leaderboard events`."""

from collections.abc import Sequence
from pathlib import Path

import click
import msgspec
from sqlalchemy import select

from leaderboard.accepts.records import ticket_id_in
from leaderboard.boards import pages
from leaderboard.boards.selection import Selection
from leaderboard.cli.competitions import add_maker_commands, find, games_of, say
from leaderboard.cli.options import changing, games_option, limit_option, moment, on_the_database
from leaderboard.cli.tables import print_table, utc
from leaderboard.competitions.events import challenges, makers, store
from leaderboard.competitions.events.event import Event
from leaderboard.competitions.events.makers import KIND
from leaderboard.competitions.events.schema import EVENTS
from leaderboard.runtime.clock import wall_clock
from leaderboard.storage import Connection, Database

event_argument = click.argument("event")


@click.group()
def events() -> None:
    """Make and manage events. Safe while the leaderboard runs. EVENT is a link, an id or a context."""


def _choices(
    _context: click.Context, _option: click.Parameter, typed: Sequence[str]
) -> dict[str, str] | None:
    for text in typed:
        if "=" not in text:
            raise click.BadParameter(f"{text!r} is no NAME=WORD, such as level=hard.")
    return {name.strip(): word.strip() for name, word in (text.split("=", 1) for text in typed)} or None


OPTIONS = (
    click.option("--ends", "ends_at", type=moment, metavar="TIME", help="As --starts, whose default is now."),
    click.option("--option", "options", callback=_choices, multiple=True, help="level=hard, or room=CODE."),
    click.option("--tries", type=int, help="For each player.  [default: 3]"),
    click.option("--listed/--unlisted", default=None, help="Listed, or reached by its link alone."),
)
add_maker_commands(events, KIND, OPTIONS, needs=("--ends", "ends_at"), resets=("game", "options"))


@events.command()
@event_argument
@on_the_database
@click.option("--stop", is_flag=True, help="Take it off the front page.")
def feature(event: str, database: Database, stop: bool) -> None:
    """Show a listed event on the front page until it ends."""
    with changing(database) as db:
        changed = makers.feature(db, find(db, KIND, event).id, not stop)
    say(KIND, "No longer featuring" if stop else "Featuring", changed)


@events.command(context_settings={"ignore_unknown_options": True})
@click.argument("entry")
@on_the_database
@games_option
def challenge(entry: str, database: Database, games: Path | None) -> None:
    """Make a link to beat an entry on its own seed. ENTRY is a ticket id, or the link to a replay."""
    with changing(database) as db:
        made = challenges.make(db, None, ticket_id_in(entry), games_of(KIND, games), wall_clock())
    say(KIND, "Made", made)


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
        found = find(db, KIND, event)
        page = pages.page_of(db, found.board, Selection(limit))
    if as_json:
        click.echo(msgspec.json.Encoder().encode_lines(page.rows), nl=False)
        return
    click.echo(f"{found.title}: {found.phase(wall_clock())}. Players: {page.total}. Context: {found.context}")
    rows = ([str(row.rank), str(row.score), row.player.wallet, row.ticket_id] for row in page.rows)
    print_table([["rank", "score", "wallet", "entry"], *rows])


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
