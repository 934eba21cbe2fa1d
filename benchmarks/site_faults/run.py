"""One run on one set-up."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from itertools import count, cycle, islice
from random import Random

import aiohttp

from benchmarks.rig.beads_player import play_match
from benchmarks.rig.folder_player import FourInARow, Trios
from benchmarks.rig.live_player import PlayedMatch
from benchmarks.rig.turns import play_in_turns
from benchmarks.site_faults.history import History, read_the_site
from benchmarks.site_faults.mishaps import Fault, fill_the_disk_for_minutes
from benchmarks.site_faults.rounds import Player
from benchmarks.site_faults.stage import Stage, staged

BETWEEN_FAULTS_S = 3
THINKING_S = 0.4
PATIENCE_S = 30
LAST_OUTAGES = 4
PLAYS = (play_match, partial(play_in_turns, Trios()), partial(play_in_turns, FourInARow()))


def run(
    set_up: str, faults: Iterable[Fault], *, seed: int, rounds: int, matches: int, forgetful: bool = False
) -> History:
    """Keep this many rounds and matches under way."""
    with staged(set_up, forgetful=forgetful) as stage:
        return asyncio.run(_Run(stage, Random(seed)).play(rounds, matches, faults))


class _Run:
    def __init__(self, stage: Stage, random: Random) -> None:
        self._stage = stage
        self._random = random
        self._history = History()
        self._names = map(str, count())
        self._players: set[Player] = set()
        self._closing = False
        self._seated = asyncio.Event()

    async def play(self, rounds: int, matches: int, faults: Iterable[Fault]) -> History:
        connector = aiohttp.TCPConnector(limit=0, force_close=True)
        async with aiohttp.ClientSession(connector=connector) as self._http, asyncio.TaskGroup() as tasks:
            games: list[Callable[[], Awaitable[None]]] = [self._play_a_round] * rounds
            games += [partial(self._play_a_match, play) for play in islice(cycle(PLAYS), matches)]
            playing = {tasks.create_task(self._repeat(game)) for game in games}
            if matches:
                await self._seated.wait()
            for fault in faults:
                await self._let_players_post()
                await self._inflict(fault)
            await self._let_players_post()
            await self._finish(playing)
            await read_the_site(self._http, self._stage.urls[-1], self._history)
        return self._history

    async def _finish(self, playing: set[asyncio.Task[None]]) -> None:
        """Outages end the last rounds, and let the verifier's clock reach a ticket from before it stepped."""
        self._closing = True
        for _ in range(LAST_OUTAGES):
            await self._inflict(fill_the_disk_for_minutes)
            await self._let_players_post()
            if not self._players and self._stage.verifier_clock() >= self._stage.latest_date_ms:
                break
        await asyncio.wait(playing, timeout=3 * PATIENCE_S)
        self._history.unfinished = sum(task.cancel() for task in playing)
        await asyncio.sleep(BETWEEN_FAULTS_S)  # The feed is read every two seconds.

    async def _inflict(self, fault: Fault) -> None:
        await asyncio.to_thread(fault, self._stage, self._random)
        self._history.faults[fault.__name__] += 1

    async def _let_players_post(self) -> None:
        """One long outage after another would outlast a ticket, which no leaderboard can mend."""
        for _ in range(PATIENCE_S // BETWEEN_FAULTS_S):
            await asyncio.sleep(BETWEEN_FAULTS_S)
            if not any(player.is_posting for player in self._players):
                return

    async def _repeat(self, game: Callable[[], Awaitable[None]]) -> None:
        while not self._closing:
            await game()

    async def _play_a_round(self) -> None:
        player = Player(self._http, self._stage, next(self._names))
        self._players.add(player)
        self._history.rounds.append(await player.play())
        self._players.remove(player)

    async def _play_a_match(self, play: Callable[..., Awaitable[PlayedMatch]]) -> None:
        async def on_seated() -> None:
            self._seated.set()

        name = next(self._names)
        played = await play(self._http, self._stage.urls, name, THINKING_S, on_seated=on_seated)
        self._history.matches.append(played)
