"""A game's rules, and the requests that run them in a process of that game's own."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Protocol

from rules.manifest import Manifest
from verifier.engines.sandbox.failures import CannotLoad, GameFailed, ProcessLost, out_of_memory
from verifier.engines.sandbox.limits import MEMORY_CAP_BYTES, Allowance
from verifier.engines.sandbox.messages import (
    Answer,
    Hello,
    Import,
    Load,
    Loaded,
    MemoryFull,
    Request,
    Source,
    Thrown,
)
from verifier.engines.sandbox.pool import POOL
from verifier.engines.sandbox.process import Process
from verifier.engines.sandbox.thrown import as_failure

Ask = Callable[[Request], Answer]
Talk = Callable[[Process, Ask], Answer]

# Live rounds have processes of their own, so that a move never waits for a long replay.
_REPLAYS, _LIVE_ROUNDS = "replays", "live rounds"
_NICENESS = {_LIVE_ROUNDS: 1, _REPLAYS: 7}


class Files(Protocol):
    """Where a process gets the game from."""

    entry: str

    @property
    def files(self) -> Mapping[str, bytes]: ...

    def seal(self) -> Mapping[str, bytes]: ...

    def find(self, wanted: Import) -> Source: ...


class Program:
    """Any number of threads may use it at once."""

    def __init__(self, folder: Path, manifest: Manifest, sources: Files) -> None:
        """Loads the rules once, which finds their files. Raises `CannotLoad`."""
        self._manifest = manifest
        self._sources, entry = sources, sources.entry
        self._hello = Hello(manifest, entry == "rules.wasm", MEMORY_CAP_BYTES)
        self._loading = Allowance(max(manifest.work, 1), manifest.ticks_per_s)
        self._closings = 0
        try:
            loaded = self._in_a_process(_REPLAYS, lambda _, ask: ask(Load()), self._loading)
        except GameFailed as failure:
            raise CannotLoad(folder / (failure.file or entry), failure.line, f"{failure.what}.") from None
        except ProcessLost as lost:
            raise CannotLoad(folder / entry, None, f"It could not be tried. {lost}") from None
        finally:
            self.close()
        assert isinstance(loaded, Loaded)
        self.has_tick = loaded.has_tick
        self.files = self._sources.seal()
        """Each file of the rules, by its path in the folder."""

    def ask(self, request: Request, age_ms: int | None) -> Answer:
        """Raises `GameFailed`, or `ProcessLost` if the machine is at fault."""
        return self._in_a_process(_REPLAYS, lambda _, ask: ask(request), self._allowance(age_ms))

    def ask_live(self, talk: Talk, age_ms: int | None, wanted: Process | None) -> Answer:
        """As `ask`, in the `wanted` process if that is free. `talk` is repeated if its process is lost."""
        return self._in_a_process(_LIVE_ROUNDS, talk, self._allowance(age_ms), wanted)

    def close(self) -> None:
        self._closings += 1
        for use in (_REPLAYS, _LIVE_ROUNDS):
            POOL.end_all((self, use))

    def _allowance(self, age_ms: int | None) -> Allowance:
        return Allowance(self._manifest.work, self._manifest.ticks_per_s, age_ms)

    def _in_a_process(
        self, use: str, talk: Talk, allowance: Allowance, wanted: Process | None = None
    ) -> Answer:
        closings = self._closings
        try:
            return self._talk(POOL.take((self, use), wanted) or self._start(use), talk, allowance)
        except ProcessLost:
            if closings != self._closings:
                raise
        try:
            return self._talk(self._start(use), talk, allowance)
        except ProcessLost as lost:
            if lost.crashed:
                raise GameFailed("threw", "The rules crashed the engine") from lost
            raise

    def _start(self, use: str) -> Process:
        try:
            process = POOL.start((self, use), _NICENESS[use])
        except OSError as error:
            raise ProcessLost(f"The sandbox could not start: {error}.") from error
        try:
            process.ask(self._hello, self._loading, self._sources.find)
        except (GameFailed, ProcessLost) as error:  # No rules have run yet.
            POOL.end(process)
            raise ProcessLost(str(error)) from error
        return process

    def _talk(self, process: Process, talk: Talk, allowance: Allowance) -> Answer:
        sound = True

        def ask(request: Request) -> Answer:
            nonlocal sound
            sound = False
            answer = process.ask(request, allowance, self._sources.find)
            if isinstance(answer, MemoryFull):
                raise out_of_memory()
            sound = True
            if isinstance(answer, Thrown):
                raise as_failure(answer, self._sources.files)
            return answer

        try:
            return talk(process, ask)
        finally:
            if sound:
                POOL.give_back(process)
            else:
                POOL.end(process)
