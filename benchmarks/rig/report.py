"""Figures as Markdown, ready for docs/performance.md."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Row(NamedTuple):
    what: str
    measured: str
    target: str = ""
    met: bool | None = None
    """None where a figure has no target."""


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (header, ["---"] * len(header), *rows))


def targets_table(rows: Iterable[Row]) -> str:
    marks = {True: "yes", False: "**no**", None: ""}
    return table(
        ("What", "Measured", "Target", "Met"),
        ((what, measured, target, marks[met]) for what, measured, target, met in rows),
    )
