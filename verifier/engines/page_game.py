"""A game with no rules file: the sandbox runs its whole page under the recorder."""

import base64
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec

from rules.contract import Frame, IllegalMove, Log, Replay, Setup
from rules.manifest import Manifest
from verifier.engines.folder_game import FolderGame, Measured
from verifier.engines.sandbox.failures import CannotLoad, GameFailed
from verifier.engines.sandbox.messages import Import, PageDetails, PageRan, RunPage, Source
from verifier.engines.sandbox.program import Program
from verifier.recorder import BadPage, Page, read_page


class Trace(PageDetails, frozen=True):
    """A replay, with all that helps to find where it differs from a browser's round."""

    played: Replay | IllegalMove
    cpu_s: float


class PageGame(FolderGame):
    def __init__(self, folder: Path, manifest: Manifest) -> None:
        """Raises `CannotLoad`."""
        try:
            self.page = read_page(folder, manifest)
        except BadPage as error:
            raise CannotLoad(error.file, None, str(error)) from None
        super().__init__(folder, manifest, Program(folder, manifest, _PageSources(self.page)))

    def measure(self, setup: Setup, log: Log, age_ms: int | None = None) -> Measured:
        ran = self._run(self._request(setup, log), age_ms)
        return Measured(_played(ran), ran.cpu_s, ran.memory_bytes)

    def trace(
        self, setup: Setup, log: Log, *, calls: range = range(0), trust: Sequence[str] | None = None
    ) -> Trace:
        """Lists the calls of the ticks in `calls`. With `trust`, other recorded answers are passed over."""
        followed = {"from": calls.start, "to": calls.stop}
        ran = self._run(msgspec.structs.replace(self._request(setup, log), trace=followed, trust=trust), None)
        assert ran.details
        return Trace(**msgspec.structs.asdict(ran.details), played=_played(ran), cpu_s=ran.cpu_s)

    def _frames(self, setup: Setup, log: Log, age_ms: int | None) -> list[Frame]:
        """A page has no view: its replay is the game itself."""
        return []

    def _request(self, setup: Setup, log: Log) -> RunPage:
        options = dict(self.make_setup(setup, None))
        return RunPage(options.pop("seed"), options, log)

    def _run(self, request: RunPage, age_ms: int | None) -> PageRan:
        ran = self._program.ask(request, age_ms)
        assert isinstance(ran, PageRan)
        return ran


def _played(ran: PageRan) -> Replay | IllegalMove:
    if ran.illegal:
        return ran.illegal
    assert ran.outcome
    signals = {} if ran.diverged_at is None else {"diverged_at_tick": ran.diverged_at}
    return Replay(ran.outcome, signals, stats=ran.stats or None)


class _PageSources:
    """Gives a process the page's files, in base64."""

    entry = "page/index.html"

    def __init__(self, page: Page) -> None:
        self.files = page.files
        self._sandboxed = page.sandboxed

    def seal(self) -> Mapping[str, bytes]:
        return self.files

    def find(self, wanted: Import) -> Source:
        if (data := self._sandboxed.get(wanted.specifier)) is None:
            raise GameFailed("threw", "The page asked the sandbox for a file that it does not have")
        return Source(wanted.specifier, base64.b64encode(data).decode())
