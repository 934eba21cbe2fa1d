"""One confined V8 process: starting it, talking to it, and ending it when it passes a limit."""

import os
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec
import psutil
from deno import find_deno_bin

from verifier.engines.sandbox.child import Child
from verifier.engines.sandbox.failures import GameFailed, ProcessLost, out_of_memory, out_of_time
from verifier.engines.sandbox.limits import MEMORY_CAP_BYTES, Allowance
from verifier.engines.sandbox.messages import Answer, Import, Progress, Request, Source

POLL_S = 0.05
GRACE_S = 0.2
"""CPU time beyond each limit, for loading the rules and for the calls since the last report."""
STALL_POLLS = 100
"""A process that uses no CPU time for so many polls in a row is stopped or stuck."""
HARD_CAP_BYTES = 2 * MEMORY_CAP_BYTES
"""The process holds the rules to their cap between calls. This ends a call that never returns."""

_V8_FLAGS = (
    "--disallow-code-generation-from-strings",  # in the process's own realm, and not in the rules'
    "--expose-gc",
    "--single-threaded",  # A replay then takes one core at most, and optimising never waits for a busy one.
    "--initial-old-space-size=128",  # Or collecting old contexts is half the cost of a short replay.
    # Each replay compiles anew, so optimising pays only for code that has run for some time.
    "--invocation-count-for-maglev=5000",
    "--invocation-count-for-turbofan=100000",
    f"--max-old-space-size={(MEMORY_CAP_BYTES >> 20) + 192}",
    "--stack-size=4000",  # in KiB, which is four times a browser's
)
# With no --allow flag, Deno refuses every file, variable, connection and program.
DENO_ARGUMENTS = (
    *("run", "--quiet", "--no-prompt", "--no-remote", "--no-npm", "--no-config", "--no-lock"),
    *("--no-code-cache", f"--v8-flags={','.join(_V8_FLAGS)}"),
)
DENO_VARIABLES = {"DENO_DIR": os.devnull, "DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1", "TZ": "UTC"}
_MAIN = Path(__file__).with_name("js") / "main.js"
if sys.platform == "win32":
    _CRASHES = (0x80000003, 0xC0000005, 0xC000001D, 0xC00000FD, 0xC0000409)  # the same faults as below
else:
    _CRASHES = (-signal.SIGABRT, -signal.SIGBUS, -signal.SIGILL, -signal.SIGSEGV, -signal.SIGTRAP)
_DECODER: msgspec.json.Decoder[Answer | Import | Progress] = msgspec.json.Decoder(Answer | Import | Progress)


class Process:
    """For one thread at a time. Whatever `ask` raises, the process must then be ended."""

    def __init__(self, niceness: int) -> None:
        self.closed_rounds: list[int] = []
        self._received = bytearray()
        self._channel = Child([find_deno_bin(), *DENO_ARGUMENTS, _MAIN], DENO_VARIABLES, niceness, POLL_S)
        self._child = self._channel.process
        self._usage = psutil.Process(self._child.pid)

    def ask(self, request: Request, allowance: Allowance, find: Callable[[Import], Source]) -> Answer:
        """Raises `GameFailed` where the rules are at fault, and `ProcessLost` where they are not."""
        watch = _Watch(self._usage, allowance)
        try:
            self._send(request, watch)
            while True:
                match _DECODER.decode(self._receive(watch)):
                    case Progress(tick):
                        watch.check(tick)
                    case Import() as wanted:
                        self._send(find(wanted), watch)
                    case answer:
                        return answer
        except (OSError, EOFError, psutil.Error) as error:
            raise self._why_it_ended() from error
        except msgspec.DecodeError as error:
            raise GameFailed("answer", "The rules gave an answer that cannot be read") from error

    def kill(self) -> None:
        """Any thread may call this."""
        self._child.kill()

    def end(self) -> None:
        self.kill()
        self._child.wait()
        self.let_go()

    def let_go(self) -> None:
        """Close this end's files, as a forked copy of the worker must."""
        self._channel.close()

    def _send(self, message: Request | Source, watch: "_Watch") -> None:
        unsent = memoryview(msgspec.json.encode(message) + b"\n")
        while unsent:
            try:
                unsent = unsent[self._channel.send(unsent) :]
            except TimeoutError:
                watch.check()

    def _receive(self, watch: "_Watch") -> bytearray:
        while (end := self._received.find(b"\n")) < 0:
            try:
                chunk = self._channel.receive()
            except TimeoutError:
                watch.check()
                continue
            if not chunk:
                raise EOFError
            self._received += chunk
        line = self._received[:end]
        del self._received[: end + 1]
        return line

    def _why_it_ended(self) -> Exception:
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(1)
        self._child.kill()
        assert self._child.stderr
        status, said = self._child.wait(), self._child.stderr.read().decode(errors="replace")
        if "JavaScript out of memory" in said or "JavaScript invalid size" in said:
            return out_of_memory()
        last_words = " ".join(said.split())[:300]
        return ProcessLost(
            f"The sandbox ended with status {status}. {last_words}", crashed=status in _CRASHES
        )


class _Watch:
    """Holds one request to its limits. It starts at the first check, so a quick request never pays for it."""

    def __init__(self, usage: psutil.Process, allowance: Allowance) -> None:
        self._usage, self._allowance = usage, allowance
        self._began_s: float | None = None
        self._call_began_s = self._last_s = 0.0
        self._mapped_before = self._tick = self._idle_polls = 0

    def check(self, reported_tick: int | None = None) -> None:
        times, memory = self._usage.cpu_times(), self._usage.memory_info()
        cpu_s, mapped = times.user + times.system, getattr(memory, "data", 0)
        if self._began_s is None:
            self._began_s, self._call_began_s, self._mapped_before = cpu_s, cpu_s, mapped
        self._idle_polls = self._idle_polls + 1 if cpu_s == self._last_s else 0
        self._last_s = cpu_s
        if max(memory.rss, mapped - self._mapped_before) > HARD_CAP_BYTES:
            raise out_of_memory()
        if cpu_s - self._call_began_s > self._allowance.call_s + GRACE_S:
            raise out_of_time(f"One call into the rules took over {self._allowance.call_s:g} s")
        if reported_tick is not None:
            self._call_began_s, self._tick = cpu_s, reported_tick
        if cpu_s - self._began_s > (whole_s := self._allowance.whole_s(self._tick)) + GRACE_S:
            raise out_of_time(f"By tick {self._tick} the replay took over {whole_s:.3g} s")
        if self._idle_polls >= STALL_POLLS:
            raise ProcessLost("The sandbox stopped running.")
