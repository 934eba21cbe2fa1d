"""This process's copy of a match: it takes steps, follows those of other processes, and tells the sockets."""

import asyncio
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial

from msgspec.structs import asdict, replace

from leaderboard.catalog.position import Position, RemoteRules, advance
from leaderboard.identity.players import Player
from leaderboard.live import ready_check, store
from leaderboard.live.connection import Connection
from leaderboard.live.events import AppendMove, Effect, Event, Excused
from leaderboard.live.match import Match, StoredMatch
from leaderboard.live.messages import State
from leaderboard.live.presence import Audience, Presence
from leaderboard.live.refusal import Refused
from leaderboard.live.step import step
from leaderboard.runtime.clock import Clock
from leaderboard.runtime.outages import Outages
from leaderboard.storage import Database, StorageError
from verifier.client import resignation_to_sign

RETRY_S = 0.5


@dataclass(frozen=True)
class Services:
    database: Database
    clock: Clock
    outages: Outages
    presence: Presence
    listeners: list[store.Listener] = field(default_factory=list)
    """Each hears of a call-off, an end, and a result's fate, within the transaction that stores it."""

    def excused_ms(self, match: StoredMatch, now_ms: int) -> int:
        can_wait = match.pace.can_pause or match.status != "playing"
        return self.outages.excused_ms(*match.exposed_span(now_ms), with_handovers=can_wait)

    def absent_from(self, match: StoredMatch) -> list[bool] | None:
        """Who is to blame for a ready check that came to nothing. None where we are, or it has not."""
        if match.status != "called_off" or match.has_ended:
            return None
        our_fault = match.held_up or self.outages.excused_ms(match.ticket.received_at, match.ready_by)
        return None if our_fault and match.declined_by is None else ready_check.absent_from(match)


class LiveMatch:
    def __init__(
        self,
        services: Services,
        stored: store.Update,
        start: Position | RemoteRules,
        players: tuple[Player, Player],
        ratings: list[int | None],
    ) -> None:
        self.match = Match(**asdict(stored.match), position=advance(start, stored.moves))
        self.moves = stored.moves
        self.version = stored.version
        self.audience = Audience(services.presence, self.match.id, self.match.wallets, self._tell_all)
        self.asking = asyncio.Lock()
        """Held while a move waits for the verifier, so that this process asks about one at a time."""
        self._players, self._ratings = players, ratings
        self._services = services
        self._changing = asyncio.Lock()
        self._news = asyncio.Event()
        self._published_version = 0
        self._unsubscribe = services.database.subscribe(store.channel(self.match.id), self._hear, self._doubt)
        self._following = asyncio.create_task(self._follow())
        # Another process may have saved between our reading and our subscribing.
        self._doubt()

    def close(self) -> None:
        self._following.cancel()
        self._unsubscribe()
        self.audience.close()

    def at(self, now_ms: int) -> Match:
        """The match, with every outage that is on record by now excused."""
        return step(self.match, Excused(self._services.excused_ms(self.match, now_ms)), now_ms)[0]

    def clock_ms(self) -> int:
        now_ms = self._services.clock()
        return self.at(now_ms).clock_ms(now_ms)

    @property
    def paused(self) -> bool:
        return self._services.outages.failing or (self.match.status == "playing" and self.match.held_up)

    def resign_message(self) -> str | None:
        """What a player signs to give up a match whose log has no entry for that."""
        match = self.match
        if match.status != "playing" or match.is_remote:
            return None
        return resignation_to_sign(match.ticket.message_template, match.resignation_name, match.wallets)

    def ready_within_ms(self) -> int | None:
        left_ms = max(0, self.match.ready_by - self._services.clock())
        return left_ms if self.match.status == "ready_check" else None

    async def apply(self, event: Event, now_ms: int | None = None) -> Sequence[Effect]:
        """Take a step, store it, and only then tell anyone."""
        now_ms = self._services.clock() if now_ms is None else now_ms
        async with self._changing:
            while True:
                try:
                    match, effects = step(self.at(now_ms), event, now_ms)
                except Refused:
                    if await self._read_update():
                        continue
                    raise
                if match is self.match or await self._save(match, effects):
                    return effects
                await self._read_update()

    async def catch_up(self, version: int = sys.maxsize) -> None:
        async with self._changing:
            if self.version < version:
                await self._read_update()

    @contextmanager
    def attended_by(self, connection: Connection) -> Iterator[None]:
        self.audience.add(connection)
        self.tell(connection)
        try:
            yield
        finally:
            self.audience.remove(connection)

    def tell(self, connection: Connection) -> None:
        connection.send_latest(State, partial(self._state_for, connection))

    async def _save(self, match: Match, effects: Sequence[Effect]) -> bool:
        services = self._services
        saved = await services.database.write(store.save, match, self.version, effects, services.listeners)
        if saved:
            self._take(
                match, self.version + 1, [each.move for each in effects if isinstance(each, AppendMove)]
            )
        return saved

    async def _read_update(self) -> bool:
        update = await self._services.database.read(store.read, self.match.id, self.version, len(self.moves))
        if update:
            match = Match(**asdict(update.match), position=advance(self.match.position, update.moves))
            self._take(match, update.version, update.moves)
        return update is not None

    def _take(self, match: Match, version: int, new_moves: list[list[int]]) -> None:
        # Nobody may learn of a move that was only tried.
        before = self.match
        is_news = match.proposal == before.proposal or replace(before, proposal=match.proposal) != match
        self.match, self.version = match, version
        self.moves += new_moves
        if tuple(player.wallet for player in self._players) != match.wallets:  # One has been erased.
            known = {player.wallet: player for player in self._players}
            first, second = (known.get(wallet, Player(wallet, False, None)) for wallet in match.wallets)
            self._players = first, second
        if is_news:
            self._tell_all()

    def _hear(self, version: str | int) -> None:
        self._published_version = max(self._published_version, int(version))
        self._news.set()

    def _doubt(self) -> None:
        """Have the database asked, whatever version we hold by then."""
        self._hear(sys.maxsize)

    async def _follow(self) -> None:
        while await self._news.wait():
            self._news.clear()
            version, self._published_version = self._published_version, 0
            try:
                await self.catch_up(version)
            except StorageError:
                await asyncio.sleep(RETRY_S)
                self._doubt()

    def _tell_all(self) -> None:
        for connection in self.audience.connections:
            self.tell(connection)

    def _state_for(self, connection: Connection) -> State:
        match, over, views = self.match, self.match.has_result, self.match.views
        seat = match.wallets.index(connection.wallet) if connection.wallet in match.wallets else None
        playing, is_secret = match.status == "playing", match.is_hidden and not over
        shown = [] if is_secret else self.moves
        moves_from, connection.moves_sent = connection.moves_sent, len(shown)
        return State(
            players=self._players,
            ratings=self._ratings,
            seat=seat,
            present=self.audience.present,
            watchers=self.audience.watchers,
            setup=match.setup,
            moves_from=moves_from,
            moves=shown[moves_from:],
            moves_made=None if seat is None else match.seats[seat].moves_made,
            turn=match.owing if playing else [],
            view=views.seen_from(seat) if views else None,
            scores=views.scores if views and not is_secret else None,
            due_ms=match.outcome.duration_ms if playing else None,
            clock_ms=self.clock_ms(),
            paused=self.paused,
            status=match.status,
            origin=match.origin,
            ready=list(match.ready),
            ready_within_ms=self.ready_within_ms(),
            declined_by=match.declined_by,
            absent=self._services.absent_from(match),
            can_abort=match.can_abort,
            aborted_by=match.aborted_by,
            resign_message=None if seat is None else self.resign_message(),
            played=match.both_moved,
            interrupted=match.interrupted,
            outcome=match.outcome if over else None,
            ticket=match.ticket if over else None,
            signed=list(match.signed),
            held_up=match.held_up,
            renewed=match.renewed,
            witnessed=match.witnessed,
            final=match.closed and not connection.stays,
        )
