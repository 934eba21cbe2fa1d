"""The host's side of a round against the clock: its ticket, and the verdict on its post."""

from collections.abc import Mapping
from functools import partial
from hashlib import sha256

import msgspec
from aiohttp import web
from sqlalchemy import select

from leaderboard.accepts.entries import ENTRIES
from leaderboard.accepts.feed import FEED
from leaderboard.accepts.records import Verdict, read_record
from leaderboard.catalog import Game
from leaderboard.runtime.background import keep_running
from leaderboard.solo.hidden_moves import HiddenMoves
from leaderboard.solo.logs import Post
from leaderboard.solo.reports import HELD_BYTES, Reports
from leaderboard.solo.sealing import Sealer
from leaderboard.solo.slow_calls import SlowCalls
from leaderboard.storage import Connection
from leaderboard.web.app_keys import DATABASE, OUTAGES, SETTINGS, SITE_CLOCK, STEADY_CLOCK, VERIFIER
from leaderboard.web.budgets import scaled
from leaderboard.web.problems import Problem
from rules.contract import BadSetup
from verifier.client import Accept, IssuedTicket, Reject, RequestRefused, VerifierAway, ticket_id_in

REPORTS = web.AppKey("reports", Reports)
HIDDEN_MOVES = web.AppKey("hidden moves", HiddenMoves)
SEALER = web.AppKey("sealer", Sealer)
SLOW_CALLS = web.AppKey("slow calls", SlowCalls)


def setup(app: web.Application) -> None:
    app[REPORTS] = Reports(app[DATABASE], app[SITE_CLOCK], scaled(app[SETTINGS], HELD_BYTES))
    app[HIDDEN_MOVES] = HiddenMoves(app[VERIFIER], app[STEADY_CLOCK])
    app[SLOW_CALLS] = SlowCalls()
    app.on_shutdown.append(app[SLOW_CALLS].stop)
    sealer = app[SEALER] = Sealer(app[VERIFIER], app[DATABASE], app[REPORTS], app[SITE_CLOCK], app[OUTAGES])
    keep_running(app, sealer.seal_as_clocks_end)
    keep_running(app, sealer.forget_as_tickets_expire)


async def issue(app: web.Application, game: Game, wallet: str, choices: Mapping[str, str]) -> IssuedTicket:
    """Only the game's own options go to the verifier, so a player can name no user, context or seed."""
    try:
        options = game.choose(choices)
    except BadSetup as error:
        raise Problem(400, str(error)) from error
    return await app[VERIFIER].ticket(game.name, wallet, **options)


async def judge(app: web.Application, game: Game, address: str, post: Post) -> Accept | Verdict | Reject:
    """The ticket's accept, by this post or an earlier one, or else the reject."""
    try:
        verdict = await _verify(app, game, address, post)
    except VerifierAway:
        if stored := await app[DATABASE].read(_stored_accept, post.ticket):
            return stored
        raise
    # A ticket is found to be used only after its own wallet's signature has passed: this is that player.
    accept = verdict.first_accept if isinstance(verdict, Reject) else verdict
    if accept is None:
        return verdict
    await app[FEED].catch_up()
    return accept


def _stored_accept(db: Connection, ticket: str) -> Verdict | None:
    """The accept of this very ticket, whose MAC only the verifier can check."""
    record = db.scalar(select(ENTRIES.c.record).filter_by(ticket_id=ticket_id_in(ticket)))
    return (
        read_record(record).verdict
        if record and b'"ticket":' + msgspec.json.encode(ticket) in record
        else None
    )


async def _verify(app: web.Application, game: Game, address: str, post: Post) -> Accept | Reject:
    # The key depends on the round alone, so it is the same after a reload of the page or a restart of ours.
    key = sha256(msgspec.json.encode([post.ticket, post.moves])).hexdigest()
    verify = partial(
        app[VERIFIER].verify, post.ticket, post.moves, post.score, post.signature, idempotency_key=key
    )
    verdict = await verify(seal=post.seal)
    # A seal can be out of time through no fault of the player's, as when the verifier's clock has stepped.
    if isinstance(verdict, Reject) and verdict.reason == "seal_invalid":
        try:
            seal = await app[SEALER].vouch(game, address, post)
        except RequestRefused:  # The ticket has expired during the replay.
            return verdict
        return await verify(seal=seal) if seal else verdict
    return verdict
