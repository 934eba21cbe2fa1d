"""The verifier that the leaderboard starts for itself when it is given none."""

import asyncio
import logging
import os
import secrets
import socket
import sys
import tempfile
from collections import Counter
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from leaderboard.runtime.background import restart_whenever_it_ends
from leaderboard.runtime.settings import CannotStart
from leaderboard.solo.timing import SEAL_WITHIN_S
from verifier.system import IS_WINDOWS, Tether

POLL_S = 0.1
RESTART_PAUSE_S = 1
STOP_TIMEOUT_S = 5
OVERRIDDEN_VARIABLES = ("VERIFIER_HOST", "VERIFIER_PORT", "VERIFIER_SOCKET", "VERIFIER_TOKEN_FILE")

log = logging.getLogger(__name__)


class DidNotStart(CannotStart):
    """The verifier has written the cause to standard error."""


class OwnVerifier:
    """A `verifier serve` with a token that nobody else has, on a private socket or on Windows a port."""

    def __init__(self, data: Path, games: Path | None, private: Path) -> None:
        self._socket = private / "verifier.sock"
        self._port = _free_port() if IS_WINDOWS else None
        self.address = f"http://127.0.0.1:{self._port}" if self._port else f"unix:{self._socket}"
        self.token = secrets.token_urlsafe(32)
        self.game_files: Callable[[], Mapping[str, bytes] | None] = lambda: None
        """Gives the games as the site serves them, by path. With None, a restart reads their folder."""
        self._games = games
        self._command = [
            *(sys.executable, "-P", "-m", "verifier", "serve", "--workers", "1"),
            *(("--port", str(self._port)) if self._port else ("--socket", str(self._socket))),
            *("--data", str(data), "--seal-within", str(SEAL_WITHIN_S)),
        ]
        self._launch()

    def _launch(self) -> None:
        inherited = {name: value for name, value in os.environ.items() if name not in OVERRIDDEN_VARIABLES}
        # With -P, it imports from where we do, and never from a `rules` folder that happens to be here.
        own = {"VERIFIER_TOKEN": self.token, "PYTHONPATH": os.pathsep.join(sys.path)}
        games = self._folder_of_games()
        self._socket.unlink(missing_ok=True)
        command = [*self._command, *(("--games", str(games)) if games else ())]
        self._process = Tether(command, inherited | own, STOP_TIMEOUT_S)

    def _folder_of_games(self) -> Path | None:
        """An edit since the site started must neither stop a restart nor make open tickets invalid."""
        if not (files := self.game_files()):
            return self._games
        copy = self._socket.with_name("games")
        for name, data in files.items():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            (copy / name).write_bytes(data)
        return copy

    async def wait_until_listening(self) -> None:
        while self._process.is_running():
            with suppress(OSError):
                if sys.platform == "win32":
                    _, connection = await asyncio.open_connection("127.0.0.1", self._port)
                else:
                    _, connection = await asyncio.open_unix_connection(self._socket)
                connection.close()
                return
            await asyncio.sleep(POLL_S)
        raise DidNotStart("The leaderboard's own verifier did not start. Its message, above, says why.")

    async def restart_whenever_it_dies(self) -> None:
        while True:
            await asyncio.sleep(RESTART_PAUSE_S)
            if not self._process.is_running():
                log.warning("The verifier stopped, and is being started again.")
                await asyncio.to_thread(self.stop)
                self._launch()

    def stop(self) -> None:
        self._process.stop()


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@asynccontextmanager
async def own_verifier(data: Path, games: Path | None) -> AsyncIterator[OwnVerifier]:
    # A socket's path may have about 100 characters, which a data folder can exceed.
    with tempfile.TemporaryDirectory(prefix="leaderboard-") as private:
        verifier = OwnVerifier(data, games, Path(private))
        try:
            await verifier.wait_until_listening()
            watch = asyncio.create_task(
                restart_whenever_it_ends(verifier.restart_whenever_it_dies, Counter())
            )
            try:
                yield verifier
            finally:
                watch.cancel()
        finally:
            verifier.stop()
