"""The routes of a round's life: its ticket, its moves, its seal and its verdict."""

import re

from aiohttp import web
from multidict import istr

from verifier.core.claims import Accepted
from verifier.http.answer import Answer
from verifier.http.responses import reject_response, respond
from verifier.http.service import Service
from verifier.protocol.messages import AUDIENCE_HEADER, is_audience
from verifier.protocol.parsing import parse, parse_object
from verifier.protocol.problems import Problem
from verifier.protocol.schema import LogSoFar, Reject, Submission, flatten
from verifier.runtime.metrics import NO_REASON, UNKNOWN, Metrics

_IDEMPOTENCY_KEY = istr("Idempotency-Key")
# A header and no field, because a host may pass a page's body on to /v1/seal as it is.
_VOUCHED_AT = istr("Vouched-At")
_AUDIENCE = istr(AUDIENCE_HEADER)
_MILLISECONDS = re.compile(r"([0-9]{1,16})(\.[0-9]*)?")


async def post_ticket(service: Service, request: web.BaseRequest, body: bytes) -> Answer:
    issued = await service.rounds.issue(parse_object(body), service.clock(), audience_of(service, request))
    service.metrics.tickets.add(issued.game)
    return respond(flatten(issued))


async def post_moves(service: Service, request: web.BaseRequest, body: bytes) -> Answer:
    answer = await service.rounds.move(parse(body, LogSoFar), service.clock())
    return reject_response(request, answer) if isinstance(answer, Reject) else respond(answer)


async def post_seal(service: Service, request: web.BaseRequest, body: bytes) -> Answer:
    return respond(await service.rounds.seal(parse(body, LogSoFar), service.clock(), _vouched_at_ms(request)))


async def post_witness(service: Service, request: web.BaseRequest, body: bytes) -> Answer:
    return await post_verify(service, request, body, relayed=True)


async def post_verify(
    service: Service, request: web.BaseRequest, body: bytes, *, relayed: bool = False
) -> Answer:
    key = request.headers.get(_IDEMPOTENCY_KEY)
    judged = await service.rounds.judge(parse(body, Submission), key, service.clock(), relayed=relayed)
    verdict = judged if isinstance(judged, Reject) else await judged.verdict()
    count_verdict(service.metrics, verdict)
    return reject_response(request, verdict) if isinstance(verdict, Reject) else Answer(verdict.verdict)


def count_verdict(metrics: Metrics, verdict: Accepted | Reject) -> None:
    if isinstance(verdict, Reject):
        metrics.verdicts.add(verdict.game or UNKNOWN, "reject", verdict.reason)
    else:
        metrics.verdicts.add(verdict.game, "accept", NO_REASON)


def audience_of(service: Service, request: web.BaseRequest) -> str:
    """The site that this host's players sign for."""
    named = request.headers.get(_AUDIENCE)
    if named and not is_audience(named):
        raise Problem(f"The header `{AUDIENCE_HEADER}` must be a name in ASCII, such as play.example.")
    return service.terms.audience_for(named)


def _vouched_at_ms(request: web.BaseRequest) -> int | None:
    if not (text := request.headers.get(_VOUCHED_AT)):
        return None
    if not (number := _MILLISECONDS.fullmatch(text)):
        raise Problem("The header `Vouched-At` must be a time in Unix milliseconds.")
    return int(number[1])
