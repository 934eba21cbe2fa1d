"""The answer for each kind of message, and the log line of each reject."""

import random
import re
from http import HTTPStatus

import msgspec
from aiohttp import web

from verifier.http.answer import Answer
from verifier.http.problems import FeedGap, code_of, status_of
from verifier.protocol.problems import Problem
from verifier.protocol.schema import CardReject, ProblemDetails, Reject
from verifier.runtime.logs import log

REQUEST_ID = "X-Request-Id"
RETRY_AFTER_S = 1

_PLAIN_ID = re.compile(r"[A-Za-z0-9._-]{1,64}")
_HEADER_BY_STATUS = {401: ("WWW-Authenticate", "Bearer"), 503: ("Retry-After", str(RETRY_AFTER_S))}
_MAX_LOGGED_LENGTH = 300


def respond(message: object) -> Answer:
    return Answer(msgspec.json.encode(message))


def reject_response(request: web.BaseRequest, reject: Reject | CardReject) -> Answer:
    name, answer = request_id(request), respond(reject)
    log_reject(reject, name)
    answer.add_header(REQUEST_ID, name)
    return answer


def log_reject(reject: Reject | CardReject, name: str) -> None:
    detail = reject.detail[:_MAX_LOGGED_LENGTH]
    game, ticket_id = (reject.game, reject.ticket_id) if isinstance(reject, Reject) else (None, None)
    log(
        "info", "reject", request_id=name, reason=reject.reason, game=game, ticket_id=ticket_id, detail=detail
    )


def details_of(problem: Problem) -> ProblemDetails:
    status = status_of(problem)
    missed = problem.missed if isinstance(problem, FeedGap) else None
    return ProblemDetails(
        "about:blank", HTTPStatus(status).phrase, status, problem.detail, missed, code_of(problem)
    )


def problem_response(problem: Problem, *, close: bool) -> Answer:
    details = details_of(problem)
    answer = Answer(msgspec.json.encode(details), details.status, "application/problem+json")
    answer.keep_alive = not close
    if header := _HEADER_BY_STATUS.get(details.status):
        answer.add_header(*header)
    return answer


def request_id(request: web.BaseRequest) -> str:
    """The host's own name for the request where that is plain, or a new one."""
    given = request.headers.get(REQUEST_ID)
    return given if given and _PLAIN_ID.fullmatch(given) else random.randbytes(8).hex()
