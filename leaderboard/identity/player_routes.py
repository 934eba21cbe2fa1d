"""Routes for cards and guest keys, which both games share."""

import asyncio
from collections.abc import Sequence
from functools import partial
from typing import Any

from aiohttp import web

from leaderboard.identity import players
from leaderboard.identity.players import read_player
from leaderboard.runtime.background import keep_running
from leaderboard.storage import Connection, Database
from leaderboard.web.app_keys import CLOCK, DATABASE, VERIFIER
from leaderboard.web.bodies import Body, json_response, read_json, read_wallet
from leaderboard.web.limits import limit
from leaderboard.web.problems import Problem
from verifier.client import CardReject, signed_by

GUEST_DECLARATION = "This is a guest key, kept in a browser."
CARD_DELETION = "Delete player card on {audience} at {signed_at}. No transaction, no fee."
DELETION_FRESH_FOR_MS = 600_000
NAMES_A_WRITE = 20

routes = web.RouteTableDef()


class GuestDeclaration(Body):
    wallet: str
    signature: Any


class SignedCard(Body):
    wallet: str
    tag: str
    colour: str
    signed_at: int
    signature: Any
    motto: str | None = None


class Deletion(Body):
    wallet: str
    signed_at: int
    signature: Any


def setup(app: web.Application) -> None:
    app.add_routes(routes)
    keep_running(app, partial(_name_earlier_players, app[DATABASE]))


async def _name_earlier_players(database: Database) -> None:
    def name(db: Connection, wallets: Sequence[str]) -> None:
        for wallet in wallets:
            if players.find_player(db, wallet).guest or players.stored_card(db, wallet):  # Not erased since.
                players.update_name(db, wallet)

    wallets = await database.read(players.unnamed)
    for start in range(0, len(wallets), NAMES_A_WRITE):
        await database.write(name, wallets[start : start + NAMES_A_WRITE])
    await asyncio.Future()


@routes.get("/api/site")
async def get_site(request: web.Request) -> web.Response:
    """What a card's message names. A phone's own clock may be too wrong to sign with."""
    audience = (await request.app[VERIFIER].games()).audience
    return json_response({"audience": audience, "now": request.app[CLOCK]()})


@routes.get("/api/players/{wallet}")
async def get_player(request: web.Request) -> web.Response:
    wallet = read_player(request.match_info["wallet"])
    as_guest = request.query.get("as") == "guest"
    return json_response(await request.app[DATABASE].read(players.find_profile, wallet, as_guest))


@routes.post("/api/guests")
async def post_guest(request: web.Request) -> web.Response:
    """The mark belongs to the key and comes before its first ticket, so no entry can arrive without it."""
    limit(request, "guest keys")
    declaration = await read_json(request, GuestDeclaration)
    wallet = read_wallet(declaration.wallet)
    if not signed_by(wallet, GUEST_DECLARATION, declaration.signature):
        raise Problem(403, f"A guest key must itself sign this line: {GUEST_DECLARATION}")
    await request.app[DATABASE].write(players.mark_guest, wallet)
    return json_response(await request.app[DATABASE].read(players.find_profile, wallet))


@routes.post("/api/cards")
async def post_card(request: web.Request) -> web.Response:
    limit(request, "cards")
    card = await read_json(request, SignedCard)
    verdict = await request.app[VERIFIER].card(
        wallet=card.wallet,
        tag=card.tag,
        colour=card.colour,
        motto=card.motto or "",
        signed_at=card.signed_at,
        signature=card.signature,
    )
    if isinstance(verdict, CardReject):
        raise Problem(403, verdict.detail)
    if not await request.app[DATABASE].write(players.save_card, verdict):
        raise Problem(409, "This account has changed or deleted its card since, and that stays.")
    return json_response(await request.app[DATABASE].read(players.find_profile, verdict.wallet))


@routes.post("/api/cards/deletions")
async def post_card_deletion(request: web.Request) -> web.Response:
    wallet, signed_at = await read_deletion(request, "cards", CARD_DELETION)
    if not await request.app[DATABASE].write(players.delete_card, wallet, signed_at):
        raise Problem(409, "This account has signed a later card, which stays.")
    return json_response(await request.app[DATABASE].read(players.find_profile, wallet))


async def read_deletion(request: web.Request, kind: str, template: str) -> tuple[str, int]:
    """The wallet that has just signed this line, and when. `kind` is what the rate limit counts."""
    deletion = await read_json(request, Deletion)
    limit(request, kind, deletion.wallet)
    wallet = read_wallet(deletion.wallet)
    audience = (await request.app[VERIFIER].games()).audience
    message = template.format(audience=audience, signed_at=deletion.signed_at)
    if not signed_by(wallet, message, deletion.signature):
        raise Problem(403, f"The wallet must itself sign this line: {message}")
    # One from the far future would block every later card.
    if abs(request.app[CLOCK]() - deletion.signed_at) > DELETION_FRESH_FOR_MS:
        raise Problem(403, "That deletion was signed over ten minutes from now. Sign it again.")
    return wallet, deletion.signed_at
