"""This process's waiting players. Two are paired only while both are connected, here or elsewhere."""

import asyncio
import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from math import ceil

from leaderboard.live import store, waiters
from leaderboard.live.connection import Connection
from leaderboard.live.errands import Errands
from leaderboard.live.invitations import NOT_FOUND, REMATCH, Invitation
from leaderboard.live.match import Origin
from leaderboard.live.messages import Found, Refusal, Welcome
from leaderboard.live.registry import MatchRegistry
from leaderboard.live.waiters import Listing, Waiter
from leaderboard.storage import StorageError
from verifier.client import RequestRefused, VerifierAway

MAX_MATCHES = 2_000
RETRY_S = 1

FULL = "Every table is taken. Your match starts when one is free."
NO_VERIFIER = "The verifier is away. Your match starts as soon as it is back."
NO_STORAGE = "The site cannot save anything just now. Your match starts as soon as it can."
OTHER_GAME = "You are playing a match of another game. This one can start when that has ended."
HIDDEN_WALLET = "A moderator has hidden you, so you can play only by a link."
NO_SHOW = (
    "You have missed several matches, so you are paired in {minutes} min at the soonest. "
    "You can play a friend by a link meanwhile."
)

log = logging.getLogger(__name__)


class Lobby:
    def __init__(self, registry: MatchRegistry, errands: Errands) -> None:
        self._games = registry.games
        self._database = registry.services.database
        self._presence = registry.services.presence
        self._clock = registry.services.clock
        self._errands = errands
        self._here: dict[Waiter, Connection] = {}
        self._starting: set[Waiter] = set()
        self._kept_back: dict[str, int | None] = {}
        self._may_be_listed = False
        self._news = asyncio.Event()

    @contextmanager
    def waiting(
        self, connection: Connection, game: str, wallet: str, invitation: Invitation | None
    ) -> Iterator[None]:
        invited = (invitation.id, invitation.inviter.wallet) if invitation and invitation.inviter else ()
        waiter = Waiter(connection.id, self._presence.process, game, wallet, *invited)
        self._here[waiter] = connection
        self._news.set()
        try:
            yield
        finally:
            self._here.pop(waiter, None)
            self._news.set()

    async def pair_as_they_come(self) -> None:
        unsubscribe = self._database.subscribe(waiters.CHANNEL, self._hear, self._news.set)
        try:
            async with asyncio.TaskGroup() as starts:
                while True:
                    await self._await_news()
                    try:
                        await self._pair(starts)
                    except StorageError:
                        self._hold_up(self._here, NO_STORAGE)
        finally:
            unsubscribe()

    def _hear(self, held_up: str) -> None:
        if held_up:
            self._hold_up([waiter for waiter in self._here if waiter.connection == held_up], NO_VERIFIER)
        else:
            self._news.set()

    async def _await_news(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(RETRY_S):
                await self._news.wait()
        self._news.clear()

    async def _pair(self, starts: asyncio.TaskGroup) -> None:
        if not (self._here or self._may_be_listed):
            return
        listing = await self._true_listing()
        self._send_on_those_with_a_match(listing)
        barred = await self._turn_away_the_uninvited() | await self._keep_back()
        free = [
            each
            for each, underway in listing.items()
            if not (underway or each in self._starting or each.connection in barred)
        ]
        pairs = [pair for pair in waiters.pairs(free) if any(waiter in self._here for waiter in pair)]
        if not pairs:
            return
        room = MAX_MATCHES - await self._database.read(store.count_playing) - len(self._starting) // 2
        for number, pair in enumerate(pairs):
            if number >= room:
                self._hold_up(pair, FULL)
            # Only its own process knows that a waiter is still there, and the older row is more in doubt.
            elif pair[0] in self._here:
                self._starting.update(pair)
                starts.create_task(self._start(pair))

    async def _true_listing(self) -> Listing:
        """List our arrivals, and strike off those who have left and those whose process has died."""
        listing = await self._database.read(waiters.listing)
        processes = {waiter.process for waiter in listing}
        dead = {process for process in processes if not await self._presence.is_alive(process)}
        arrived = [waiter for waiter in self._here if waiter not in listing]
        left = [waiter for waiter in listing if waiter.process in dead or self._has_left(waiter)]
        self._may_be_listed = bool(arrived) or self._presence.process in processes
        return await self._database.write(waiters.amend, arrived, left) if arrived or left else listing

    def _has_left(self, waiter: Waiter) -> bool:
        return waiter.process == self._presence.process and waiter not in self._here

    def _send_on_those_with_a_match(self, listing: Listing) -> None:
        for waiter, underway in listing.items():
            if underway and underway.game != waiter.game:
                self._hold_up([waiter], OTHER_GAME)
            elif underway and waiter in self._here:
                self._here.pop(waiter).send(Found(match_id=underway.id, final=True))

    async def _turn_away_the_uninvited(self) -> set[str]:
        uninvited = await self._database.read(waiters.uninvited)
        for waiter in [each for each in self._here if each.connection in uninvited]:
            self._here.pop(waiter).send(Refusal(reason="not_found", detail=NOT_FOUND, final=True))
        return uninvited

    async def _keep_back(self) -> set[str]:
        before, self._kept_back = self._kept_back, await self._database.read(waiters.kept_back, self._clock())
        for waiter, connection in self._here.items():
            if waiter.connection in self._kept_back:
                left_ms = self._kept_back[waiter.connection]
                why = HIDDEN_WALLET if left_ms is None else NO_SHOW.format(minutes=ceil(left_ms / 60_000))
                self._hold_up([waiter], why)
            elif waiter.connection in before:
                connection.send(Welcome(wallet=waiter.wallet))
        return set(self._kept_back)

    async def _start(self, pair: tuple[Waiter, Waiter]) -> None:
        try:
            await self._seat(pair)
        except StorageError:
            self._hold_up(pair, NO_STORAGE)
            await asyncio.sleep(RETRY_S)
        finally:
            self._starting.difference_update(pair)
            self._news.set()

    async def _seat(self, pair: tuple[Waiter, Waiter]) -> None:
        """The first seat goes to the inviter, or else to the one who has waited longer."""
        first, second = reversed(pair) if pair[1].wallet == pair[1].inviter else pair
        origin = _origin(first.invitation_id)
        game, match_id = self._games[first.game], store.new_id()
        try:
            match = await self._errands.new_match(game, match_id, (first.wallet, second.wallet), origin)
        except (VerifierAway, RequestRefused) as error:
            log.warning("Cannot start a match, and will keep trying: %r", error)
            for waiter in pair:
                await self._database.publish(waiters.CHANNEL, waiter.connection)
            await asyncio.sleep(RETRY_S)
        else:
            if not any(self._has_left(waiter) for waiter in pair):
                await self._database.write(waiters.seat, pair, match)

    def _hold_up(self, held: Iterable[Waiter], detail: str) -> None:
        for waiter in held:
            if connection := self._here.get(waiter):
                connection.send(Refusal(reason="held_up", detail=detail))


def _origin(invitation_id: str | None) -> Origin:
    if invitation_id and invitation_id.startswith(REMATCH):
        return Origin("rematch", invitation_id.removeprefix(REMATCH))
    return Origin("invitation" if invitation_id else "queue", invitation_id)
