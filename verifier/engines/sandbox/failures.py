"""How a game can fail: at the start, or on one request."""

from pathlib import Path
from typing import Literal, TypeAlias

from verifier.engines.sandbox.limits import MEMORY_CAP_BYTES

Kind: TypeAlias = Literal["threw", "work", "memory", "stack", "answer"]


class CannotLoad(Exception):
    """A game folder cannot be served. The message gives the file, the line if there is one, and the cause."""

    def __init__(self, file: Path, line: int | None, cause: str) -> None:
        super().__init__(f"{file}:{line}: {cause}" if line else f"{file}: {cause}")
        self.file = file
        self.line = line
        self.cause = cause


class ProcessLost(Exception):
    """A game's process could not start, or ended with no answer. The same request may well succeed later."""

    def __init__(self, cause: str, *, crashed: bool = False) -> None:
        super().__init__(cause)
        self.crashed = crashed
        """It was not ended from outside."""


class GameFailed(Exception):
    """The rules threw, passed a cap, or gave an `answer` that the contract does not allow.

    `cause` may quote the game, and so give a hidden game's state away. `kind` never does.
    """

    def __init__(self, kind: Kind, what: str, file: str | None = None, line: int | None = None) -> None:
        self.kind = kind
        self.what = what
        self.file = file
        """Relative to the game's folder."""
        self.line = line
        self.cause = f"{what} ({file}:{line})." if file else f"{what}."
        super().__init__(self.cause)


def out_of_time(what: str) -> GameFailed:
    return GameFailed("work", f"{what} of CPU time. That is the cap on work, which `work` in game.json sets")


def out_of_memory() -> GameFailed:
    return GameFailed("memory", f"The rules passed their cap of {MEMORY_CAP_BYTES >> 20} MiB of memory")


def out_of_stack() -> GameFailed:
    return GameFailed("stack", "The rules passed their cap on the stack: calls are nested too deeply")
