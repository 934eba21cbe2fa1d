"""Stores the moves that a page reports, within what one address may hold.

A report needs no signature. So it is held to its ticket's game and clock, and counts against its address
until the round is forgotten. A round whose reports are refused still counts if its seal is asked for in time.
"""

from collections import Counter
from typing import NamedTuple

import msgspec

from leaderboard.catalog import Game
from leaderboard.runtime.clock import Clock
from leaderboard.solo import rounds
from leaderboard.solo.rounds import Moves, Round
from leaderboard.storage import Database, StorageError
from leaderboard.web.problems import RETRY_AFTER_S, Problem
from leaderboard.web.rate_limit import MINUTE_MS

HELD_BYTES = 48 << 20
MAX_UNSAVED_REPORTS = 10_000
MAX_UNSAVED_BYTES = 16 * 1024
UNSAVED_COUNTS_MS = 10 * MINUTE_MS


class OverBudget(Problem):
    def __init__(self) -> None:
        detail = (
            "Your address has reported all that it may for now. The round counts if it is sealed in time."
        )
        super().__init__(429, detail, RETRY_AFTER_S)


class Unsaved(NamedTuple):
    game: str
    length: int
    first: int
    moves: bytes
    arrived_ms: int


class Reports:
    def __init__(self, database: Database, clock: Clock, held_bytes: int) -> None:
        self._database = database
        self._clock = clock
        self._most_bytes = held_bytes
        self._held: dict[int, Counter[str]] = {}
        """Each address's bytes, by the minute in which they are forgotten."""
        self._unsaved: dict[bytes, Unsaved] = {}
        """The longest report of each round that the database refused, and when it arrived."""

    async def add(self, address: str, game: Game, ticket: str, moves: Moves, first: int = 0) -> Round | None:
        """`moves` are the log's from its move `first`. With none, the round is only looked up."""
        key = rounds.key_of(ticket)
        if not moves:
            await self._save_late(key)
            round = await self._database.read(rounds.find, key)
        elif game.needs_seal:
            round = await self._store(address, game.name, key, first, moves)
        else:
            raise Problem(400, f"{game.name} takes no reports of moves, since its rounds need no seal.")
        if round and not round.is_of(game.name):
            raise Problem(400, f"This ticket is for {round.game}, and this route for {game.name}.")
        return round

    async def save_those_refused(self) -> None:
        for key in list(self._unsaved):
            await self._save_late(key)

    async def _store(self, address: str, game: str, key: bytes, first: int, moves: Moves) -> Round | None:
        now_ms, encoded = self._clock(), msgspec.json.encode(moves)
        most_bytes = rounds.REPORT_ROW_BYTES + len(encoded)
        if self._held_by(address) + most_bytes > self._most_bytes:
            raise OverBudget
        # It counts before the write, so that reports which come together cannot pass the budget together.
        self._hold(address, most_bytes, now_ms + UNSAVED_COUNTS_MS)
        try:
            await self._save_late(key)
            added = await self._database.write(rounds.add_report, key, game, first, moves, now_ms)
        except StorageError:
            # The page sends it again, unless the phone falls asleep first.
            self._keep(address, key, Unsaved(game, first + len(moves), first, encoded, now_ms))
            raise
        finally:
            self._hold(address, -most_bytes, now_ms + UNSAVED_COUNTS_MS)
        self._hold(address, added.size_bytes, added.forget_at_ms)
        return added.round

    def _held_by(self, address: str) -> int:
        for minute in [each for each in self._held if each < self._clock() // MINUTE_MS]:
            del self._held[minute]
        return sum(by_address[address] for by_address in self._held.values())

    def _hold(self, address: str, size_bytes: int, until_ms: int) -> None:
        if size_bytes:
            self._held.setdefault(until_ms // MINUTE_MS, Counter())[address] += size_bytes

    def _keep(self, address: str, key: bytes, report: Unsaved) -> None:
        kept = self._unsaved.get(key)
        is_wanted = report.length > kept.length if kept else len(self._unsaved) < MAX_UNSAVED_REPORTS
        if is_wanted and len(report.moves) <= MAX_UNSAVED_BYTES:
            self._unsaved[key] = report
            if not kept:  # No ticket can be checked now, and one address must not take every place.
                self._hold(address, MAX_UNSAVED_BYTES, report.arrived_ms + UNSAVED_COUNTS_MS)

    async def _save_late(self, key: bytes) -> None:
        if report := self._unsaved.get(key):
            moves = msgspec.json.decode(report.moves)
            await self._database.write(
                rounds.add_report, key, report.game, report.first, moves, report.arrived_ms
            )
            if self._unsaved.get(key) is report:
                del self._unsaved[key]
