"""Simulated hosts. They post rounds and follow the feed, and retry until they are answered."""

import asyncio
import time
from collections.abc import Iterator
from random import Random
from typing import Any

import aiohttp

from benchmarks.faults.history import History, Round, Verdict
from tests.support.games import WIPE_OUT, WIPE_OUT_SCORES
from tests.support.service import Api
from tests.support.wallets import Wallet, submission

RIVAL_SHARE = 0.3
"""How many rounds are also posted under a second key, at the same moment."""

_PLAY_S = (0.03, 0.12)
_RETRY_PAUSE_S = 0.1
_GIVE_UP_S = 120


class Hosts:
    def __init__(self, replicas: list[Api], seed: int, history: History) -> None:
        self._replicas = replicas
        self._seed = seed
        self._history = history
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
        amber, slate = Wallet(random.random()), Wallet(random.random())
        request = {"game": "beads/1", "wallet": amber.address, "opponent": slate.address}
        replica = random.randrange(len(self._replicas))
        issued = await self._insist(replica, "POST", "/v1/tickets", request)
        if issued is None:
            return
        await asyncio.sleep(random.uniform(*_PLAY_S))
        score, opponent_score = WIPE_OUT_SCORES
        played = Round(issued["ticket_id"], submission(issued, WIPE_OUT, amber, score, slate, opponent_score))
        keys = ["own", "rival"] if random.random() < RIVAL_SHARE else ["own"]
        await asyncio.gather(*(self._post(played, key, replica + n) for n, key in enumerate(keys)))
        self._history.rounds.append(played)

    async def _post(self, played: Round, key: str, replica: int) -> None:
        headers = {"Idempotency-Key": f"{played.ticket_id}-{key}"}
        if verdict := await self._insist(replica, "POST", "/v1/verify", played.submission, headers):
            played.verdicts[key] = verdict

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
                if answer.status != 503:
                    self._history.surprises.append(f"{answer.status} from {method} {path}: {answer.body!r}")
                    return None
            self._history.retries += 1
            replica += 1
            await asyncio.sleep(_RETRY_PAUSE_S)
        raise TimeoutError(f"{method} {path} got no answer in {_GIVE_UP_S} seconds.")
