"""The verifier that the leaderboard starts for itself when it is given none."""

import asyncio
import logging
import os
import secrets
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from leaderboard.runtime.background import restart_whenever_it_ends
from leaderboard.runtime.settings import CannotStart
from leaderboard.solo.timing import SEAL_WITHIN_S

POLL_S = 0.1
RESTART_PAUSE_S = 1
STOP_TIMEOUT_S = 5
OVERRIDDEN_VARIABLES = ("VERIFIER_HOST", "VERIFIER_PORT", "VERIFIER_TOKEN_FILE")

# A process that is killed outright runs no clean-up, but its pipes do close. This shell leads the
# verifier's process group, reads a pipe from the leaderboard, and ends the group when the pipe closes.
TETHER = f"trap '' TERM; read _; kill -TERM 0; sleep {STOP_TIMEOUT_S}; kill -KILL 0"

log = logging.getLogger(__name__)


class DidNotStart(CannotStart):
    """The verifier has written the cause to standard error."""


class OwnVerifier:
    """A `verifier serve` on a private socket, with a token that nobody else has."""

    def __init__(self, data: Path, games: Path | None, socket: Path) -> None:
        self.address = f"unix:{socket}"
        self.token = secrets.token_urlsafe(32)
        self.game_files: Callable[[], Mapping[str, bytes] | None] = lambda: None
        """Gives the games as the site serves them, by path. With None, a restart reads their folder."""
        self._games, self._socket = games, socket
        self._command = [
            *(sys.executable, "-P", "-m", "verifier", "serve", "--workers", "1"),
            *("--socket", str(socket), "--data", str(data), "--seal-within", str(SEAL_WITHIN_S)),
        ]
        self._launch()

    def _launch(self) -> None:
        inherited = {name: value for name, value in os.environ.items() if name not in OVERRIDDEN_VARIABLES}
        # With -P, it imports from where we do, and never from a `rules` folder that happens to be here.
        own = {"VERIFIER_TOKEN": self.token, "PYTHONPATH": os.pathsep.join(sys.path)}
        games = self._folder_of_games()
        self._socket.unlink(missing_ok=True)
        self._tether = subprocess.Popen(["/bin/sh", "-c", TETHER], stdin=subprocess.PIPE, process_group=0)
        self._process = subprocess.Popen(
            [*self._command, *(("--games", str(games)) if games else ())],
            env=inherited | own,
            stdin=subprocess.DEVNULL,
            process_group=self._tether.pid,
        )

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
        while self._process.poll() is None:
            with suppress(OSError):
                _, connection = await asyncio.open_unix_connection(self._socket)
                connection.close()
                return
            await asyncio.sleep(POLL_S)
        raise DidNotStart("The leaderboard's own verifier did not start. Its message, above, says why.")

    async def restart_whenever_it_dies(self) -> None:
        while True:
            await asyncio.sleep(RESTART_PAUSE_S)
            if self._process.poll() is not None or self._tether.poll() is not None:
                log.warning("The verifier stopped, and is being started again.")
                await asyncio.to_thread(self.stop)
                self._launch()

    def stop(self) -> None:
        with self._tether, self._process:
            self._process.terminate()
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(STOP_TIMEOUT_S)
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._tether.pid, signal.SIGKILL)


@asynccontextmanager
async def own_verifier(data: Path, games: Path | None) -> AsyncIterator[OwnVerifier]:
    # A socket's path may have about 100 characters, which a data folder can exceed.
    with tempfile.TemporaryDirectory(prefix="leaderboard-") as private:
        verifier = OwnVerifier(data, games, Path(private) / "verifier.sock")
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
