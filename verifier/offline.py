"""The verifier's own decision on a record, for `leaderboard audit`. It needs no server and no key."""

from pathlib import Path

from verifier.core.audit import BadRecord, RulesMissing, check_record
from verifier.crypto.tickets import read_unchecked
from verifier.engines.catalog import load_games
from verifier.engines.folders import CannotLoad, load_folders
from verifier.recorder.page import MAX_FILES, MAX_PAGE_BYTES

__all__ = ["MAX_FILES", "MAX_PAGE_BYTES", "BadRecord", "CannotLoad", "RecordChecker", "RulesMissing"]


class RecordChecker:
    def __init__(self, games: Path | None) -> None:
        """Raises `CannotStart` where a game's folder or a plug-in cannot be loaded."""
        self._catalog = dict(load_games(games))

    def add(self, folder: Path) -> None:
        """Load one more game's folder, whose rules run in the sandbox alone. Raises `CannotLoad`."""
        for game in load_folders(folder):
            self._catalog.setdefault(game.name, game)

    def check(self, text: bytes) -> int:
        """Gives when the record's ticket says it was issued. Raises `BadRecord` or `RulesMissing`."""
        record, _ = check_record(text, self._catalog)
        ticket = read_unchecked(record.ticket)
        assert ticket
        return ticket.issued_at_ms
