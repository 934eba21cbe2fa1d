"""A match's calls to the verifier. Each is safe to make again, after a failure or on another process."""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from http import HTTPStatus

from leaderboard.accepts import entries
from leaderboard.accepts.feed import Feed
from leaderboard.catalog import Game
from leaderboard.live.events import (
    Accepted,
    Errand,
    Event,
    Post,
    Rejected,
    Renewed,
    Seal,
    Sealed,
    TicketLost,
    TooEarly,
    WitnessRefused,
)
from leaderboard.live.live_match import LiveMatch
from leaderboard.live.match import Match, Origin, Seat, Stopwatch, Ticket, Views
from leaderboard.live.ready_check import READY_WITHIN_MS
from leaderboard.runtime.clock import Clock
from leaderboard.storage import Database
from rules import Log
from verifier.client import (
    Accept,
    IssuedTicket,
    Reject,
    RequestRefused,
    Resignation,
    VerifierAway,
    VerifierClient,
)

LOST_TICKET_REASONS = ("ticket_expired", "ticket_void", "ticket_invalid")
LATE_SEAL_REASONS = ("seal_required", "seal_invalid")

log = logging.getLogger(__name__)


class Errands:
    def __init__(
        self,
        verifier: VerifierClient,
        feed: Feed,
        database: Database,
        clock: Clock,
        check_rules: Callable[[IssuedTicket], Awaitable[None]],
    ) -> None:
        """`check_rules` raises `VerifierAway` for a ticket of other rules than the site's."""
        self._check_rules = check_rules
        self._verifier = verifier
        self._feed = feed
        self._database = database
        self._clock = clock

    async def new_match(
        self,
        game: Game,
        match_id: str,
        wallets: tuple[str, str],
        origin: Origin,
        ready_within_ms: int = READY_WITHIN_MS,
        context: str | None = None,
    ) -> Match:
        """A match at its ready check, for `store.start`. Its first ticket only gives it its setup."""
        issued = await self._verifier.ticket(game.name, wallets[0], opponent=wallets[1])
        await self._check_rules(issued)
        ticket, position = Ticket.received(issued, self._clock()), game.start(issued.setup)
        return Match(
            id=match_id,
            game=game.name,
            origin=origin,
            context=context,
            setup=dict(issued.setup),
            pace=game.pace,
            seats=(Seat(wallets[0]), Seat(wallets[1])),
            ticket=ticket,
            status="ready_check",
            ready_by=ticket.received_at + ready_within_ms,
            stopwatch=Stopwatch(ticket.received_at),
            outcome=position.outcome,
            position=position,
        )

    async def follow_up(self, live: LiveMatch, event: Event) -> None:
        """Apply an event, and then the answer to each errand that comes of it."""
        for effect in await live.apply(event):
            if isinstance(effect, Errand):
                await self.follow_up(live, await self._run(effect, live.match, live.moves))

    async def _run(self, errand: Errand, match: Match, moves: Log) -> Event:
        match errand:
            case Seal():
                return await self._seal(match, moves)
            case Post():
                return await self._post(match, moves)
        return await self.renew(match)

    async def _seal(self, match: Match, moves: Log) -> Event:
        seal = ""  # A ticket that is too old to seal is refused again, and dealt with, when it is posted.
        with suppress(RequestRefused):
            seal = await self._verifier.seal(match.ticket.text, moves)
        return Sealed(match.ticket.id, seal)

    async def _post(self, match: Match, moves: Log) -> Event:
        ticket_id = match.ticket.id
        try:
            verdict = await self._verdict(match, moves)
        except RequestRefused as refusal:
            if refusal.status != HTTPStatus.FORBIDDEN:
                raise
            return WitnessRefused(ticket_id)
        if accept := verdict.first_accept if isinstance(verdict, Reject) else verdict:
            # The feed is the one way onto the ladder, which should have moved by the time the players look.
            await self._feed.catch_up()
            return Accepted(ticket_id, accept.outcome, accept.witnessed)
        assert isinstance(verdict, Reject)
        if verdict.reason == "too_early":
            return TooEarly(ticket_id, verdict.retry_after_ms or 0)
        # The ledger may have lost or forgotten an accept. A new ticket for that match would count it twice.
        await self._feed.read_to_the_end()
        if stored := await self._database.read(entries.find_verdict, ticket_id):
            return Accepted(ticket_id, stored.outcome, stored.witnessed)
        if verdict.reason in LOST_TICKET_REASONS:
            return TicketLost(ticket_id)
        log.error("The verifier rejects match %s: %r", match.id, verdict)
        return Rejected(ticket_id)

    async def _verdict(self, match: Match, moves: Log) -> Accept | Reject:
        signatures, resignation = [seat.signature for seat in match.seats], None
        if match.resignation:
            seat = match.resignation.seat
            resignation, signatures[seat] = (
                Resignation(seat, match.outcome.duration_ms, signatures[seat]),
                None,
            )
        post = partial(
            self._verifier.verify,
            match.ticket.text,
            moves,
            match.outcome.score,
            signatures[0],
            opponent_score=match.outcome.opponent_score,
            opponent_signature=signatures[1],
            resignation=resignation,
            idempotency_key=match.id,
        )
        if all(match.signed):
            verdict = await post(seal=match.seal or None)
            # An outage makes a seal late. The host timed the match itself, so it can vouch for it instead.
            if isinstance(verdict, Accept) or verdict.reason not in LATE_SEAL_REASONS:
                return verdict
        return await post(witnessed=True)

    async def renew(self, match: Match) -> Event:
        context = match.ticket_context
        setup = {**match.setup, "context": context} if context else match.setup
        issued = await self._verifier.ticket(match.game, match.wallets[0], opponent=match.wallets[1], **setup)
        await self._check_rules(issued)
        opening = None
        if match.is_remote and match.status == "ready_check":
            if isinstance(first := await self._verifier.match_move(issued.ticket, []), Reject):
                raise VerifierAway(first.detail)
            opening = Views.of(first), first.outcome
        return Renewed(match.ticket.id, match.signed, Ticket.received(issued, self._clock()), opening)
