"""Many rounds in one request. Each gets what it would have got alone: a verdict, or a problem of its own."""

import asyncio
from time import monotonic

import msgspec
from aiohttp import web

from verifier.core.claims import Claimed, Pending
from verifier.engines.slots import WAITER
from verifier.http.answer import Answer
from verifier.http.failures import report
from verifier.http.responses import REQUEST_ID, details_of, log_reject, request_id
from verifier.http.rounds import count_verdict
from verifier.http.service import Service
from verifier.protocol.batches import read_round, split_batch
from verifier.protocol.problems import Overloaded
from verifier.protocol.schema import Reject

PATH = "/v1/verify/batch"
JUDGE_FOR_S = 0.75
"""No round is begun later than this, so that a batch cannot keep the event loop for long."""


async def post_batch(service: Service, request: web.BaseRequest, body: bytes) -> Answer:
    now_ms, stop_at_s, name = service.clock(), monotonic() + JUDGE_FOR_S, request_id(request)
    judged: list[Claimed | Pending | Reject | Exception] = []
    for text in split_batch(body):
        if judged and monotonic() > stop_at_s:
            judged.append(Overloaded())
            continue
        try:
            judged.append(await service.rounds.judge(*read_round(text), now_ms, relayed=False))
        except Exception as error:
            judged.append(error)
    if dear := sum(isinstance(each, Pending) for each in judged):
        # Each takes its own turn, with its share of the body, as if it had come alone.
        WAITER.get().size_bytes //= dear
        answers = await asyncio.gather(*(_answer(service, each, name) for each in judged))
    else:
        answers = [await _answer(service, each, name) for each in judged]
    response = Answer(b'{"answers":[%b]}' % b",".join(answers))
    response.add_header(REQUEST_ID, name)
    return response


async def _answer(service: Service, judged: Claimed | Pending | Reject | Exception, name: str) -> bytes:
    if isinstance(judged, Exception):
        return msgspec.json.encode(details_of(report(judged, service.metrics, name, PATH)))
    try:
        verdict = judged if isinstance(judged, Reject) else await judged.verdict()
    except Exception as error:
        return await _answer(service, error, name)
    count_verdict(service.metrics, verdict)
    if isinstance(verdict, Reject):
        log_reject(verdict, name)
        return msgspec.json.encode(verdict)
    return verdict.verdict
