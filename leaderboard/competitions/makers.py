"""What routes and commands ask of events and of tournaments, and the limits on whoever makes either."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from sqlalchemy import Select

from leaderboard.catalog import Catalog, Game
from leaderboard.competitions.lists import count
from leaderboard.competitions.terms import BaseTerms
from leaderboard.identity.hidden import is_hidden
from leaderboard.storage import Connection
from leaderboard.web.problems import Problem

MAX_UNFINISHED = 5
MAX_A_DAY = 10

By = str | None
"""Who acts: a signed-in wallet, or None for the operator."""


class Competition(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def title(self) -> str: ...

    @property
    def maker(self) -> By: ...


T = TypeVar("T", bound=BaseTerms)
C = TypeVar("C", bound=Competition)


@dataclass(frozen=True, kw_only=True)
class Kind(Generic[T, C]):
    """Events or tournaments. An act takes the time last, and raises a `Problem` where it is refused."""

    noun: str
    terms: type[T]
    games: Callable[[Catalog], Mapping[str, Game]]
    id_in: Callable[[str], str]
    named: Callable[[Connection, str], C | None]
    make: Callable[[Connection, By, T, Mapping[str, Game], int], C]
    edit: Callable[[Connection, By, str, T, Mapping[str, Game], int], C]
    cancel: Callable[[Connection, By, str, int], C]
    remove: Callable[[Connection, By, str, str, int], C]


def check_may_make(
    db: Connection,
    by: By,
    noun: str,
    *,
    made_today: Select[str],
    unfinished: int = 0,
    most_a_day: int = MAX_A_DAY,
) -> None:
    """The operator has no limits."""
    if by is None:
        return
    if is_hidden(db, by):
        raise Problem(403, f"A review has hidden this account, so it can make no {noun}.")
    if unfinished >= MAX_UNFINISHED:
        raise Problem(
            409, f"You have {MAX_UNFINISHED} {noun}s coming or running. Wait for one, or cancel it."
        )
    if count(db, made_today) >= most_a_day:
        raise Problem(409, f"A player can make {most_a_day} {noun}s in 24 hours. Try again later.")


def own(competition: C, by: By) -> C:
    if by not in (None, competition.maker):
        raise Problem(403, "Only its maker can do that.")
    return competition
