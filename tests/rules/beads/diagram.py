"""Beads boards drawn as text, with amber to move."""

from rules.beads.board import read_army
from rules.beads.match import Match
from tests.rules.fouls import foul_in


def drawn(diagram, *moves):
    match = Match(False, read_army(diagram, "a"), read_army(diagram, "s"))
    match.play(moves)
    return match


def in_turn(*paths):
    """Moves a second apart."""
    return [[1000 * number, *path] for number, path in enumerate(paths, start=1)]


def refusal(diagram, *moves):
    return foul_in(drawn(diagram), moves)
