"""The status of each problem."""

from verifier.engines.calls import RulesetFailed
from verifier.engines.folders import GameFailed
from verifier.protocol.problems import Conflict, Forbidden, GameBusy, Overloaded, Problem, ProblemCode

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


def code_of(problem: Problem) -> ProblemCode | None:
    if isinstance(problem, RulesetFailed):
        failure = problem.__cause__
        is_limit = isinstance(failure, GameFailed) and failure.kind in ("work", "memory", "stack")
        return "over_limit" if is_limit else "rules_failed"
    return "overloaded" if isinstance(problem, Overloaded) else None


def status_of(problem: Problem) -> int:
    return problem.status if isinstance(problem, HttpProblem) else _STATUS.get(type(problem), 400)
