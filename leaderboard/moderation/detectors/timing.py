"""Timing that a person is unlikely to have. A script that waits at random has none of it."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from statistics import fmean, pstdev

FEWEST_MOVES = 20
INSTANT_PERCENT = 90
QUICKEST_THINKING_MS = 400
EVEN_SPREAD = 0.05
"""Of the mean."""

_SEATS = {"": "The first player", "opponent_": "The second player"}


def odd_signals(signals: Mapping[str, int], is_a_match: bool) -> list[str]:
    """A sentence for each oddity, in any game that has signals of these names."""
    found = []
    for prefix, who in _SEATS.items() if is_a_match else [("", "The player")]:
        instant = signals.get(f"{prefix}instant_flips_percent", 0)
        if signals.get(f"{prefix}flips", 0) >= FEWEST_MOVES and instant >= INSTANT_PERCENT:
            found.append(f"{who} made {instant}% of flips at the first possible moment.")
        mean_ms = signals.get(f"{prefix}thinking_mean_ms")
        if mean_ms is None or signals.get("moves", 0) < FEWEST_MOVES:
            continue
        if mean_ms < QUICKEST_THINKING_MS:
            found.append(f"{who} thought for {mean_ms} ms a move.")
        elif signals.get(f"{prefix}thinking_spread_ms", mean_ms) < EVEN_SPREAD * mean_ms:
            found.append(f"{who} thought for nearly the same time at every move.")
    return found


def thinking_signals(moves: Sequence[Sequence[int]], ticks_per_s: int) -> dict[str, int]:
    """Those that Beads gives, for a folder's match. Its log has each move's tick and seat."""
    signals = {"moves": len(moves)}
    for seat, prefix in enumerate(_SEATS):
        ticks = [move[0] - before[0] for before, move in pairwise([[0], *moves]) if move[1] == seat]
        if thinking_ms := [1000 * each / ticks_per_s for each in ticks]:
            signals[f"{prefix}thinking_mean_ms"] = round(fmean(thinking_ms))
            signals[f"{prefix}thinking_spread_ms"] = round(pstdev(thinking_ms))
    return signals


def even_pace(moves: Sequence[Sequence[int]]) -> list[str]:
    """For the log of one player, in any game."""
    if len(moves) < FEWEST_MOVES:
        return []
    gaps = [later[0] - earlier[0] for earlier, later in pairwise(moves)]
    even = pstdev(gaps) <= EVEN_SPREAD * fmean(gaps)
    return ["The moves came at nearly equal intervals."] if even else []
