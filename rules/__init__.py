"""The rules of each game, and the contract by which another package adds one."""

from rules import grid
from rules.catalog import CatalogError, load_catalog
from rules.contract import (
    MAX_MOVES,
    BadSetup,
    Frame,
    IllegalMove,
    Log,
    Move,
    Outcome,
    Replay,
    Ruleset,
    Setup,
    SetupField,
)

COMPILED: bool = not grid.__file__.endswith(".py")
"""Whether the games run as machine code. Plain Python gives the same results, more slowly."""

__all__ = [
    "COMPILED",
    "MAX_MOVES",
    "BadSetup",
    "CatalogError",
    "Frame",
    "IllegalMove",
    "Log",
    "Move",
    "Outcome",
    "Replay",
    "Ruleset",
    "Setup",
    "SetupField",
    "load_catalog",
]
