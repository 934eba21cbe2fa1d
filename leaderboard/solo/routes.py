"""The routes of one ranked round: start, report, seal and post, and a hidden game's moves."""

from collections.abc import Awaitable, Callable
from functools import partial
from hashlib import sha256
from itertools import product

import msgspec
from aiohttp import web
from sqlalchemy import select

from leaderboard.accepts.entries import ENTRIES
from leaderboard.accepts.feed import FEED
from leaderboard.accepts.records import Verdict, read_record
from leaderboard.boards.routes import own_entry
from leaderboard.catalog import CATALOG, Game
from leaderboard.catalog.agreement import require_agreement
from leaderboard.identity.hidden import is_hidden
from leaderboard.runtime.background import keep_running
from leaderboard.solo.hidden_moves import HiddenMoves
from leaderboard.solo.logs import FinishedLog, LogSoFar, Post, Report, read_log
from leaderboard.solo.reports import HELD_BYTES, Reports
from leaderboard.solo.sealing import Sealer
from leaderboard.solo.slow_calls import SlowCalls
from leaderboard.solo.start import EventEntry, Start
from leaderboard.solo.timing import COUNTDOWN_MS
from leaderboard.storage import Connection
from leaderboard.web.addresses import client_address
from leaderboard.web.app_keys import DATABASE, OUTAGES, SETTINGS, SITE_CLOCK, STEADY_CLOCK, VERIFIER
from leaderboard.web.bodies import json_response, read_json, read_wallet
from leaderboard.web.budgets import scaled
from leaderboard.web.limits import limit
from leaderboard.web.problems import Problem
from rules.contract import BadSetup
from verifier.client import Accept, IssuedTicket, Reject, RequestRefused, VerifierAway, View, ticket_id_in

EventTickets = Callable[[web.Request, Game, str, EventEntry], Awaitable[IssuedTicket]]
EventEntries = Callable[[Connection, Accept | Verdict], object]
EventRejects = Callable[[web.Application, str, Reject], Awaitable[None]]

REPORTS = web.AppKey("reports", Reports)
HIDDEN_MOVES = web.AppKey("hidden moves", HiddenMoves)
SEALER = web.AppKey("sealer", Sealer)
SLOW_CALLS = web.AppKey("slow calls", SlowCalls)
EVENT_TICKETS: web.AppKey[EventTickets] = web.AppKey("event_tickets")
"""Issues the ticket for a wallet's try at an event, or raises a `Problem`."""
EVENT_ENTRIES: web.AppKey[EventEntries] = web.AppKey("event_entries")
"""What a page is told of the place of an accept that has a context."""
EVENT_REJECTS: web.AppKey[EventRejects] = web.AppKey("event_rejects")
"""Hears of each reject and its ticket, which may be a try to give back."""


def setup(app: web.Application) -> None:
    app[REPORTS] = Reports(app[DATABASE], app[SITE_CLOCK], scaled(app[SETTINGS], HELD_BYTES))
    app[HIDDEN_MOVES] = HiddenMoves(app[VERIFIER], app[STEADY_CLOCK])
    app[SLOW_CALLS] = SlowCalls()
    app.on_shutdown.append(app[SLOW_CALLS].stop)
    sealer = app[SEALER] = Sealer(app[VERIFIER], app[DATABASE], app[REPORTS], app[SITE_CLOCK], app[OUTAGES])
    keep_running(app, sealer.seal_as_clocks_end)
    keep_running(app, sealer.forget_as_tickets_expire)
    for game in app[CATALOG].solo.values():
        for path, (name, handler) in product(game.api_paths, HANDLERS.items()):
            app.router.add_post(f"{path}/{name}", partial(handler, game))


async def _post_ticket(game: Game, request: web.Request) -> web.Response:
    if game.folder:
        await require_agreement(request, game.folder)
    start = await read_json(request, Start)
    wallet = read_wallet(start.wallet)
    limit(request, "tickets", wallet)
    issued = await _issue(game, request, wallet, start)
    sealer = request.app[SEALER]
    elapsed_ms = sealer.elapsed_ms(await sealer.watch(game, issued))
    timing = {"countdown_ms": COUNTDOWN_MS if game.needs_seal else 0, "elapsed_ms": elapsed_ms}
    return json_response(msgspec.structs.asdict(issued) | timing)


async def _issue(game: Game, request: web.Request, wallet: str, start: Start) -> IssuedTicket:
    if start.event:
        return await request.app[EVENT_TICKETS](request, game, wallet, start.event)
    # Nothing but the game's own options goes to the verifier, so a player can name no user, context or seed.
    try:
        choices = game.choose(start.choices())
    except BadSetup as error:
        raise Problem(400, str(error)) from error
    return await request.app[VERIFIER].ticket(game.name, wallet, **choices)


async def _post_report(game: Game, request: web.Request) -> web.Response:
    report, sealer = await read_log(game, request, Report), request.app[SEALER]
    round = await request.app[REPORTS].add(
        client_address(request), game, report.ticket, report.moves, report.first
    )
    return json_response({"received": round.length, "elapsed_ms": sealer.elapsed_ms(round)} if round else {})


async def _post_move(game: Game, request: web.Request) -> web.Response:
    log = await read_log(game, request, LogSoFar)
    return await request.app[SLOW_CALLS].answer(request, log, partial(_play, request, log))


async def _play(request: web.Request, log: LogSoFar) -> View | Reject:
    answer = await request.app[HIDDEN_MOVES].play(client_address(request), log.ticket, log.moves)
    if isinstance(answer, Reject):
        await request.app[EVENT_REJECTS](request.app, log.ticket, answer)
    return answer


async def _post_seal(game: Game, request: web.Request) -> web.Response:
    log = await read_log(game, request, FinishedLog)
    limit(request, "seals", log.ticket)
    return json_response(await request.app[SEALER].seal(game, client_address(request), log))


async def _post_score(game: Game, request: web.Request) -> web.Response:
    post = await read_log(game, request, Post)
    return await request.app[SLOW_CALLS].answer(request, post, partial(_judge, game, request, post))


async def _judge(game: Game, request: web.Request, post: Post) -> object:
    app = request.app
    limit(request, "posts", post.ticket)
    try:
        verdict = await _verify(game, request, post)
    except VerifierAway:
        if stored := await app[DATABASE].read(_stored_accept, post.ticket):
            return await _place_of(game, app, stored)
        raise
    if isinstance(verdict, Reject):
        await app[EVENT_REJECTS](app, post.ticket, verdict)
    # A ticket is found to be used only after its own wallet's signature has passed: this is that player.
    accept = verdict.first_accept if isinstance(verdict, Reject) else verdict
    if accept is None:
        return verdict
    await app[FEED].catch_up()
    return await _place_of(game, app, accept)


def _stored_accept(db: Connection, ticket: str) -> Verdict | None:
    """The accept of this very ticket, whose MAC only the verifier can check."""
    record = db.scalar(select(ENTRIES.c.record).filter_by(ticket_id=ticket_id_in(ticket)))
    return (
        read_record(record).verdict
        if record and b'"ticket":' + msgspec.json.encode(ticket) in record
        else None
    )


async def _place_of(game: Game, app: web.Application, accept: Accept | Verdict) -> object:
    if accept.context:
        entry = await app[DATABASE].read(app[EVENT_ENTRIES], accept)
    else:
        entry = await app[DATABASE].read(own_entry, game, accept.ticket_id)
    answer = {"verdict": "accept", "score": accept.score, "ticket_id": accept.ticket_id, "entry": entry}
    if await app[DATABASE].read(is_hidden, accept.wallet):
        answer["hidden"] = True
    return answer


async def _verify(game: Game, request: web.Request, post: Post) -> Accept | Reject:
    app = request.app
    # The key depends on the round alone, so it is the same after a reload of the page or a restart of ours.
    key = sha256(msgspec.json.encode([post.ticket, post.moves])).hexdigest()
    verify = partial(
        app[VERIFIER].verify, post.ticket, post.moves, post.score, post.signature, idempotency_key=key
    )
    verdict = await verify(seal=post.seal)
    # A seal can be out of time through no fault of the player's, as when the verifier's clock has stepped.
    if isinstance(verdict, Reject) and verdict.reason == "seal_invalid":
        try:
            seal = await app[SEALER].vouch(game, client_address(request), post)
        except RequestRefused:  # The ticket has expired during the replay.
            return verdict
        return await verify(seal=seal) if seal else verdict
    return verdict


HANDLERS = {
    "tickets": _post_ticket,
    "reports": _post_report,
    "moves": _post_move,
    "seals": _post_seal,
    "scores": _post_score,
}
