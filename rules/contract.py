"""What a ruleset is. A game implements `Ruleset`; the verifier knows nothing else about it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Final, Literal, TypeAlias

from msgspec import Struct

Move: TypeAlias = Sequence[int]
Log: TypeAlias = Sequence[Move]
Setup: TypeAlias = Mapping[str, int | str | None]

MAX_MOVES: Final = 6000
"""The longest log of any game."""


class SetupField(Struct, frozen=True):
    """One field of a game's setup, as requests, tickets and verdicts name it."""

    name: str
    kind: type[int] | type[str]
    description: str
    drawn: bool = False
    """Chance decides it, so a request for a ticket may not."""
    cosmetic: bool = False
    """It changes nothing in play, so a log's hash leaves it out."""
    example: int | str | None = None
    """A value to show in the API's docs. The examples of a game's fields make a setup together."""


class BadSetup(ValueError):
    """A setup that cannot be played. The message is a sentence that names the field."""


class Outcome(Struct, frozen=True):
    """How a game ended, seen from the ticket holder's side."""

    score: int
    opponent_score: int
    result: Literal["win", "draw", "loss"]
    ending: str
    duration_ms: int
    badges: tuple[str, ...]
    board: str


class Frame(Struct, frozen=True):
    """The board after one move of either side."""

    at_ms: int
    side: Literal["player", "opponent"]
    move: tuple[int, ...]
    board: str


class Replay(Struct, frozen=True):
    """What a legal log comes to."""

    outcome: Outcome
    signals: Mapping[str, int] = {}
    """Figures about how the game was played. They inform an operator and never reject."""
    frames: Sequence[Frame] = ()
    stats: Mapping[str, int] | None = None
    """The figures that a folder's `game.json` names."""


class IllegalMove(Struct, frozen=True):
    """The first move of a log that breaks a rule, and the board that it was tried on."""

    move: int
    rule: str
    detail: str
    board: str
    frames: Sequence[Frame] = ()


class Ruleset(ABC):
    """One version of one game: pure, and the same on every machine for ever."""

    name: str
    """The game and its version, such as `chess/1`."""
    players: int
    """How many people sign a result: 1 or 2."""
    clock_ms: int
    """The longest that a game can last."""
    setup_fields: Sequence[SetupField] = ()

    def make_setup(self, asked: Setup, fresh_seed: int | None) -> Setup:
        """Turn what a request asked for into a whole setup, with every field, or raise `BadSetup`.

        `asked` holds declared fields alone, each of its declared kind and none of them null. `fresh_seed`
        is 32 unguessable bits for a new ticket, and None for a dry run, which must ask for all it needs.
        Asking for a whole setup gives that setup back.
        """
        return {}

    @abstractmethod
    def legal_moves(self, setup: Setup, log: Log, at_ms: int) -> Sequence[Move]:
        """List the moves that may follow a legal log, if played when the game's clock reads `at_ms`."""

    @abstractmethod
    def replay(self, setup: Setup, log: Log, *, frames: bool = False) -> Replay | IllegalMove:
        """Play a log to the end of the game. Any lists of integers, however large, get an answer."""

    def draw(self, board: str) -> str:
        """Lay a board out for a terminal."""
        return board
