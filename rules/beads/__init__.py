"""Beads: two people slide and jump twelve beads each, on one ten-minute clock."""

from rules.beads.ruleset import Beads
from rules.beads.score import Tally

BEADS = Beads()

__all__ = ["BEADS", "Tally"]
