"""Flags, each of which is also a `LEADERBOARD_*` variable."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from leaderboard.settings import Settings

Command = TypeVar("Command", bound=Callable[..., None])


def setting(flag: str, **details: Any) -> Callable[[Command], Command]:
    name = flag.removeprefix("--").replace("-", "_")
    details.setdefault("default", getattr(Settings, name))
    variable = f"LEADERBOARD_{name.upper()}"
    return click.option(flag, envvar=variable, show_envvar=True, show_default=True, **details)


data_option = setting(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where the boards are kept.",
)
