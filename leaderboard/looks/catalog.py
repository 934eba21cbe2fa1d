"""The looks that a site offers: the built-in ones, and then an operator's."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from leaderboard.looks.legibility import arena_faults, pair_faults, skin_faults
from leaderboard.looks.look import BadLook, Look
from leaderboard.looks.reading import read_look
from leaderboard.web.pages import STATIC

FOLDER = STATIC / "ui/looks"
BUILT_IN = ("night", "daylight", "high-contrast", "forest", "classic", "bold", "neon", "candy")
"""The first of each kind is the default, and lends its tokens to a look that leaves some out."""
MAX_ADDED = 50

Looks = tuple[Look, ...]

log = logging.getLogger(__name__)


def load(folder: Path | None = None) -> Looks:
    """Raises `BadLook` for the first file at fault."""
    return _with_files(_built_in(), _files_in(folder) if folder else [])


def with_defaults_first(looks: Looks, names: Sequence[str]) -> Looks:
    """Pages take the first of each kind as the default, so it needs no badge. Raises `BadLook`."""
    by_id = {look.id: look for look in looks}
    defaults: dict[str, Look] = {}
    for name in names:
        if (look := by_id.pop(name.removesuffix(".css"), None)) is None:
            raise BadLook(f"--default-look: there is no look {name!r}. Choose from {', '.join(by_id)}.")
        if other := defaults.get(look.kind):
            raise BadLook(f"--default-look takes one {look.kind}, and has both {other.id} and {look.id}.")
        defaults[look.kind] = replace(look, badge=None)
    return (*defaults.values(), *by_id.values())


@cache
def _built_in() -> Looks:
    return _with_files((), [FOLDER / f"{name}.css" for name in BUILT_IN])


def _files_in(folder: Path) -> list[Path]:
    try:
        entries = sorted(each for each in folder.iterdir() if not each.name.startswith("."))
    except OSError as error:
        raise BadLook(f"{folder} cannot be read: {error.strerror}.") from None
    files = [each for each in entries if each.suffix.lower() == ".css"]
    if len(files) > MAX_ADDED:
        raise BadLook(f"{folder} holds {len(files)} looks, and the limit is {MAX_ADDED}.")
    for other in entries:
        if other not in files:
            log.warning("%s is left out: a look is a file whose name ends in .css.", other)
    return files


def _with_files(looks: Looks, files: list[Path]) -> Looks:
    for file in files:
        look = read_look(file)
        default = next((each for each in looks if each.kind == look.kind), look)
        look = replace(look, tokens={**default.tokens, **look.tokens})
        _check_is_new(look, looks)
        _check_is_legible(look, looks)
        looks = (*looks, look)
    return looks


def _check_is_new(look: Look, others: Looks) -> None:
    for other in others:
        if other.id == look.id:
            raise BadLook(f"{look.file} has the file name of the {other.kind} {other.name}. Rename the file.")
        if (other.kind, other.name.casefold()) == (look.kind, look.name.casefold()):
            raise BadLook(f"{look.file}: {other.file.name} has the name {other.name}. Change --{look.kind}.")


def _check_is_legible(look: Look, others: Looks) -> None:
    """Alone, and with each look that a player can combine it with."""
    partners = [other for other in others if other.kind != look.kind]
    if look.kind == "arena":
        faults = [*arena_faults(look), *(fault for skin in partners for fault in pair_faults(look, skin))]
    else:
        faults = [*skin_faults(look), *(fault for arena in partners for fault in pair_faults(arena, look))]
    if faults:
        raise BadLook("\n  ".join([f"{look.file} would be hard to see:", *faults]))
