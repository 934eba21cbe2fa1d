"""The ways of saying no without a verdict."""

from typing import Literal, TypeAlias

ProblemCode: TypeAlias = Literal["overloaded", "over_limit", "rules_failed"]
"""For a cause that a player should hear of in other words than its status would suggest."""


class Problem(Exception):
    """A request that gets no verdict, as it is written. `detail` is a sentence that names the cause."""

    def __init__(self, detail: str) -> None:
        super().__init__(detail)
        self.detail = detail


class Forbidden(Problem):
    """The request rests on the host's word, and this verifier trusts no host."""


class Conflict(Problem):
    """The request contradicts what the ledger holds."""


class Overloaded(Problem):
    def __init__(self) -> None:
        super().__init__("The verifier is overloaded. Send the same request again in a second.")


class GameBusy(Overloaded):
    """One game has no room for another call. The verifier still has room for the others."""


class CannotStart(Exception):
    """The verifier cannot run as it is set up. The message says what to change."""


def excerpt(text: str) -> str:
    """Quote a request's text in a sentence, without giving a long one back whole."""
    return ascii(text[:40]) + ("..." if len(text) > 40 else "")
