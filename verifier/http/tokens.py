"""The bearer token that guards the /v1 routes."""

from collections.abc import Sequence
from secrets import compare_digest

from verifier.http.problems import HttpProblem

_HOW = "Send the verifier's token in the header `Authorization: Bearer TOKEN`."


def check_token(header: str, tokens: Sequence[str]) -> None:
    scheme, _, given = header.partition(" ")
    if scheme.lower() != "bearer":
        raise HttpProblem(401, f"The header does not start with `Bearer`. {_HOW}" if header else _HOW)
    if not _is_among(given.strip(), tokens):
        raise HttpProblem(401, f"The token is wrong. {_HOW}")


def _is_among(given: str, tokens: Sequence[str]) -> bool:
    if given.isascii():
        for token in tokens:
            if compare_digest(given, token):
                return True
    return False
