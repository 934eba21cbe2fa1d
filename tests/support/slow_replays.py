"""Makes a folder game's real replays and moves last until the test lets them end."""

import asyncio
import contextlib
import threading

from verifier.engines.folders import FolderGame, ProcessLost
from verifier.engines.kept_games import KeptGames

SLOW = 77
"""A log is slow if its last move ends with this number."""


class SlowReplays:
    """For a verifier in the test's own process. Leave it before the verifier stops."""

    def __init__(self, monkeypatch):
        self.ages_ms = []
        """The ticket's age that each slow call was given."""
        self._lost = 0
        self._may_end = threading.Event()
        for owner, name, log_at in ((FolderGame, "replay", 2), (KeptGames, "look", 4)):
            monkeypatch.setattr(owner, name, self._slowed(getattr(owner, name), log_at))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.end()

    @property
    def begun(self):
        return len(self.ages_ms)

    def end(self):
        self._may_end.set()

    def lose(self):
        """End the calls under way as the sandbox does when their processes are killed."""
        self._lost = self.begun
        self.end()

    async def have_begun(self, count=1):
        await until(lambda: self.begun >= count)

    def _slowed(self, call, log_at):
        def slowed(*arguments, **named):
            if (log := arguments[log_at]) and log[-1][-1] == SLOW:
                self.ages_ms.append(named.get("age_ms", arguments[-1]))
                number = self.begun
                self._may_end.wait(60)
                if number <= self._lost:
                    raise ProcessLost("It was killed.")
            return call(*arguments, **named)

        return slowed


async def until(holds):
    async with asyncio.timeout(30):
        while not (await result if asyncio.iscoroutine(result := holds()) else result):
            await asyncio.sleep(0.01)


async def hang_up(request):
    request.cancel()
    with contextlib.suppress(asyncio.CancelledError):
        await request
