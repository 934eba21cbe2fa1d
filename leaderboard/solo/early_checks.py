"""Replays the first seconds of a page game while it is played, to warn the player of a difference.

A round is replayed once, from the moves that it has reported. That costs less than its post will.
"""

from http import HTTPStatus

from leaderboard.catalog import Game
from leaderboard.runtime.clock import Clock
from leaderboard.solo import page_logs, rounds
from leaderboard.solo.rounds import Moves, Round
from leaderboard.storage import Database
from leaderboard.web.problems import RETRY_AFTER_S, Problem
from leaderboard.web.rate_limit import RateLimiter
from verifier.client import ReplayReject, RequestRefused, VerifierClient

TICKS = 600
MOST_AT_ONCE = 2
PER_ADDRESS = 30
"""In a minute."""


class EarlyChecks:
    def __init__(self, verifier: VerifierClient, database: Database, clock: Clock, per_address: int) -> None:
        self._verifier = verifier
        self._database = database
        self._limiter = RateLimiter(clock, per_address)
        self._under_way: set[bytes] = set()

    async def differs(self, address: str, game: Game, ticket: str) -> bool:
        key = rounds.key_of(ticket)
        round = await self._database.read(rounds.find, key)
        if round is None or round.game != game.name:
            raise Problem(404, f"This ticket is of no round of {game.name} that is under way.")
        if round.differs is not None:
            return round.differs
        moves = (await self._database.read(rounds.log_of, key)).moves
        if not moves or moves[-1][0] < TICKS - 1:
            raise Problem(409, "The first ten seconds of this round have not been reported yet.")
        if key in self._under_way or len(self._under_way) >= MOST_AT_ONCE or self._limiter.wait_ms(address):
            raise Problem(429, "Too many rounds are being checked just now.", RETRY_AFTER_S)
        self._under_way.add(key)
        try:
            differs = await self._replay(game, round, [move for move in moves if move[0] < TICKS])
            await self._database.write(rounds.note_check, key, differs)
        finally:
            self._under_way.remove(key)
        return differs

    async def _replay(self, game: Game, round: Round, moves: Moves) -> bool:
        try:
            verdict = await self._verifier.replay(game.name, page_logs.closed(moves), **round.setup)
        except RequestRefused as refusal:
            if refusal.status != HTTPStatus.BAD_REQUEST:
                raise
            return True
        # Where the least wins, a round that is stopped has no score.
        return isinstance(verdict, ReplayReject) and verdict.rule != "unfinished"
