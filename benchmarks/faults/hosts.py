"""Simulated hosts. They post rounds and follow the feed, and retry until they are answered."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from random import Random
from typing import Any

import aiohttp

from benchmarks.faults.history import MISTIMED, History, Round, Verdict
from benchmarks.faults.stage import HIDDEN_GAME, OPEN_GAME
from tests.support.games import WIPE_OUT, WIPE_OUT_SCORES
from tests.support.service import Api
from tests.support.wallets import Wallet, submission
from verifier.protocol.clock import system_clock

RIVAL_SHARE = 0.3
"""How many rounds are also posted under a second key, at the same moment."""
GAME_SHARES = {"beads/1": 0.7, HIDDEN_GAME: 0.2, OPEN_GAME: 0.1}
BATCHED_SHARE = 0.5
"""How many posts go in a batch, with those of other hosts."""

_GATHER_S = 0.03
_MISDATED_MS = 600_000
_PLAY_S = (0.03, 0.12)
_RETRY_PAUSE_S = 0.1
_GIVE_UP_S = 120


class Hosts:
    def __init__(self, replicas: list[Api], seed: int, history: History) -> None:
        self._replicas = replicas
        self._seed = seed
        self._history = history
        self._chance = Random(f"{seed}/batches")
        self._gathered: dict[int, list[tuple[Any, asyncio.Future[Any]]]] = {}
        self.finished = False

    async def play(self, numbers: Iterator[int]) -> None:
        while not self.finished:
            await self._play_round(Random(f"{self._seed}/round/{next(numbers)}"))

    async def post_again(self, rounds: Iterator[Round]) -> None:
        """Try each ticket once more under a new key, to see whether any fault made the ledger forget it."""
        for played in rounds:
            await self._post(played, "late", replica=0)

    async def follow_feed(self) -> None:
        """Read with one cursor, until the rounds are finished and there is no more."""
        verdicts: list[Verdict] = []
        self._history.feeds.append(verdicts)
        after = ""
        while True:
            last_look = self.finished
            page = await self._insist(0, "GET", f"/v1/accepted?limit=200{after}")
            if page is None or (last_look and not page["records"]):
                return
            verdicts += [record["verdict"] for record in page["records"]]
            after = f"&after={page['cursor']}"
            if not page["records"]:
                await asyncio.sleep(_RETRY_PAUSE_S)

    async def _play_round(self, random: Random) -> None:
        [name] = random.choices(list(GAME_SHARES), list(GAME_SHARES.values()))
        hidden, player, opponent = name == HIDDEN_GAME, Wallet(random.random()), Wallet(random.random())
        game = {"game": name, "opponent": opponent.address} if name == "beads/1" else {"game": name}
        replica = random.randrange(len(self._replicas))
        issued = await self._insist(replica, "POST", "/v1/tickets", {"wallet": player.address, **game})
        if issued is None:
            return
        misdated = abs(issued["issued_at"] - system_clock()) > _MISDATED_MS
        if hidden and misdated:
            return
        played = Round(issued["ticket_id"], {}, misdated=misdated)
        if hidden:
            await self._open_doors(played, issued, player, random)
        elif name == OPEN_GAME:
            score = random.randrange(1000)
            played.submission = submission(issued, [[0, score]], player, score)
        else:
            await asyncio.sleep(random.uniform(*_PLAY_S))
            played.submission = submission(
                issued, WIPE_OUT, player, WIPE_OUT_SCORES[0], opponent, WIPE_OUT_SCORES[1]
            )
        keys = ["own", "rival"] if random.random() < RIVAL_SHARE else ["own"]
        await asyncio.gather(*(self._post(played, key, replica + n) for n, key in enumerate(keys)))
        self._history.rounds.append(played)

    async def _open_doors(self, played: Round, issued: Any, player: Wallet, random: Random) -> None:
        """At each turn send two moves at once, to two verifiers, and after a while the loser again."""
        log: list[list[int]] = []
        score = None
        for doors in ((0, 1), (2, 3)):
            rivals = [[*log, [0, door]] for door in doors]
            views = await asyncio.gather(
                *(self._move(played, issued, rival, n) for n, rival in enumerate(rivals))
            )
            winner = 0 if views[0] else 1
            await asyncio.sleep(random.uniform(*_PLAY_S))
            await self._move(played, issued, rivals[1 - winner], winner)
            log, score = rivals[winner], (views[winner] or {}).get("score")
        played.submission = submission(issued, log, player, score or 0)

    async def _move(self, played: Round, issued: Any, log: list[list[int]], replica: int) -> Any:
        """Give the view, if there is one."""
        body = {"ticket": issued["ticket"], "moves": log}
        answer = await self._in_time(played, partial(self._insist, replica, "POST", "/v1/moves", body))
        if answer is None or "view" not in answer:
            return None
        played.moves_shown.add((len(log), log[-1][1]))
        return answer

    async def _post(self, played: Round, key: str, replica: int) -> None:
        post = partial(self._post_once, played.submission, f"{played.ticket_id}-{key}", replica)
        if verdict := await self._in_time(played, post):
            played.verdicts[key] = verdict

    async def _post_once(self, body: Any, key: str, replica: int) -> Any:
        """A round that got a 503 in a batch goes on under the same key, in a batch or alone."""
        while self._chance.random() < BATCHED_SHARE:
            answer = await self._in_a_batch(body | {"idempotency_key": key}, replica % len(self._replicas))
            if answer is None or "verdict" in answer:
                return answer
            if answer["status"] != 503:
                self._history.surprises.append(f"{answer} in a batch")
                return None
            self._history.retries += 1
            replica += 1
        return await self._insist(replica, "POST", "/v1/verify", body, {"Idempotency-Key": key})

    async def _in_a_batch(self, body: Any, replica: int) -> Any:
        """The first to come waits a moment for others, and posts for them all."""
        answer = asyncio.get_running_loop().create_future()
        gathered = self._gathered.setdefault(replica, [])
        gathered.append((body, answer))
        if len(gathered) == 1:
            await asyncio.sleep(_GATHER_S)
            bodies, waiting = zip(*self._gathered.pop(replica), strict=True)
            batch = await self._insist(replica, "POST", "/v1/verify/batch", {"rounds": bodies})
            self._history.batch_sizes[len(bodies)] += 1
            for place, each in enumerate(waiting):
                each.set_result(batch and batch["answers"][place])
        return await answer

    async def _in_time(self, played: Round, post: Callable[[], Awaitable[Any]]) -> Any:
        """Post, and again for as long as a stepped clock turns a sound ticket away."""
        async with asyncio.timeout(_GIVE_UP_S):
            while True:
                answer = await post()
                if answer is None or played.misdated or answer.get("reason") not in MISTIMED:
                    return answer
                self._history.retries += 1
                await asyncio.sleep(_RETRY_PAUSE_S)

    async def _insist(self, replica: int, method: str, path: str, *request: Any) -> Any:
        """Give the JSON of a 200, trying one replica after another. Note anything else, and give None."""
        give_up_at_s = time.monotonic() + _GIVE_UP_S
        while time.monotonic() < give_up_at_s:
            try:
                answer = await self._replicas[replica % len(self._replicas)].send(method, path, *request)
            except aiohttp.ClientError:
                pass
            else:
                if answer.status == 200:
                    return answer.json
                if (answer.status, path) == (409, "/v1/moves"):
                    return None
                if answer.status != 503:
                    self._history.surprises.append(f"{answer.status} from {method} {path}: {answer.body!r}")
                    return None
            self._history.retries += 1
            replica += 1
            await asyncio.sleep(_RETRY_PAUSE_S)
        raise TimeoutError(f"{method} {path} got no answer in {_GIVE_UP_S} seconds.")
