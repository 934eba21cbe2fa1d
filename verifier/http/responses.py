"""Answers on their way out, and the log line of each refusal."""

import random
import re
from http import HTTPStatus

import msgspec
from aiohttp import web
from multidict import istr

from verifier.logs import log
from verifier.problems import Problem
from verifier.schema import CardReject, ProblemDetails, Reject

RETRY_AFTER_S = 1

_CONTENT_TYPE = istr("Content-Type")
_REQUEST_ID = istr("X-Request-Id")
_JSON = {_CONTENT_TYPE: "application/json"}
_PLAIN_ID = re.compile(r"[A-Za-z0-9._-]{1,64}")
_HEADERS_BY_STATUS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": str(RETRY_AFTER_S)}}


def json_response(body: bytes) -> web.Response:
    return web.Response(body=body, headers=_JSON)


def respond(message: object) -> web.Response:
    return json_response(msgspec.json.encode(message))


def reject_response(request: web.BaseRequest, reject: Reject | CardReject) -> web.Response:
    name = request_id(request)
    about = {"game": reject.game, "ticket_id": reject.ticket_id} if isinstance(reject, Reject) else {}
    log("info", "reject", request_id=name, reason=reject.reason, **about, detail=reject.detail[:300])
    response = respond(reject)
    response.headers[_REQUEST_ID] = name
    return response


def problem_response(problem: Problem) -> web.Response:
    details = ProblemDetails("about:blank", HTTPStatus(problem.status).phrase, problem.status, problem.detail)
    return web.Response(
        status=problem.status,
        body=msgspec.json.encode(details),
        content_type="application/problem+json",
        headers=_HEADERS_BY_STATUS.get(problem.status),
    )


def request_id(request: web.BaseRequest) -> str:
    """The host's own name for the request where that is plain, or a new one."""
    given = request.headers.get(_REQUEST_ID)
    return given if given and _PLAIN_ID.fullmatch(given) else f"{random.getrandbits(64):016x}"
