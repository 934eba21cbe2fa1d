"""A tournament, its entrants and its games, as they are stored."""

import secrets
from typing import Literal

from msgspec import Struct

from leaderboard.competitions.terms import MINUTE_MS
from leaderboard.competitions.tournaments.pairing import CONTEXT_PREFIX, Format, Pairing

CHECK_IN_MS = 15 * MINUTE_MS
CALL_MS = 2 * MINUTE_MS
"""How long a player has to come to a match."""

Phase = Literal["coming", "running", "finished", "cancelled", "too_few"]
UNFINISHED: tuple[Phase, ...] = ("coming", "running")

Status = Literal["signed_up", "checked_in", "withdrawn", "removed"]
Stage = Literal["waiting", "called", "playing", "over"]


class Tournament(Struct, frozen=True, kw_only=True):
    id: str
    title: str
    game: str
    format: Format
    rounds: int | None
    """Until the start, None leaves it to the number of players."""
    capacity: int
    starts_at: int
    """In Unix milliseconds."""
    maker: str | None
    """None where the operator made it."""
    made_at: int
    phase: Phase = "coming"
    round: int = 0
    """The latest that has been paired."""
    version: int = 0
    """Rises with each change to it, its entrants or its games."""
    honours_by_place_alone: bool = False
    """It finished before an honour needed games played."""

    @property
    def context(self) -> str:
        """What a review calls it."""
        return CONTEXT_PREFIX + self.id

    @property
    def check_in_at(self) -> int:
        return self.starts_at - CHECK_IN_MS


class Entrant(Struct, frozen=True):
    wallet: str
    status: Status
    seed: int | None
    """From 1. Only those who were checked in at the start have one."""
    rating: int | None
    """At the start."""


class StoredPairing(Pairing, frozen=True, kw_only=True):
    tournament: str
    stage: Stage
    match_id: str | None = None
    busy_since: int | None = None
    """By the site's clock, when its match could first not be made, since a player was in another."""
    ticket_id: str | None = None
    """That of its accept. Until there is one, its result is unverified."""
    played: bool = False
    """It is over, and both players moved in it."""

    @property
    def key(self) -> str:
        return self.context(self.tournament)


def new_id() -> str:
    return secrets.token_hex(8)


def seeds_of(entrants: list[Entrant]) -> list[str]:
    return [wallet for _, wallet in sorted((each.seed, each.wallet) for each in entrants if each.seed)]
