"""Noku: a player and a seeded bot flip tiles for 45 seconds."""

from rules.noku.ruleset import Noku

NOKU = Noku()

__all__ = ["NOKU"]
