"""The desk's page and routes, and the route that takes players' reports."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Annotated, Any, TypeVar

from aiohttp import web
from msgspec import Meta

from leaderboard.accepts.listing import NotFound
from leaderboard.boards.selection import MAX_PAGE
from leaderboard.catalog import CATALOG
from leaderboard.identity.passes import signed_in
from leaderboard.identity.players import find_player, read_player
from leaderboard.identity.sign_in_routes import site_audience
from leaderboard.moderation import desk_host, held_cards, moderators, passkey_routes, reports, signing, views
from leaderboard.moderation.acts import Act, Action, CannotAct, perform
from leaderboard.moderation.marks import Kind
from leaderboard.moderation.scanner import Scanner
from leaderboard.moderation.signing import Challenge, Signer
from leaderboard.ratings.ladder import Ladder
from leaderboard.ratings.rebuild import Superseded, outdated, rebuild
from leaderboard.runtime.background import keep_running
from leaderboard.storage import Connection, StorageError
from leaderboard.web.app_keys import CLOCK, DATABASE, SETTINGS, SITE_CLOCK
from leaderboard.web.bodies import Body, json_response, read_json, read_wallet
from leaderboard.web.limits import limit
from leaderboard.web.pages import CONTENT_SECURITY_POLICY, add_page
from leaderboard.web.problems import Problem
from verifier.client import signed_by

MAX_SUBJECTS = 10
MAX_REASON_CHARACTERS = 200
RUN_OUT = "Your time at the desk has run out. Sign in again."
USED_UP = "That signature has been used or has run out."
# A game's page that opens the desk in a window gets no handle on it.
PAGE_HEADERS = {"Cross-Origin-Opener-Policy": "same-origin"}
FRAME_POLICY = CONTENT_SECURITY_POLICY.replace(
    "script-src", "script-src 'wasm-unsafe-eval' 'unsafe-eval' data:"
).replace("frame-ancestors 'none'", f"frame-ancestors 'self'; {desk_host.SANDBOX}")

SCANNER = web.AppKey("scanner", Scanner)
_ACTED = web.AppKey("acted", asyncio.Event)

T = TypeVar("T")
Typed = Annotated[str, Meta(max_length=1000)]

routes = web.RouteTableDef()


class Report(Body):
    pass_key: str
    subject: Typed
    ground: reports.Ground
    note: str = ""


class SignIn(Body):
    wallet: str


class Signed(Body):
    challenge: str
    signature: Any = None
    session: str | None = None
    """A passkey's session signs nothing more, since no game can reach it."""


class InSession(Body, kw_only=True):
    session: str
    page: Annotated[int, Meta(ge=1, le=MAX_PAGE)] = 1


class QueueRequest(InSession):
    kind: Kind | None = None


class SubjectRequest(InSession):
    subject: Typed


class ActRequest(InSession):
    action: Action
    subjects: Annotated[list[Typed], Meta(min_length=1, max_length=MAX_SUBJECTS)]
    reason: str = ""


Request = TypeVar("Request", bound=InSession)


def setup(app: web.Application) -> None:
    app[SCANNER] = Scanner(app[DATABASE], app[CATALOG].games, app[CLOCK])
    app[_ACTED] = asyncio.Event()
    app.add_routes(routes)
    passkey_routes.setup(app)
    add_page(app, desk_host.PATH, "static/admin/index.html", PAGE_HEADERS)
    add_page(app, "/admin/frame", "static/admin/frame.html", {"Content-Security-Policy": FRAME_POLICY})
    keep_running(app, app[SCANNER].keep_scanning)
    keep_running(app, partial(held_cards.keep_marking, app[DATABASE], app[CLOCK]))
    keep_running(app, partial(_rebuild_after_acts, app))


@routes.post("/api/reports")
async def post_report(request: web.Request) -> web.Response:
    app, asked = request.app, await read_json(request, Report)
    reporter = await signed_in(app, asked.pass_key)
    limit(request, "players' reports", reporter)
    details = (reporter, asked.subject, asked.ground, asked.note, app[CLOCK]())
    await app[DATABASE].write(_or_problem(reports.report), *details)
    return json_response({})


@routes.post("/api/admin/challenges")
async def post_challenge(request: web.Request) -> web.Response:
    """Any wallet gets one, so that a stranger cannot ask which are the moderators'."""
    wallet = read_wallet((await read_json(request, SignIn)).wallet)
    limit(request, "challenges", wallet)
    if not request.app[SETTINGS].moderators:
        raise Problem(403, "No wallet moderates this site. Its operator names them with --moderators.")
    return await _challenge(request.app, Signer(wallet, await site_audience(request.app)), None)


@routes.post("/api/admin/sessions")
async def post_session(request: web.Request) -> web.Response:
    challenge = await _signed_challenge(request)
    if challenge.act:
        raise Problem(403, "That is the signature of an act, and not of a sign-in.")
    change = partial(signing.open_session, signer=challenge, now_ms=request.app[SITE_CLOCK]())
    return json_response({"session": await request.app[DATABASE].write(_once, challenge, change)})


@routes.post("/api/admin/proposals")
async def post_proposal(request: web.Request) -> web.Response:
    """Gives the message whose signature would make an act. It changes nothing."""
    asked, moderator = await _in_session(request, ActRequest)
    limit(request, "challenges", moderator.wallet)
    act = await request.app[DATABASE].read(_or_problem(Act.read), asked.action, asked.subjects, asked.reason)
    if len(act.reason) > MAX_REASON_CHARACTERS:
        raise Problem(400, f"A reason has at most {MAX_REASON_CHARACTERS} characters.")
    if act.action in ("hide", "restore", "remove") and not act.reason:
        raise Problem(400, "Give a reason.")
    return await _challenge(request.app, moderator, act)


@routes.post("/api/admin/acts")
async def post_act(request: web.Request) -> web.Response:
    app, challenge = request.app, await _signed_challenge(request)
    if (act := challenge.read_act()) is None:
        raise Problem(403, "That is the signature of a sign-in, and not of an act.")
    change = partial(perform, act=act, moderator=challenge.wallet, now_ms=app[CLOCK]())
    outcomes = await app[DATABASE].write(_once, challenge, change)
    app[_ACTED].set()
    return json_response({"outcomes": outcomes})


@routes.post("/api/admin/queue")
async def post_queue(request: web.Request) -> web.Response:
    asked, _ = await _in_session(request, QueueRequest)
    await held_cards.mark(request.app[DATABASE], request.app[CLOCK])
    return json_response(await request.app[DATABASE].read(views.queue, asked.kind, asked.page))


@routes.post("/api/admin/case")
async def post_case(request: web.Request) -> web.Response:
    asked, _ = await _in_session(request, SubjectRequest)
    return json_response(await request.app[DATABASE].read(_or_problem(views.case), asked.subject))


@routes.post("/api/admin/search")
async def post_search(request: web.Request) -> web.Response:
    asked, _ = await _in_session(request, SubjectRequest)
    return json_response(await request.app[DATABASE].read(views.found, asked.subject))


@routes.post("/api/admin/entries")
async def post_entries(request: web.Request) -> web.Response:
    asked, _ = await _in_session(request, SubjectRequest)
    wallet = read_player(asked.subject)
    return json_response(await request.app[DATABASE].read(views.entries_page, wallet, asked.page))


@routes.post("/api/admin/history")
async def post_history(request: web.Request) -> web.Response:
    asked, _ = await _in_session(request, InSession)
    return json_response(await request.app[DATABASE].read(views.decisions_page, asked.page))


async def _challenge(app: web.Application, signer: Signer, act: Act | None) -> web.Response:
    challenge = await app[DATABASE].write(signing.issue, signer, act, app[SITE_CLOCK]())
    return json_response({"challenge": challenge.id, "message": challenge.message})


async def _signed_challenge(request: web.Request) -> Challenge:
    app, signed = request.app, await read_json(request, Signed)
    challenge = await app[DATABASE].read(signing.find, signed.challenge.strip(), app[SITE_CLOCK]())
    limit(request, "moderators' signatures", challenge.wallet if challenge else None)
    if challenge is None:
        raise Problem(403, USED_UP)
    if challenge.wallet.startswith(moderators.PREFIX):
        holder = await app[DATABASE].read(signing.holder, signed.session or "", app[SITE_CLOCK]())
        if not challenge.act or holder is None or holder.wallet != challenge.wallet:
            raise Problem(401, RUN_OUT)
    elif not signed_by(challenge.wallet, challenge.message, signed.signature):
        raise Problem(403, "The signature is not this wallet's signature of the message. Try again.")
    await _require_moderator(app, challenge.wallet)
    return challenge


def _once(db: Connection, challenge: Challenge, change: Callable[[Connection], T]) -> T:
    if not signing.use_up(db, challenge):
        raise Problem(403, USED_UP)
    return change(db)


async def _in_session(request: web.Request, shape: type[Request]) -> tuple[Request, Signer]:
    app, asked = request.app, await read_json(request, shape)
    signer = await app[DATABASE].read(signing.holder, asked.session, app[SITE_CLOCK]())
    if signer is None:
        raise Problem(401, RUN_OUT)
    await _require_moderator(app, signer.wallet)
    return asked, signer


async def _require_moderator(app: web.Application, wallet: str) -> None:
    if wallet.startswith(moderators.PREFIX):
        return  # Whoever is removed loses their sessions in the same write.
    if wallet not in app[SETTINGS].moderators:
        raise Problem(403, "This wallet is not one of this site's moderators.")
    if (await app[DATABASE].read(find_player, wallet)).guest:
        raise Problem(403, "A guest key cannot moderate, since any page of this site can sign with it.")


def _or_problem(work: Callable[..., T]) -> Callable[..., T]:
    def answered(*arguments: object) -> T:
        try:
            return work(*arguments)
        except NotFound as error:
            raise Problem(404, str(error)) from error
        except CannotAct as error:
            raise Problem(400, str(error)) from error

    return answered


async def _rebuild_after_acts(app: web.Application) -> None:
    """A rebuild that fails here is taken up by `redo_stalled`."""
    while await app[_ACTED].wait():
        app[_ACTED].clear()
        with suppress(StorageError, Superseded):
            for game in await app[DATABASE].read(outdated):
                await rebuild(app[DATABASE], Ladder(game))
