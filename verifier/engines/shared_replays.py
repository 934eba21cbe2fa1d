"""One replay for all the requests about a round, whether they come during it or soon after."""

import asyncio
from collections.abc import Callable, Coroutine
from functools import partial

from rules.contract import IllegalMove, Replay
from verifier.engines.slots import WAITER
from verifier.protocol.problems import GameBusy

KEPT_RESULTS = 256
"""For a round that is sent again with another seal or score, or because the ledger was away."""

_LOOK_EVERY_S = 1


class SharedReplays:
    def __init__(self) -> None:
        self._under_way: dict[str, asyncio.Task[Replay | IllegalMove]] = {}
        self._results: dict[str, Replay | IllegalMove] = {}

    async def result(
        self, round_digest: str, replay: Callable[[], Coroutine[None, None, Replay | IllegalMove]]
    ) -> Replay | IllegalMove:
        """The first request stays even if its host hangs up, so that the round counts."""
        if round_digest in self._results:
            return self._results[round_digest]
        if task := self._under_way.get(round_digest):
            while not task.done():
                if WAITER.get().has_left:
                    raise GameBusy
                await asyncio.wait([task], timeout=_LOOK_EVERY_S)
            return task.result()
        task = self._under_way[round_digest] = asyncio.create_task(replay())
        task.add_done_callback(partial(self._keep, round_digest))
        return await task

    def _keep(self, round_digest: str, task: asyncio.Task[Replay | IllegalMove]) -> None:
        """A failure may be the machine's, so it is not kept."""
        del self._under_way[round_digest]
        if not (task.cancelled() or task.exception()):
            self._results[round_digest] = task.result()
        if len(self._results) > KEPT_RESULTS:
            del self._results[next(iter(self._results))]
