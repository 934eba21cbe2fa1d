"""The commands that `leaderboard events` and `leaderboard tournaments` both have."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from leaderboard import built_in
from leaderboard.catalog import Catalog, Game
from leaderboard.cli.options import changing, games_option, moment, on_the_database
from leaderboard.competitions.makers import C, Competition, Kind, T
from leaderboard.identity.players import player_id
from leaderboard.runtime.clock import wall_clock
from leaderboard.runtime.settings import CannotStart
from leaderboard.storage import Connection, Database
from leaderboard.web.problems import Problem

Command = Callable[..., None]

SHARED_OPTIONS = (
    click.option("--title"),
    click.option("--game", metavar="NAME", help="With its version. A folder's game needs --games."),
    click.option("--starts", "starts_at", type=moment, metavar="TIME", help="ISO 8601; UTC if no zone."),
)


def add_maker_commands(
    group: click.Group,
    kind: Kind[T, C],
    options: Sequence[Callable[[Command], Command]],
    *,
    needs: tuple[str, str],
    resets: tuple[str, str],
) -> None:
    """Add `make`, `edit`, `cancel` and `remove`. `options` are the kind's own terms.

    `needs` is the flag that `make` needs beside a title and a game, and its term. An edit that changes the
    first term in `resets` does not keep the second.
    """
    which = click.argument("typed", metavar=kind.noun.upper())
    needed = f"--title, --game and {needs[0]}"

    def terms_options(command: Command) -> Command:
        for option in reversed([*SHARED_OPTIONS, *options, games_option]):
            command = option(command)
        return command

    @group.command(help=f"Make one, and print its link. It needs {needed}.")
    @on_the_database
    @terms_options
    def make(database: Database, games: Path | None, **flags: Any) -> None:
        given = _given(flags)
        if not given.keys() >= {"title", "game", needs[1]}:
            raise click.UsageError(f"Give {needed}.")
        terms = kind.terms(**given)
        with changing(database) as db:
            made = kind.make(db, None, terms, _games_for(kind, games, terms), wall_clock())
        say(kind, "Made", made)

    @group.command()
    @which
    @on_the_database
    @terms_options
    def edit(typed: str, database: Database, games: Path | None, **flags: Any) -> None:
        """Change one before it starts. What is not given stays as it is."""
        with changing(database) as db:
            found, given = find(db, kind, typed), _given(flags)
            kept = {name: getattr(found, name) for name in kind.terms.__struct_fields__}
            if given.get(resets[0], kept[resets[0]]) != kept[resets[0]]:
                del kept[resets[1]]
            terms = kind.terms(**kept | given)
            edited = kind.edit(db, None, found.id, terms, _games_for(kind, games, terms), wall_clock())
        say(kind, "Edited", edited)

    @group.command()
    @which
    @on_the_database
    def cancel(typed: str, database: Database) -> None:
        """Call off one that is coming or running, whoever made it."""
        with changing(database) as db:
            cancelled = kind.cancel(db, None, find(db, kind, typed).id, wall_clock())
        say(kind, "Cancelled", cancelled)

    @group.command()
    @which
    @click.argument("wallet", type=player_id)
    @on_the_database
    def remove(typed: str, wallet: str, database: Database) -> None:
        """Take a player out of one, for good."""
        with changing(database) as db:
            changed = kind.remove(db, None, find(db, kind, typed).id, wallet, wall_clock())
        say(kind, f"Removed {wallet} from", changed)


def find(db: Connection, kind: Kind[T, C], typed: str) -> C:
    if found := kind.named(db, typed):
        return found
    raise click.ClickException(f"No {kind.noun} is named {typed!r}. `{kind.noun}s list` shows them.")


def games_of(kind: Kind[T, C], folder: Path | None) -> Mapping[str, Game]:
    try:
        return kind.games(Catalog(built_in.GAMES, folder))
    except CannotStart as error:
        raise click.ClickException(str(error)) from None


def say(kind: Kind[T, C], what: str, competition: Competition) -> None:
    click.echo(f"{what} “{competition.title}”. Its page is /games#/{kind.noun}/{competition.id}")


def _games_for(kind: Kind[T, C], folder: Path | None, terms: T) -> Mapping[str, Game]:
    games = games_of(kind, folder)
    try:
        terms.checked_game(games)
    except Problem as problem:
        raise click.ClickException(f"{problem.detail} Or give the --games that `serve` uses.") from None
    return games


def _given(flags: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in flags.items() if value is not None}
