"""Gets a seal for each round's timely moves, even where the page or the site was away at its end.

A page reports its moves as it goes. With the verifier's token, the host can vouch for their time whenever
the seal is asked for. It also seals each round as its clock ends, which needs no token.
"""

import asyncio
from contextlib import suppress
from functools import partial
from http import HTTPStatus

from msgspec import Struct

from leaderboard.catalog import Game
from leaderboard.runtime.clock import Clock
from leaderboard.runtime.outages import Outages
from leaderboard.solo import page_logs, rounds
from leaderboard.solo.logs import FinishedLog
from leaderboard.solo.reports import OverBudget, Reports
from leaderboard.solo.rounds import HostSeal, Log, Moves, Round
from leaderboard.solo.timing import COUNTDOWN_MS, NETWORK_ALLOWANCE_MS, Arrival, Timely, timely
from leaderboard.storage import Connection, Database, StorageError
from verifier.client import IssuedTicket, RequestRefused, VerifierAway, VerifierClient

LAST_REPORT_WAIT_MS = 2_000
"""How long after the clock's end the host waits for a last report, before it seals what it has."""
PROMPT_START_MS = 1_000
LATER_STARTS = 3
SEALS_AT_ONCE = 500
TICK_S = 0.5
FORGET_EVERY_S = 10


class SealedLog(Struct):
    moves: Moves
    seal: str


class Seals(Struct, omit_defaults=True):
    seal: str
    late: bool = False
    """By the host's reckoning, `seal` was made too long after the round's end to count."""
    fallback: SealedLog | None = None
    """The moves that came in time, to post in place of a log whose seal is late."""


class Sealer:
    def __init__(
        self, verifier: VerifierClient, database: Database, reports: Reports, clock: Clock, outages: Outages
    ) -> None:
        self._verifier = verifier
        self._database = database
        self._reports = reports
        self._clock = clock
        self._outages = outages

    async def watch(self, game: Game, issued: IssuedTicket) -> Round:
        now_ms = self._clock()
        new = Round(issued.ticket, issued.issued_at, now_ms, game.ticks_per_s, game.clock_ms, game=game.name)
        is_page = game.replay == "page"
        if is_page:
            new.setup = dict(issued.setup)
        # A page's round that is left ends with its last move, and not with its clock.
        seals_itself = game.needs_seal and not is_page
        round = await self._database.write(
            rounds.add,
            new,
            seal_at_ms=now_ms + COUNTDOWN_MS + game.clock_ms + LAST_REPORT_WAIT_MS if seals_itself else None,
            forget_at_ms=now_ms + issued.expires_at - issued.issued_at,
        )
        if round is new and game.needs_seal:
            await self._start_later_if_held_up(round)
        return round

    async def _start_later_if_held_up(self, round: Round) -> None:
        """A player's time begins when the ticket leaves us, however long the database took over it."""
        for _ in range(LATER_STARTS):
            if self.elapsed_ms(round) <= PROMPT_START_MS:
                return
            round.started_ms = self._clock()
            await self._database.write(rounds.move_start, rounds.key_of(round.ticket), round.started_ms)

    def elapsed_ms(self, round: Round) -> int:
        """The time since its ticket."""
        return self._clock() - round.started_ms

    async def seal(self, game: Game, address: str, log: FinishedLog) -> Seals:
        """`log.duration_ms` is the page's word for when the game ended. A false one gains nothing: the moves
        are timed by their own ticks, and the verifier holds the seal to the end that its replay finds."""
        ticket, moves, duration_ms = log.ticket, log.moves, log.duration_ms
        if (round := await self._report_whole(game, address, log)) is None:
            return Seals(await self._verifier.seal(ticket, moves))
        in_time = await self._seal_timely_moves(game, round, duration_ms)
        if in_time and in_time.moves == moves:
            return Seals(in_time.seal)
        seal = await self._verifier.seal(ticket, moves)
        late = self.elapsed_ms(round) > _end_ms(round, duration_ms) + NETWORK_ALLOWANCE_MS
        return Seals(seal, late, in_time)

    async def vouch(self, game: Game, address: str, post: FinishedLog) -> str | None:
        """A fresh seal, if these are the round's timely moves."""
        if (round := await self._report_whole(game, address, post)) is None:
            return None
        log, counted = await self._timely(round, post.duration_ms)
        is_timely = _counted_moves(game, log, counted) == post.moves
        return await self._vouch(round, post.moves, counted) if is_timely else None

    async def seal_as_clocks_end(self) -> None:
        while True:
            with suppress(StorageError):
                await self.seal_those_due()
            await asyncio.sleep(TICK_S)

    async def seal_those_due(self) -> None:
        await self._reports.save_those_refused()
        now_ms = self._clock()
        earliest_ms = now_ms - (NETWORK_ALLOWANCE_MS - LAST_REPORT_WAIT_MS)
        due = await self._database.read(rounds.to_seal, earliest_ms, now_ms, SEALS_AT_ONCE)
        await asyncio.gather(*(self._seal_now(round, moves) for round, moves in due))

    async def forget_as_tickets_expire(self) -> None:
        while True:
            with suppress(StorageError):  # The database has logged it.
                await self.forget_those_expired()
            await asyncio.sleep(FORGET_EVERY_S)

    async def forget_those_expired(self) -> None:
        await self._database.clean_up(partial(rounds.forget_expired, now_ms=self._clock()))

    async def _report_whole(self, game: Game, address: str, log: FinishedLog) -> Round | None:
        """None where the site has no word on the round's time."""
        if not game.needs_seal:
            return None
        try:
            return await self._reports.add(address, game, log.ticket, log.moves)
        except OverBudget:
            return await self._reports.add(address, game, log.ticket, [])

    async def _seal_now(self, round: Round, moves: Moves) -> None:
        with suppress(VerifierAway, RequestRefused, StorageError):
            sealed = HostSeal(len(moves), await self._verifier.seal(round.ticket, moves))
            await self._database.write(rounds.add_seal, rounds.key_of(round.ticket), sealed)

    async def _seal_timely_moves(self, game: Game, round: Round, duration_ms: int | None) -> SealedLog | None:
        log, counted = await self._timely(round, duration_ms)
        moves = _counted_moves(game, log, counted)
        # The host's own seal was made as the clock ended, so it is of no use to a game that ended sooner.
        own = round.sealed if duration_ms in (None, round.clock_ms) else None
        if not (own and own.length == counted.moves) and (seal := await self._vouch(round, moves, counted)):
            return SealedLog(moves, seal)
        return SealedLog(log.moves[: own.length], own.seal) if own else None

    async def _timely(self, round: Round, duration_ms: int | None) -> tuple[Log, Timely]:
        def excused_ms(from_ms: int, until_ms: int) -> int:
            return self._outages.excused_ms(round.started_ms + from_ms, round.started_ms + until_ms)

        def count(db: Connection) -> tuple[Log, Timely]:
            log = rounds.log_of(db, rounds.key_of(round.ticket))
            dues_ms = (COUNTDOWN_MS + move[0] * 1000 // round.ticks_per_s for move in log.moves)
            arrivals = map(Arrival, dues_ms, log.arrivals_ms)
            return log, timely(arrivals, _end_ms(round, duration_ms), excused_ms)

        return await self._database.read(count)

    async def _vouch(self, round: Round, moves: Moves, counted: Timely) -> str | None:
        """None where the verifier has no token, and so takes nobody's word for a time."""
        try:
            return await self._verifier.seal(
                round.ticket, moves, vouched_at=round.issued_at + counted.complete_ms
            )
        except RequestRefused as refusal:
            if refusal.status != HTTPStatus.FORBIDDEN:
                raise
        return None


def _counted_moves(game: Game, log: Log, counted: Timely) -> Moves:
    moves = log.moves[: counted.moves]
    return page_logs.closed(moves) if game.replay == "page" else moves


def _end_ms(round: Round, duration_ms: int | None) -> int:
    return COUNTDOWN_MS + (round.clock_ms if duration_ms is None else min(duration_ms, round.clock_ms))
