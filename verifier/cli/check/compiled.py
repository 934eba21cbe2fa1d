"""Finds the slips of a WebAssembly game that was written in AssemblyScript, and their lines in its source."""

import re
from collections.abc import Iterable

from verifier.cli.check.report import Report
from verifier.cli.check.syntax import in_assembly_source
from verifier.engines.folders import FolderGame


def report_cut_rules(game: FolderGame, rules: Iterable[str], report: Report) -> None:
    """A text ends at its first zero byte, which in UTF-16 follows the first letter."""
    for letter in sorted(rule for rule in rules if len(rule) == 1):
        wide = rb"(?<![ -~]\0)" + re.escape(letter.encode()) + rb"(\0[\w -])+"
        names = [
            found[0].replace(b"\0", b"").decode() for found in re.finditer(wide, game.files["rules.wasm"])
        ]
        places = [(name, in_assembly_source(game.folder, rf"""["'`]{re.escape(name)}""")) for name in names]
        for name, place in sorted(places, key=lambda pair: pair[1].line is None)[:1]:
            report.error(
                f'`play` gives "{name}" in UTF-16, so a player reads "{letter}". Give the address of UTF-8 '
                f'that ends in a zero: `changetype<usize>(String.UTF8.encode("{name}", true))`.',
                *place,
            )
