"""The processes of a run: the leaderboards, their database and their verifier."""

import json
import subprocess
import sys
import tempfile
import urllib.request
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from benchmarks.rig.folder_player import GAMES
from benchmarks.site_faults.machine import FORGETFUL, Machine
from leaderboard.runtime.clock import steady_clock
from leaderboard.solo.timing import SEAL_WITHIN_S
from tests.shipping.commands import reserve_port
from tests.support.postgres import Postgres
from tests.support.processes import ROOT, SharedClock, VerifierProcess, environment, wait_until
from tests.support.service import TOKEN

SET_UPS = {"sqlite": "One process on SQLite", "postgres": "Two processes on PostgreSQL"}
DAY_MS = 86_400_000


class Leaderboard:
    def __init__(self, machine: Machine, forgetful: bool, **variables: object) -> None:
        port = reserve_port()
        self.machine = machine
        self.url = f"http://127.0.0.1:{port}"
        self.log_path = machine.folder / "log"
        self._command = [sys.executable, "-m", Machine.__module__, machine.folder, *[FORGETFUL] * forgetful]
        self._environment = environment(
            LEADERBOARD_PORT=port, LEADERBOARD_RATE_LIMIT=100_000, VERIFIER_TOKEN=TOKEN, **variables
        )

    def start(self) -> None:
        with self.log_path.open("ab") as log:
            self.process = subprocess.Popen(
                self._command, cwd=ROOT, env=self._environment, stdout=log, stderr=log
            )
        wait_until(lambda: self.process.poll() is not None or self.is_writable(), "a leaderboard to start")
        assert self.process.poll() is None, self.log_path.read_text()

    def stop(self) -> None:
        self.process.terminate()
        assert self.process.wait(60) == 0, self.log_path.read_text()

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def is_writable(self) -> bool:
        with suppress(OSError), urllib.request.urlopen(f"{self.url}/readyz", timeout=10) as answer:
            return bool(json.load(answer)["writable"])
        return False


@dataclass
class Stage:
    leaderboards: list[Leaderboard]
    verifier: VerifierProcess
    verifier_clock: SharedClock
    postgres: Postgres | None
    skipped_ms: int = 0
    latest_date_ms: int = 0
    """The furthest that the verifier's clock was before a step."""

    @property
    def urls(self) -> list[str]:
        return [leaderboard.url for leaderboard in self.leaderboards]

    def players_clock(self) -> int:
        return steady_clock() + self.skipped_ms

    def pass_time(self, ms: int) -> None:
        """Move every clock, so that an outage of minutes takes none."""
        self.verifier_clock.advance(ms)
        for leaderboard in self.leaderboards:
            leaderboard.machine.pass_time(ms)
        self.skipped_ms += ms


@contextmanager
def staged(set_up: str, *, forgetful: bool) -> Iterator[Stage]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="site-faults-")))
        clock = SharedClock(folder / "clock")
        flags = "--workers", 1, "--seal-within", SEAL_WITHIN_S, "--games", GAMES
        verifier = stack.enter_context(VerifierProcess(folder / "verifier", *flags, clock=clock))
        postgres = stack.enter_context(Postgres()) if set_up == "postgres" else None
        machines = [Machine(folder / name) for name in ("ab" if postgres else "a")]
        if postgres:  # The second machine has been up for a day longer.
            machines[1].pass_time(DAY_MS)
            machines[1].step_wall(-DAY_MS)
        places = {
            "LEADERBOARD_VERIFIER": verifier.url,
            "LEADERBOARD_DATABASE": postgres.url() if postgres else None,
            "LEADERBOARD_GAMES": GAMES,
            "LEADERBOARD_DATA": folder / "boards",
        }
        leaderboards = [Leaderboard(machine, forgetful, **places) for machine in machines]
        for leaderboard in leaderboards:
            stack.callback(leaderboard.kill)
            leaderboard.start()
        yield Stage(leaderboards, verifier, clock, postgres)
