"""The status of each problem."""

from verifier.protocol.problems import Conflict, Forbidden, GameBusy, Overloaded, Problem

_STATUS = {Forbidden: 403, Conflict: 409, Overloaded: 503, GameBusy: 503}


class HttpProblem(Problem):
    """A problem that only HTTP has."""

    def __init__(self, status: int, detail: str) -> None:
        super().__init__(detail)
        self.status = status


class FeedGap(HttpProblem):
    def __init__(self, missed: int | None) -> None:
        cause = f"trimmed: at least {missed:,} of them" if missed else "trimmed or lost"
        super().__init__(410, f"Records after this cursor were {cause}. Start again with no `after`.")
        self.missed = missed


def status_of(problem: Problem) -> int:
    return problem.status if isinstance(problem, HttpProblem) else _STATUS.get(type(problem), 400)
