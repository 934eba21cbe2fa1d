"""The routes of one ranked round: start, report, seal and post, and a hidden game's moves.

A round may be one of an event's tries. Here and in `page_rounds.py`, `solo/` and events meet.
"""

from functools import partial
from itertools import product

import msgspec
from aiohttp import web

from leaderboard import page_rounds
from leaderboard.accepts.records import Verdict
from leaderboard.boards.progress import progress_of
from leaderboard.boards.routes import own_entry
from leaderboard.catalog import CATALOG, Game
from leaderboard.catalog.agreement import require_agreement
from leaderboard.competitions.events import rounds as events
from leaderboard.identity.hidden import is_hidden
from leaderboard.solo import host
from leaderboard.solo.host import HIDDEN_MOVES, REPORTS, SEALER, SLOW_CALLS
from leaderboard.solo.logs import FinishedLog, LogSoFar, Post, Report, read_log
from leaderboard.solo.timing import COUNTDOWN_MS
from leaderboard.storage import Connection
from leaderboard.web.addresses import client_address
from leaderboard.web.app_keys import DATABASE
from leaderboard.web.bodies import Body, json_response, read_json, read_wallet
from leaderboard.web.limits import limit
from verifier.client import Accept, Reject, View


class Start(Body):
    """A request for a ticket."""

    wallet: str
    options: dict[str, str | None] = msgspec.field(default_factory=dict)
    level: str | None = None
    room: str | None = None
    event: events.TryRequest | None = None

    def choices(self) -> dict[str, str]:
        """`level` and `room` may stand among the options or beside them."""
        given = {"level": self.level, "room": self.room} | self.options
        return {name: word for name, word in given.items() if word is not None}


def setup(app: web.Application) -> None:
    host.setup(app)
    page_rounds.setup(app)
    for game in app[CATALOG].solo.values():
        for path, (name, handler) in product(game.api_paths, HANDLERS.items()):
            app.router.add_post(f"{path}/{name}", partial(handler, game))


async def _post_ticket(game: Game, request: web.Request) -> web.Response:
    game.check_open()
    if game.folder:
        await require_agreement(request, game.folder)
    app, start = request.app, await read_json(request, Start)
    wallet = read_wallet(start.wallet)
    limit(request, "tickets", wallet)
    if start.event:
        issued = await events.issue(app, game, wallet, start.event)
    else:
        issued = await host.issue(app, game, wallet, start.choices())
    elapsed_ms = app[SEALER].elapsed_ms(await app[SEALER].watch(game, issued))
    timing = {"countdown_ms": COUNTDOWN_MS if game.needs_seal else 0, "elapsed_ms": elapsed_ms}
    return json_response(msgspec.structs.asdict(issued) | timing)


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
        await events.give_back_if_voided(request.app, log.ticket, answer)
    return answer


async def _post_seal(game: Game, request: web.Request) -> web.Response:
    log = await read_log(game, request, FinishedLog)
    limit(request, "seals", log.ticket)
    return json_response(await request.app[SEALER].seal(game, client_address(request), log))


async def _post_score(game: Game, request: web.Request) -> web.Response:
    post = await read_log(game, request, Post)
    return await request.app[SLOW_CALLS].answer(request, post, partial(_judge, game, request, post))


async def _judge(game: Game, request: web.Request, post: Post) -> object:
    limit(request, "posts", post.ticket)
    judge = page_rounds.judge if game.replay == "page" else _verdict
    verdict = await judge(game, request, post)
    if isinstance(verdict, Reject):
        await events.give_back_if_voided(request.app, post.ticket, verdict)
    if not isinstance(verdict, Accept | Verdict):
        return verdict
    return await request.app[DATABASE].read(_accepted, game, verdict)


async def _verdict(game: Game, request: web.Request, post: Post) -> Accept | Verdict | Reject:
    return await host.judge(request.app, game, client_address(request), post)


def _accepted(db: Connection, game: Game, accept: Accept | Verdict) -> dict[str, object]:
    """What the player is told: the score, and its place on the event's board or on the game's."""
    found = events.place_of(db, game, accept) if accept.context else own_entry(db, game, accept.ticket_id)
    board, entry = found or (None, None)
    answer = {"verdict": "accept", "score": accept.score, "ticket_id": accept.ticket_id, "entry": entry}
    if board and entry and entry["rank"]:
        answer["progress"] = progress_of(db, board, accept.wallet, accept.ticket_id, entry["rank"])
    return answer | ({"hidden": True} if is_hidden(db, accept.wallet) else {})


HANDLERS = {
    "tickets": _post_ticket,
    "reports": _post_report,
    "moves": _post_move,
    "seals": _post_seal,
    "scores": _post_score,
}
