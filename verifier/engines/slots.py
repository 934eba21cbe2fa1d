"""Whose dear call runs next, and how many may wait.

Each game has a queue for its rounds, one for its moves and one for its dry runs, and no queue takes another's
slots. A player has one place in a queue at a time, so players take turns however many calls each sends.
"""

import asyncio
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Iterator
from contextlib import AbstractContextManager, asynccontextmanager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import Literal, NamedTuple, TypeAlias

from verifier.protocol.problems import GameBusy

Purpose: TypeAlias = Literal["round", "move", "dry run"]

SLOTS: dict[Purpose, int] = {"round": 3, "move": 3, "dry run": 2}
"""How many calls of one game run at once. A plug-in's setup for a ticket counts as a move."""

PLACES_A_PLAYER = 32
PLACES_A_QUEUE = 256
PLACES_IN_ALL = 1_024
"""How many requests may wait or run. A long one takes several places, and the longest all of a player's."""


class Caller(NamedTuple):
    game: str
    purpose: Purpose
    player: str | None = None


class Waiter:
    """The request that a dear call is made for. The server's own kind also keeps its host informed."""

    size_bytes = 0

    @property
    def has_left(self) -> bool:
        return False

    def waiting(self) -> AbstractContextManager[None]:
        return nullcontext()


WAITER = ContextVar("waiter", default=Waiter())  # noqa: B039  # it holds no state


class Slots:
    def __init__(self, longest_request_bytes: int) -> None:
        self._longest_bytes = longest_request_bytes
        self._places: Counter[tuple[object, ...]] = Counter()
        self._players: defaultdict[Caller, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._queues: dict[tuple[str, Purpose], asyncio.Semaphore] = {}

    @contextmanager
    def place_for(self, caller: Caller) -> Iterator[None]:
        """Let the current request wait, for however long, or raise `GameBusy` at once."""
        waiter, held, queue = WAITER.get(), self._places, caller[:2]
        needed = min(1 + PLACES_A_PLAYER * waiter.size_bytes // self._longest_bytes, PLACES_A_PLAYER)
        if (
            held[caller] + needed > PLACES_A_PLAYER
            or held[queue] + needed > PLACES_A_QUEUE
            or (held[()] + needed > PLACES_IN_ALL and held[queue] >= SLOTS[caller.purpose])
        ):
            raise GameBusy
        held.update(dict.fromkeys((caller, queue, ()), needed))
        try:
            with waiter.waiting():
                yield
        finally:
            held.subtract(dict.fromkeys((caller, queue, ()), needed))
            if not held[caller]:
                del held[caller]
                self._players.pop(caller, None)

    @asynccontextmanager
    async def turn_of(self, caller: Caller) -> AsyncIterator[None]:
        """Hold a slot, from within a place."""
        queue = caller.game, caller.purpose
        if queue not in self._queues:
            self._queues[queue] = asyncio.Semaphore(SLOTS[caller.purpose])
        async with self._players[caller] if caller.player else nullcontext(), self._queues[queue]:
            yield
