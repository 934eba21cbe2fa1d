"""Every route, in the one table that both serves and documents them, and the handlers that need no more."""

from aiohttp import web
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from verifier.core.cards import judge_card
from verifier.core.dry_runs import DryRun
from verifier.engines.catalog import describe_game
from verifier.http import batches, records, rounds
from verifier.http.answer import Answer
from verifier.http.openapi import describe
from verifier.http.responses import reject_response, respond
from verifier.http.route import Route
from verifier.http.service import Service
from verifier.protocol import schema
from verifier.protocol.parsing import parse, parse_object


async def post_replay(service: Service, request: web.BaseRequest, body: bytes) -> Answer:
    return respond(await DryRun(parse_object(body), service.terms.catalog).run_on(service.runner))


async def post_card(service: Service, request: web.BaseRequest, body: bytes) -> Answer:
    verdict = judge_card(parse(body, schema.Card), rounds.audience_of(service, request), service.clock())
    return reject_response(request, verdict) if isinstance(verdict, schema.CardReject) else respond(verdict)


async def get_games(service: Service, request: web.BaseRequest, body: bytes) -> Answer:
    games = list(map(describe_game, service.terms.catalog.values()))
    return respond(schema.Games(rounds.audience_of(service, request), games))


async def get_keys(service: Service, request: web.BaseRequest, body: bytes) -> Answer:
    return respond(service.receipts.public_keys)


async def get_health(service: Service, request: web.BaseRequest, body: bytes) -> Answer:
    return respond(schema.Health())


async def get_metrics(service: Service, request: web.BaseRequest, body: bytes) -> Answer:
    return Answer(service.metrics.page(), content_type=CONTENT_TYPE_PLAIN_0_0_4)


async def get_openapi(service: Service, request: web.BaseRequest, body: bytes) -> Answer:
    return respond(describe(ROUTES, service.terms.catalog))


_VERDICT = schema.Accept | schema.Reject
_VIEW = schema.View, schema.MatchView, schema.Reject
_DRY_VERDICT = schema.ReplayAccept | schema.ReplayReject
_CARD_VERDICT = schema.CardAccept | schema.CardReject

ROUTES = (
    Route(
        "/v1/tickets", rounds.post_ticket, "Issue a ticket", schema.TicketRequest, schema.IssuedTicket, (403,)
    ),
    Route("/v1/moves", rounds.post_moves, "Play a hidden move, or a match's", schema.LogSoFar, _VIEW, (409,)),
    Route(
        "/v1/seal", rounds.post_seal, "Seal a log as its game ends", schema.LogSoFar, schema.Seal, (403, 409)
    ),
    Route("/v1/verify", rounds.post_verify, "Judge a signed round", schema.Submission, _VERDICT, (403,)),
    Route(batches.PATH, batches.post_batch, "Judge many signed rounds", schema.Batch, schema.BatchAnswers),
    Route("/v1/witness", rounds.post_witness, "Judge a relayed match", schema.Submission, _VERDICT, (403,)),
    Route("/v1/replay", post_replay, "Replay a log as a dry run", schema.ReplayRequest, _DRY_VERDICT),
    Route("/v1/cards", post_card, "Judge a signed player card", schema.Card, _CARD_VERDICT),
    Route(
        "/v1/tickets/{ticket_id}", records.get_ticket, "Find a ticket's accept", None, schema.Accept, (404,)
    ),
    Route(
        "/v1/tickets/{ticket_id}/receipt",
        records.get_receipt,
        "Get an accept, signed",
        None,
        schema.Receipt,
        (404,),
    ),
    Route("/v1/accepted", records.get_accepted, "Read the accepted rounds", None, schema.Feed, (400, 410)),
    Route("/v1/games", get_games, "List the rulesets on offer", None, schema.Games, (400,)),
    Route("/.well-known/jwks.json", get_keys, "Get the keys that check receipts", None, schema.PublicKeys),
    Route("/healthz", get_health, "Ask whether the process is up", None, schema.Health),
    Route("/readyz", records.get_ready, "Ask whether the ledger answers", None, schema.Health, (503,)),
    Route("/metrics", get_metrics, "Read the metrics, summed over workers", None, str),
    Route("/openapi.json", get_openapi, "Read this contract", None, dict),
)
