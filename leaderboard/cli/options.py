"""Flags, each of which is also a `LEADERBOARD_*` variable, and the database that they name."""

import errno
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar

import click

from leaderboard.accepts.listing import NotFound
from leaderboard.runtime.settings import Settings
from leaderboard.schema import SCHEMA
from leaderboard.storage import Connection, Database, StorageError, UnusableDatabase
from leaderboard.storage.locate import database_at
from leaderboard.web.problems import Problem
from verifier.protocol.problems import CannotStart
from verifier.runtime.secrets import read_password
from verifier.runtime.variables import VariableOption

PASSWORD_VARIABLE = "LEADERBOARD_DATABASE_PASSWORD"

Command = TypeVar("Command", bound=Callable[..., None])


def setting(flag: str, **details: Any) -> Callable[[Command], Command]:
    name = flag.removeprefix("--").replace("-", "_")
    details.setdefault("default", getattr(Settings, name))
    variable = f"LEADERBOARD_{name.upper()}"
    return click.option(
        flag, cls=VariableOption, envvar=variable, show_envvar=True, show_default=True, **details
    )


data_option = setting(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where the boards are kept.",
)
database_option = setting(
    "--database",
    metavar="URL",
    help=f"postgresql://USER@HOST/NAME, in place of --data. Its password is in {PASSWORD_VARIABLE}.",
)
games_option = click.option(
    "--games",
    cls=VariableOption,
    envvar=["LEADERBOARD_GAMES", "VERIFIER_GAMES"],
    show_envvar=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="A game's folder, or a folder of them. Each gets boards, and its page/ is served.",
)
looks_option = setting(
    "--looks",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="A folder of arenas and skins, to offer beside the built-in ones.",
)
limit_option = click.option("--limit", type=click.IntRange(1, 1_000_000), default=50, show_default=True)


def moment(text: str) -> int:
    try:
        moment = datetime.fromisoformat(text.strip().upper())
    except ValueError:
        raise click.BadParameter(f"{text!r} is no time such as 2027-01-15T18:00+01:00.") from None
    return int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1000)


def database_password() -> str | None:
    try:
        return read_password(os.environ, PASSWORD_VARIABLE)
    except CannotStart as error:
        raise click.ClickException(str(error)) from None


@contextmanager
def located(data: Path, url: str | None) -> Iterator[Database]:
    """The database that the flags name. Whatever goes wrong with it ends the command with a sentence."""
    try:
        with database_at(data, url, database_password() if url else None) as database:
            yield database
    except (UnusableDatabase, StorageError, NotFound) as error:
        raise click.ClickException(str(error)) from None
    except OSError as error:
        if isinstance(error, BrokenPipeError):
            raise
        cause = "The disk is full" if error.errno == errno.ENOSPC else error.strerror
        raise click.ClickException(f"{cause}: {error.filename or data}.") from None


@contextmanager
def changing(database: Database) -> Iterator[Connection]:
    """A write, whose refusal ends the command with the sentence that a page would show."""
    try:
        with database.transaction(write=True) as db:
            yield db
    except Problem as problem:
        raise click.ClickException(problem.detail) from None


def require_boards(database: Database) -> None:
    if not database.exists():
        raise click.ClickException(
            f"{database.name} holds no boards. Give the --data or --database that `serve` uses."
        )


def on_the_database(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command `--data` and `--database`, and call it with the `database`, brought up to date."""

    @data_option
    @database_option
    @wraps(command)
    def opening(data: Path, database: str | None, **flags: Any) -> None:
        with located(data, database) as opened:
            require_boards(opened)
            opened.migrate(SCHEMA)
            command(database=opened, **flags)

    return opening
