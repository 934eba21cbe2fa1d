"""Passes a hidden game's moves to the verifier, so that one player's refused moves hold up nobody else.

The verifier keeps a round's game between moves. It drops it once the rules have refused a move, failed or
ended, and the next move then replays the whole log. So such answers are limited for each round, and an
address gets one replay at a time, with a rest after each.
"""

import asyncio
from collections import Counter, OrderedDict
from http import HTTPStatus
from math import ceil
from weakref import WeakValueDictionary

from leaderboard.runtime.clock import Clock
from leaderboard.solo.rounds import Moves, key_of
from leaderboard.web.problems import RETRY_AFTER_S, Problem
from leaderboard.web.rate_limit import MAX_CALLERS, RateLimiter
from verifier.client import Reject, RequestRefused, VerifierAway, VerifierClient, View

REFUSED_PER_MINUTE = 30
MOST_UNDER_WAY = 1_000
"""For one address. A move goes on after its request has been answered with a 202."""
REST_TIMES = 3
"""How much longer than a replay its address then rests: replays take a quarter of the time at most."""
LONGEST_REST_S = 5


class HiddenMoves:
    def __init__(self, verifier: VerifierClient, clock: Clock) -> None:
        self._verifier = verifier
        self._refused = RateLimiter(clock, REFUSED_PER_MINUTE)
        self._dropped: OrderedDict[str, None] = OrderedDict()
        """The rounds whose next move needs a replay."""
        self._under_way = Counter[str]()
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def play(self, address: str, ticket: str, moves: Moves) -> View | Reject:
        if self._under_way[address] >= MOST_UNDER_WAY:
            raise Problem(429, "Your address has too many moves under way.", RETRY_AFTER_S)
        self._under_way[address] += 1
        try:
            return await self._play_in_turn(address, ticket, moves)
        finally:
            self._under_way[address] -= 1
            if not self._under_way[address]:
                del self._under_way[address]

    async def _play_in_turn(self, address: str, ticket: str, moves: Moves) -> View | Reject:
        round = key_of(ticket).hex()
        # One at a time, since a second request would find the game in use and replay it.
        async with self._turn_of(round):
            if wait_ms := self._refused.allowed_in_ms(round):
                wait_s = ceil(wait_ms / 1000)
                raise Problem(429, f"Too many refused moves in this round. Try again in {wait_s} s.", wait_s)
            if round in self._dropped:
                return await self._replay(address, round, ticket, moves)
            return await self._send(round, ticket, moves)

    def _turn_of(self, name: str) -> asyncio.Lock:
        return self._turns.setdefault(name, asyncio.Lock())

    async def _replay(self, address: str, round: str, ticket: str, moves: Moves) -> View | Reject:
        turn, loop = self._turn_of(address), asyncio.get_running_loop()
        await turn.acquire()
        began_s, rest_times = loop.time(), REST_TIMES
        try:
            return await self._send(round, ticket, moves)
        except VerifierAway:
            rest_times = 0  # Our outage is no work of the player's.
            raise
        finally:
            loop.call_later(min(rest_times * (loop.time() - began_s), LONGEST_REST_S), turn.release)

    async def _send(self, round: str, ticket: str, moves: Moves) -> View | Reject:
        try:
            answer = await self._verifier.move(ticket, moves)
        except RequestRefused as refusal:
            if refusal.status == HTTPStatus.CONFLICT:
                raise Problem(409, refusal.detail) from refusal
            if refusal.status == HTTPStatus.BAD_REQUEST:
                self._note_dropped(round)
            raise
        if isinstance(answer, Reject):
            if answer.reason == "illegal_move" and answer.rule != "late":  # The rules never see a late move.
                self._note_dropped(round)
        elif answer.over:
            self._note_dropped(round)
        else:
            self._dropped.pop(round, None)
        return answer

    def _note_dropped(self, round: str) -> None:
        self._refused.count(round)
        self._dropped[round] = None
        if len(self._dropped) > MAX_CALLERS:
            self._dropped.popitem(last=False)
