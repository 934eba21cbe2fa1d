"""What an audit has found so far."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

MAX_FAULTS = 100
MAX_NAMES = 10


class TooManyFaults(Exception):
    """More would tell nothing new."""


class FewNames(set[str]):
    """The first few of any number of names, which a site may choose."""

    def note(self, name: str) -> None:
        if len(self) < MAX_NAMES:
            self.add(name)

    def __str__(self) -> str:
        return ", ".join(sorted(self))


@dataclass
class Report:
    """Its texts quote the site, so whoever shows them makes them harmless first."""

    on_fault: Callable[[str], None]
    on_progress: Callable[[str], None]
    faults: int = 0
    counts: Counter[str] = field(default_factory=Counter)
    audiences: FewNames = field(default_factory=FewNames)
    fetched_rules: FewNames = field(default_factory=FewNames)
    missing_rules: FewNames = field(default_factory=FewNames)
    unchecked: FewNames = field(default_factory=FewNames)
    """Sentences on what should have been checked and was not. Any of them keeps the audit from passing."""
    remarks: FewNames = field(default_factory=FewNames)
    stopped: str = ""
    """Why the audit did not reach its end."""
    checkpoint: str = ""
    """The latest note whose tree was found sound."""

    def fault(self, text: str) -> None:
        self.faults += 1
        self.on_fault(text)
        if self.faults >= MAX_FAULTS:
            raise TooManyFaults

    def progress(self, what: str, done: int, total: int | None = None) -> None:
        self.on_progress(f"{what}: {done:,}" + (f" of {total:,}" if total else ""))
