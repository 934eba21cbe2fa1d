"""`leaderboard moderators`."""

import re

import click

from leaderboard.cli.options import changing, on_the_database
from leaderboard.cli.tables import print_table
from leaderboard.moderation import desk_host
from leaderboard.moderation import moderators as store
from leaderboard.runtime.clock import wall_clock
from leaderboard.storage import Database


def _name(typed: str) -> str:
    if not re.fullmatch(r"\w[\w .@'-]{0,39}", name := " ".join(typed.split()).lower()):
        raise click.BadParameter("A name has up to 40 letters, digits and spaces.")
    return name


@click.group()
def moderators() -> None:
    """Say who may use the moderators' desk with a passkey. It acts at once on a running site."""


@moderators.command()
@click.argument("name", type=_name)
@on_the_database
def add(name: str, database: Database) -> None:
    """Print a link that enrols one passkey for NAME. Run it again for another device."""
    with changing(database) as db:
        if (desk := store.stored_address(db)) is None:
            raise click.ClickException(
                "Start the site once with `leaderboard serve`, so that its address is known."
            )
        key = store.invite(db, name, wall_clock())
    click.echo(f"Send this to {name} alone. It works once, within 24 hours:", err=True)
    click.echo(f"{desk}{desk_host.PATH}#/enrol/{key}")


@moderators.command("list")
@on_the_database
def list_(database: Database) -> None:
    """List those who have a passkey or an open link."""
    with database.transaction(write=False) as db:
        found = store.listed(db, wall_clock())
    if found:
        print_table([["name", "passkeys", "open links"], *([*map(str, each)] for each in found)])
    else:
        click.echo("No moderator has a passkey. Add one with: leaderboard moderators add NAME")


@moderators.command()
@click.argument("name", type=_name)
@on_the_database
def remove(name: str, database: Database) -> None:
    """End NAME's passkeys, link and sessions. Their acts stay."""
    with changing(database) as db:
        if not store.remove(db, name):
            raise click.ClickException(f"There is no moderator {name!r}. See: leaderboard moderators list")
    click.echo(f"Removed {name}.")
