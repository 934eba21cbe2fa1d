"""Routes that give a wallet its pass."""

from typing import Any

from aiohttp import web

from leaderboard.identity import passes
from leaderboard.web.app_keys import DATABASE, SITE_CLOCK, VERIFIER
from leaderboard.web.bodies import Body, json_response, read_json, read_wallet
from leaderboard.web.limits import limit
from leaderboard.web.problems import Problem
from verifier.client import VerifierAway, signed_by

NO_CHALLENGE = "That challenge has been used or has run out. Try again."

routes = web.RouteTableDef()


class ChallengeRequest(Body):
    wallet: str


class ChallengeAnswer(Body):
    challenge: str
    signature: Any


@routes.post("/api/challenges")
async def post_challenge(request: web.Request) -> web.Response:
    app, wallet = request.app, read_wallet((await read_json(request, ChallengeRequest)).wallet)
    limit(request, "challenges", wallet)
    challenge = await app[DATABASE].write(
        passes.issue_challenge, wallet, await site_audience(app), app[SITE_CLOCK]()
    )
    return json_response({"challenge": challenge.id, "message": challenge.message})


@routes.post("/api/passes")
async def post_pass(request: web.Request) -> web.Response:
    answer = await read_json(request, ChallengeAnswer)
    database, now_ms = request.app[DATABASE], request.app[SITE_CLOCK]()
    challenge = await database.read(passes.find_challenge, answer.challenge.strip(), now_ms)
    limit(request, "sign-ins", challenge.wallet if challenge else None)
    if challenge is None:
        raise Problem(403, NO_CHALLENGE)
    if not signed_by(challenge.wallet, challenge.message, answer.signature):
        raise Problem(403, "The signature is not this account's signature of the challenge. Try again.")
    if (key := await database.write(passes.grant, challenge, now_ms)) is None:
        raise Problem(403, NO_CHALLENGE)
    return json_response({"wallet": challenge.wallet, "key": key})


async def site_audience(app: web.Application) -> str:
    """A player whose clock is running must be able to sign in while the verifier is away."""
    try:
        return (await app[VERIFIER].games()).audience
    except VerifierAway:
        if known := await app[DATABASE].read(passes.last_audience):
            return known
        raise
