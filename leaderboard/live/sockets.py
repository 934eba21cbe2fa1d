"""The two WebSockets: one to wait for a match, and one to play or watch it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import nullcontext, suppress

from aiohttp import web

from leaderboard.catalog import Game
from leaderboard.identity import passes
from leaderboard.live import events, invitations, rematches
from leaderboard.live.app_keys import ERRANDS, LOBBY, MESSAGE_LIMITER, REFEREE, REGISTRY
from leaderboard.live.connection import CANNOT_SAVE, Connection, decode, new_socket, open_connection
from leaderboard.live.events import Aborted, Declined, Joined, Moved, Resigned, Signed
from leaderboard.live.live_match import LiveMatch
from leaderboard.live.messages import (
    Abort,
    Away,
    Decline,
    Found,
    FromPage,
    Move,
    Ping,
    Pong,
    Ready,
    Refusal,
    Resign,
    Sign,
    Welcome,
)
from leaderboard.live.refusal import Refused
from leaderboard.storage import StorageError
from leaderboard.web.app_keys import DATABASE, OUTAGES, SITE_CLOCK
from leaderboard.web.budgets import Stores, charge, charging
from leaderboard.web.limits import limit
from verifier.client import RequestRefused, VerifierAway, message_to_sign, signed_by

MESSAGES_PER_MINUTE = 240
MAX_WATCHERS = 500
MATCH_BYTES = 4096
"""One player's share of what a match stores, beside its rows."""
MATCH_ALLOWANCE_MS = 3_600_000
"""A pass must have this long left for a new match, so that it does not run out during it."""
RECORD_WAIT_S = 3
RECORD_POLL_S = 0.05


async def lobby_socket(game: Game, request: web.Request) -> web.StreamResponse:
    async with open_connection(request, socket := new_socket()) as connection:
        await _greet(request, connection, pass_left_ms=MATCH_ALLOWANCE_MS)
        limit(request, "visits to the lobby", connection.wallet)
        if connection.wallet is None:
            raise Refused("no_pass", "Sign to take a seat.", final=True)
        invitation = await _invitation(game, request, connection.wallet)
        if invitation and invitation.match_id:
            connection.send(Found(match_id=invitation.match_id, final=True))
            return socket
        if game.archived:
            raise Refused("archived", game.why_closed, final=True)
        with charging(request, Stores.SOMETHING_NEW):
            charge(request, MATCH_BYTES)
        connection.send(Welcome(wallet=connection.wallet))
        with request.app[LOBBY].waiting(connection, game.name, connection.wallet, invitation):
            async for _ in _messages(request, connection):
                connection.send(Refusal(reason="bad_message", detail="The lobby takes only pings."))
    return socket


async def match_socket(game: Game, request: web.Request) -> web.StreamResponse:
    async with open_connection(request, socket := new_socket()) as connection:
        await _greet(request, connection)
        async with request.app[REGISTRY].open(request.match_info["match_id"]) as live:
            if live is None or live.match.game != game.name:
                raise Refused("not_found", "No match has this link.", final=True)
            await _admit(request, connection, live)
            connection.send(Welcome(wallet=connection.wallet))
            news = rematches.told_to(connection, request.app[DATABASE], live.match)
            with live.attended_by(connection), news if connection.stays else nullcontext():
                async for message in _messages(request, connection, live):
                    with connection.refusing():
                        await _act(request.app, live, connection, message)
    return socket


async def _greet(request: web.Request, connection: Connection, pass_left_ms: int = 0) -> None:
    hello = await connection.hello()
    connection.movable, connection.stays = hello.movable, hello.stays
    if hello.pass_key:
        valid_at_ms = request.app[SITE_CLOCK]() + pass_left_ms
        connection.wallet = await request.app[DATABASE].read(passes.holder, hello.pass_key, valid_at_ms)
    _count_message(request, connection)


async def _invitation(game: Game, request: web.Request, wallet: str) -> invitations.Invitation | None:
    if match_id := request.match_info.get("match_id"):
        return await request.app[DATABASE].read(rematches.find, game.name, match_id, wallet)
    if (invitation_id := request.match_info.get("invitation_id")) is None:
        return None
    app = request.app
    if invitation := await app[DATABASE].read(invitations.find, game.name, invitation_id, app[SITE_CLOCK]()):
        return invitation
    raise Refused("not_found", invitations.NOT_FOUND, final=True)


async def _admit(request: web.Request, connection: Connection, live: LiveMatch) -> None:
    if connection.wallet in live.match.wallets:
        # No closer limit applies, so that a busy address cannot keep a player from coming back. If the ticket
        # cannot be renewed now, it is when the old one has been signed and refused.
        with suppress(VerifierAway, RequestRefused, StorageError):
            # A match that cannot pause is called off as soon as a player is back from an outage.
            if live.match.status == "signing" or not live.match.pace.can_pause:
                await request.app[ERRANDS].follow_up(live, Joined())
        return
    limit(request, "matches watched")
    if live.audience.watchers >= MAX_WATCHERS:
        raise Refused("full", f"{MAX_WATCHERS} people are watching already. Waiting for a place…")


async def _messages(
    request: web.Request, connection: Connection, live: LiveMatch | None = None
) -> AsyncIterator[FromPage]:
    """Every message that can be read, but for pings, which are answered here."""
    while (data := await connection.receive()) is not None:
        _count_message(request, connection)
        with connection.refusing():
            message = decode(data)
            if isinstance(message, Ping):
                clock_ms, left_ms = (live.clock_ms(), live.ready_within_ms()) if live else (None, None)
                paused = live.paused if live else request.app[OUTAGES].failing
                connection.send(Pong(clock_ms=clock_ms, ready_within_ms=left_ms, paused=paused))
            else:
                yield message


def _count_message(request: web.Request, connection: Connection) -> None:
    if request.app[MESSAGE_LIMITER].wait_ms(connection.wallet or connection.id):
        raise Refused("flooding", f"That is more than {MESSAGES_PER_MINUTE} messages a minute. Slow down.")


async def _act(app: web.Application, live: LiveMatch, connection: Connection, message: FromPage) -> None:
    if connection.wallet not in live.match.wallets:
        raise Refused("not_seated", "Only the two players can do that.")
    seat, version = live.match.wallets.index(connection.wallet), live.version
    match message:
        case Ready():
            await live.apply(events.Ready(seat))
        case Away():
            await live.apply(events.Away(seat))
        case Decline():
            await live.apply(Declined(seat))
        case Move(index, path):
            await _play(app, live, Moved(seat, index, path))
        case Resign(signature):
            await _resign(app, live, seat, signature)
        case Abort():
            await live.apply(Aborted(seat))
        case Sign(signature):
            await _sign(live, seat, signature)
        case _:
            raise Refused("bad_message", "A hello comes only once.")
    if live.version == version:
        live.tell(connection)


async def _resign(app: web.Application, live: LiveMatch, seat: int, signature: object) -> None:
    if live.match.status == "ready_check":  # Its ticket, which the line may name, is yet to come.
        raise Refused("not_started", "The match has not started.")
    if message := live.resign_message():
        _require_signature(live.match.wallets[seat], message, signature)
    await _play(app, live, Resigned(seat, signature))


async def _play(app: web.Application, live: LiveMatch, event: Moved | Resigned) -> None:
    arrived_ms = app[SITE_CLOCK]()
    try:
        async with asyncio.timeout(RECORD_WAIT_S):
            # A move is not called late while an outage that would excuse it may yet come on record.
            while live.at(arrived_ms).is_out_of_time(arrived_ms) and app[OUTAGES].known_until_ms < arrived_ms:
                await asyncio.sleep(RECORD_POLL_S)
    except TimeoutError:
        raise Refused("storage", CANNOT_SAVE) from None
    await app[REFEREE].play(live, event, arrived_ms)


async def _sign(live: LiveMatch, seat: int, signature: object) -> None:
    match = live.match
    if not match.has_result:
        raise Refused("not_over", "There is no result to sign yet.")
    if match.closed or match.signed[seat]:
        return
    score = match.outcome.opponent_score if seat else match.outcome.score
    message = message_to_sign(match.ticket.message_template, match.ticket.text, live.moves, score)
    _require_signature(match.wallets[seat], message, signature)
    await live.apply(Signed(match.ticket.id, seat, signature))


def _require_signature(wallet: str, message: str, signature: object) -> None:
    if not signed_by(wallet, message, signature):
        raise Refused("bad_signature", f"The player in this seat must sign this line: {message}")
