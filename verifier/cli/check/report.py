"""What a check prints. Errors and warnings have a compiler's form, which editors can follow."""

import re
import shlex
import tempfile
from typing import NamedTuple

import click
import msgspec

from rules.contract import Log, Setup
from verifier.cli.check.syntax import Place, definition, in_assembly_source
from verifier.engines.folders import FolderGame, GameFailed, Measured

_EXPORT = re.compile(r"`(\w+)` gave")


class Round(NamedTuple):
    """A log that was replayed. The setup has a hidden game's secret."""

    setup: Setup
    log: Log
    measured: Measured
    refusals: frozenset[str] = frozenset()
    """The rules that illegal tries broke, as it was played."""


class Report:
    def __init__(self, game: FolderGame) -> None:
        self._game = game
        self._rules = "rules.wasm" if "rules.wasm" in game.files else "rules.js"
        self._seen: set[str] = set()
        self.errors = self.warnings = 0

    def note(self, topic: str, text: str) -> None:
        click.echo(f"{topic}: {text}")

    def warning(self, text: str, file: str | None = None, line: int | None = None) -> None:
        self.warnings += self._print("warning", text, file, line)

    def error(self, text: str, file: str | None = None, line: int | None = None) -> bool:
        """Gives whether it is a new one."""
        is_new = self._print("error", text, file, line)
        self.errors += is_new
        return is_new

    def failure(self, failure: GameFailed, setup: Setup, log: Log) -> None:
        place = Place(failure.file or self._rules, failure.line)
        if not failure.file and (export := _EXPORT.match(failure.what)):
            place = self.place_of(export[1])
        if self.error(f"{failure.what}.", *place):
            self.how_to_repeat(setup, log)

    def place_of(self, export: str) -> Place:
        if self._rules == "rules.js":
            return definition(self._game.files, export)
        return in_assembly_source(self._game.folder, rf"export function {export}\b")

    def how_to_repeat(self, setup: Setup, log: Log) -> None:
        with tempfile.NamedTemporaryFile(prefix="round-", suffix=".json", delete=False) as file:
            file.write(msgspec.json.encode({"game": self._game.name, **setup, "moves": log}))
        command = shlex.join(["verifier", "replay", "--games", str(self._game.folder), file.name])
        ending = f"ends with {list(log[-1])}" if log else "is empty"
        click.echo(f"  The log {ending}. To see it: {command}")

    def _print(self, level: str, text: str, file: str | None, line: int | None) -> bool:
        place = f"{self._game.folder / (file or self._rules)}{f':{line}' if line else ''}"
        key = f"{place} {level}" if line and level == "error" else f"{place} {text}"
        if key in self._seen:
            return False
        self._seen.add(key)
        click.echo(f"{place}: {level}: {text}")
        return True


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
