"""Has the verifier rule on the moves of folders' matches, and stops their clocks while it is away."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from http import HTTPStatus

from leaderboard.live import rulings, store
from leaderboard.live.errands import LOST_TICKET_REASONS, Errands
from leaderboard.live.events import (
    Ask,
    Dropped,
    Effect,
    Interrupted,
    Moved,
    Resigned,
    Resumed,
    Ruled,
    Stalled,
    Tick,
)
from leaderboard.live.live_match import LiveMatch
from leaderboard.live.match import Proposal, Views
from leaderboard.live.refusal import Refused
from leaderboard.live.registry import MatchRegistry
from leaderboard.storage import StorageError
from verifier.client import MatchView, Reject, RequestRefused, VerifierAway, VerifierClient

PROBE_S = 1
NO_VERIFIER = "The verifier is away. No clock runs until it is back."
RULES_FAILED = "The game's rules failed on that move, so it was not made."

log = logging.getLogger(__name__)


class Referee:
    def __init__(self, registry: MatchRegistry, errands: Errands, verifier: VerifierClient) -> None:
        self._registry, self._errands, self._verifier = registry, errands, verifier
        self._services = registry.services
        self._games = [name for name, game in registry.games.items() if game.folder]
        self._is_up = False
        self._up_at_ms = 0
        """When the last probe that found the verifier there was sent."""

    async def play(self, live: LiveMatch, event: Moved | Resigned, arrived_ms: int) -> None:
        """Apply a move or a resignation, in any game. Raises `Refused` if it is not taken."""
        async with live.asking:
            while proposal := _asked(await live.apply(event, arrived_ms)):
                refused = await self._settle(live, proposal)
                # Another process's proposal may have been in the way, and is not this sender's concern.
                if refused and (refused.reason == "verifier" or _is_of(proposal, event)):
                    raise refused

    async def tick(self, live: LiveMatch, known_until_ms: int) -> None:
        """Nobody loses by time for which the verifier is not known to have been there."""
        if proposal := _asked(await live.apply(Tick(min(known_until_ms, self._up_at_ms)))):
            await self._settle(live, proposal)
        elif live.match.held_up and self._is_up:
            await live.apply(Resumed())

    async def keep_probing(self) -> None:
        """Run this wherever the scheduler runs."""
        self._up_at_ms = self._services.clock()
        while self._games:
            with suppress(StorageError):
                await self.probe()
            await asyncio.sleep(PROBE_S)

    async def probe(self) -> None:
        sent_ms = self._services.clock()
        if await self._verifier.ready():
            self._is_up, self._up_at_ms = True, sent_ms
            return
        self._is_up = False
        for match_id in await self._services.database.read(store.running, self._games):
            async with self._registry.open(match_id) as live:
                if live:
                    await live.apply(Stalled(self._up_at_ms))

    async def _settle(self, live: LiveMatch, proposal: Proposal) -> Refused | None:
        """Gives why its sender must be told that it was not taken."""
        try:
            answer = await self._ask(live, proposal)
        except (VerifierAway, RequestRefused) as error:
            if not live.match.held_up:
                log.warning("Match %s waits for the verifier: %r", live.match.id, error)
            await live.apply(Stalled(proposal.arrived_at))
            return Refused("verifier", NO_VERIFIER)
        if isinstance(answer, MatchView):
            await live.apply(Ruled(proposal, Views.of(answer), answer.outcome))
            return None
        # An answer about a log that another process has since added to says nothing.
        await live.catch_up()
        if not rulings.is_open(live.match, proposal):
            return None
        await live.apply(Dropped(proposal) if answer else Interrupted(proposal))
        return answer

    async def _ask(self, live: LiveMatch, proposal: Proposal) -> MatchView | Refused | None:
        """None where the verifier will take no move of this match any more."""
        moves = [*live.moves[: proposal.number], proposal.move]
        try:
            answer = await self._verifier.match_move(live.match.ticket.text, moves)
            if _is_lost(answer) and live.match.can_renew:
                await live.apply(await self._errands.renew(live.match))
                answer = await self._verifier.match_move(live.match.ticket.text, moves)
        except RequestRefused as refusal:
            if refusal.status == HTTPStatus.CONFLICT:
                return None
            if refusal.status != HTTPStatus.BAD_REQUEST:
                raise
            log.warning("A move in match %s cannot be ruled on: %s", live.match.id, refusal.detail)
            return Refused("illegal_move", RULES_FAILED)
        if isinstance(answer, MatchView):
            return answer
        if answer.reason == "too_early":
            raise VerifierAway(answer.detail)
        is_illegal = answer.reason == "illegal_move" and answer.move == proposal.number
        return Refused("illegal_move", answer.detail, rule=answer.rule) if is_illegal else None


def _asked(effects: Sequence[Effect]) -> Proposal | None:
    return next((effect.proposal for effect in effects if isinstance(effect, Ask)), None)


def _is_of(proposal: Proposal, event: Moved | Resigned) -> bool:
    sent = (event.index, event.path) if isinstance(event, Moved) else None
    return (proposal.move[1], proposal.sent) == (event.seat, sent)


def _is_lost(answer: MatchView | Reject) -> bool:
    return isinstance(answer, Reject) and answer.reason in LOST_TICKET_REASONS
