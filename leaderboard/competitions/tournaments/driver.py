"""Starts tournaments, pairs their rounds, calls their matches and takes the results, on one process."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from leaderboard.competitions.tournaments import due, games, honours, makers, rounds, walkovers
from leaderboard.competitions.tournaments.pairing import result_of
from leaderboard.competitions.tournaments.tournament import CALL_MS, Tournament
from leaderboard.live import store as matches
from leaderboard.live.errands import Errands
from leaderboard.live.events import Declined
from leaderboard.live.match import Origin, StoredMatch
from leaderboard.live.registry import MatchRegistry
from leaderboard.runtime.clock import Clock
from leaderboard.storage import StorageError
from verifier.client import RequestRefused, VerifierAway

POLL_S = 0.5
RETRY_S = 1
STEPS_AT_ONCE = 4
"""Few, so that a round's start leaves the database free for the moves of other matches."""

Step = Callable[[], Awaitable[None]]

log = logging.getLogger(__name__)


class Driver:
    def __init__(self, registry: MatchRegistry, errands: Errands, wall_clock: Clock) -> None:
        self._registry = registry
        self._errands = errands
        self._wall_clock = wall_clock
        self._database = registry.services.database
        self._site_clock = registry.services.clock
        self._outages = registry.services.outages
        self._slots = asyncio.Semaphore(STEPS_AT_ONCE)
        self._failing: set[str] = set()

    async def run(self) -> None:
        # The lease only saves work: two holders at once would still take each step once.
        await self._database.leases.run("tournament driver", self._poll)

    async def _poll(self) -> None:
        in_hand: dict[str, asyncio.Task[None]] = {}
        async with asyncio.TaskGroup() as tasks:
            while True:
                in_hand = {name: task for name, task in in_hand.items() if not task.done()}
                with suppress(StorageError):
                    for name, step in (await self.due_steps()).items():
                        if name not in in_hand:
                            in_hand[name] = tasks.create_task(self._take(name, step))
                await asyncio.sleep(POLL_S)

    async def due_steps(self) -> dict[str, Step]:
        now_ms, offered = self._wall_clock(), list(self._registry.games)
        tournaments, contexts, reviewed = await self._database.read(
            lambda db: (due.tournaments(db, offered, now_ms), due.games(db, offered), honours.are_behind(db))
        )
        steps: dict[str, Step] = {
            each.context: partial(self._attend_tournament, each) for each in tournaments
        }
        steps |= {context: partial(self._attend_game, context) for context in contexts}
        return steps | (
            {"honours": partial(self._database.write, honours.follow_reviews)} if reviewed else {}
        )

    async def _take(self, name: str, step: Step) -> None:
        try:
            async with self._slots:
                await step()
        except Exception as error:
            if name not in self._failing:
                unforeseen = not isinstance(error, StorageError | VerifierAway | RequestRefused)
                log.warning(
                    "Cannot go on with %s, and will keep trying: %r", name, error, exc_info=unforeseen
                )
            self._failing.add(name)
            await asyncio.sleep(RETRY_S)
        else:
            self._failing.discard(name)

    async def _attend_tournament(self, tournament: Tournament) -> None:
        if tournament.phase == "running":
            so_far = await self._database.read(rounds.so_far, tournament)
            await self._database.write(rounds.advance, tournament, await asyncio.to_thread(so_far.next_round))
            return
        if self._registry.games[tournament.game].archived:
            await self._database.write(makers.cancel, None, tournament.id, self._wall_clock())
            return
        # The check-in's last two minutes are lengthened by any outage in them.
        starts_at = self._site_clock() - (self._wall_clock() - tournament.starts_at)
        if self._has_had_time(starts_at - CALL_MS):
            await self._database.write(rounds.start, tournament)

    def _has_had_time(self, since_ms: int) -> bool:
        """Whether, by our own record, the site has been up for the two minutes that a player gets."""
        until_ms = self._outages.known_until_ms
        return until_ms - since_ms - self._outages.excused_ms(since_ms, until_ms) >= CALL_MS

    async def _attend_game(self, context: str) -> None:
        if (game := await self._database.read(due.game, context)) is None:
            return
        match, cancelled = game.match, game.tournament.phase != "running"
        if match and match.has_result:
            await self._database.write(
                games.decide, game.pairing, result_of(match.outcome.result), walkover=False
            )
        elif match and match.status == "playing":
            await self._database.write(games.note, game.pairing, stage="playing")
        elif match and match.status == "ready_check":
            if cancelled or any(game.gone):
                await self._call_off(match, seat=int(game.gone[1]))
        elif cancelled or any(game.gone):
            await self._walk_over(game, game.gone)
        elif match:
            await self._after_call_off(game, match)
        elif any(game.busy):
            await self._wait_for_the_busy(game)
        else:
            await self._call(game)

    async def _call(self, game: due.Game) -> None:
        tournament, pairing = game.tournament, game.pairing
        assert pairing.second
        match = await self._errands.new_match(
            self._registry.games[tournament.game],
            matches.new_id(),
            (pairing.first, pairing.second),
            Origin("tournament", tournament.id),
            ready_within_ms=CALL_MS,
            context=pairing.key,
        )
        await self._database.write(games.call, pairing, match)

    async def _call_off(self, match: StoredMatch, seat: int) -> None:
        async with self._registry.open(match.id) as live:
            if live:
                await live.apply(Declined(seat))

    async def _after_call_off(self, game: due.Game, match: StoredMatch) -> None:
        if (absent := self._registry.services.absent_from(match)) is None:
            await self._database.write(games.note, game.pairing, stage="waiting", match_id=None)
        elif match.declined_by is not None or self._outages.known_until_ms >= match.ready_by:
            await self._walk_over(game, absent)

    async def _wait_for_the_busy(self, game: due.Game) -> None:
        if game.pairing.busy_since is None:
            await self._database.write(games.note, game.pairing, busy_since=self._site_clock())
        elif self._has_had_time(game.pairing.busy_since):
            await self._walk_over(game, game.busy)

    async def _walk_over(self, game: due.Game, absent: list[bool]) -> None:
        await self._database.write(games.decide, game.pairing, walkovers.against(absent), walkover=True)
