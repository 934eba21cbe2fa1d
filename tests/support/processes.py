"""`verifier serve` as a real process, on a clock that the test can move."""

import json
import mmap
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil

from tests.support.service import AUDIENCE, KEY, TOKEN

ROOT = Path(__file__).parents[2]


class SharedClock:
    """The system's clock plus an offset that lives in a file, so that every process sees it move."""

    def __init__(self, path):
        self.path = Path(path)
        if not self.path.exists():
            self.path.write_bytes(bytes(8))
        with self.path.open("r+b") as file:
            self._offset_ms = memoryview(mmap.mmap(file.fileno(), 8)).cast("q")

    def __call__(self):
        return time.time_ns() // 1_000_000 + self._offset_ms[0]

    def advance(self, ms):
        self._offset_ms[0] += ms


def environment(**variables):
    """This process's environment, with no verifier settings but those given. None leaves one out."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("VERIFIER_")}
    return {name: str(value) for name, value in (inherited | variables).items() if value is not None}


def wait_until(condition, what, timeout_s=60):
    deadline = time.monotonic() + timeout_s
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return result


class VerifierProcess:
    """A context manager. `flags` go to `verifier serve`, and `variables` into its environment."""

    def __init__(self, folder, *flags, clock=None, **variables):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.log_path = self.folder / "verifier.log"
        launcher = [__name__, str(clock.path)] if clock else ["verifier"]
        self._command = [sys.executable, "-m", *launcher, "serve", *map(str, flags)]
        defaults = {"VERIFIER_KEYS": KEY, "VERIFIER_TOKEN": TOKEN, "VERIFIER_AUDIENCE": AUDIENCE}
        places = {"VERIFIER_PORT": 0, "VERIFIER_DATA": self.folder / "data"}
        self._environment = environment(**defaults | places | variables)

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()

    def start(self):
        """Start it, or start it again on the same port, and wait until it listens."""
        with self.log_path.open("wb") as log:
            self.process = subprocess.Popen(
                self._command, cwd=ROOT, env=self._environment, stderr=log, start_new_session=True
            )
        wait_until(lambda: self.log("listening") or self.process.poll() is not None, "the verifier to listen")
        assert self.log("listening"), self.log_path.read_text()
        self.url = self.log("listening")[0]["url"]
        if self.url.startswith("http"):
            self._environment["VERIFIER_PORT"] = self.url.rpartition(":")[2]
        return self

    def log(self, event=None):
        lines = self.log_path.read_text().split("\n")[:-1]
        entries = [json.loads(line) for line in lines if line.startswith("{")]
        return [entry for entry in entries if event in (None, entry["event"])]

    def workers(self):
        """The ids of the worker processes, with --workers 2 or more."""
        return [child.pid for child in psutil.Process(self.process.pid).children()]

    def stop(self):
        """SIGTERM. Gives the exit code."""
        self.process.terminate()
        return self.process.wait(60)

    def kill(self):
        """SIGKILL, for its workers too."""
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()


if __name__ == "__main__":
    from verifier.cli import main

    main(sys.argv[2:], prog_name="verifier", obj=SharedClock(sys.argv[1]))
