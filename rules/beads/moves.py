"""Slides, jumps and chains: which are legal, and what they leave."""

from typing import Final

from mypy_extensions import i64

from rules.beads.board import Army
from rules.beads.lines import JUMPS, SLIDES
from rules.foul import Foul
from rules.grid import holds, members

MAX_LANDINGS: Final = 3

_OBSTACLES: Final = {
    "occupied": "a bead stands there",
    "no_line": "that is neither one nor two steps along a line",
    "slide_in_chain": "that is a slide, and a chain holds jumps alone",
    "nothing_to_jump": "no rival bead lies between them",
    "landing_limit": f"this bead has landed there {MAX_LANDINGS} times already",
}


def after_move(own: Army, rival: Army, move: list[int]) -> tuple[Army, Army]:
    """Both armies after a move `[ms, from, to, ...]` whose places are on the board, or raise `Foul`."""
    origin: i64 = move[1]
    if not holds(own.places, origin):
        raise Foul("not_your_bead", f"starts from point {origin}, where the side to move has no bead")
    in_chain = len(move) > 3
    for hop in range(2, len(move)):
        target: i64 = move[hop]
        rule = _broken_rule(own, rival, origin, target, in_chain)
        if rule is not None:
            raise Foul(rule, f"goes from point {origin} to point {target}, but {_OBSTACLES[rule]}")
        own, rival = _after_hop(own, rival, origin, target)
        origin = target
    return own, rival


def can_move(own: Army, rival: Army) -> bool:
    return any(_targets(own, rival, origin, False) for origin in members(own.places))


def legal_paths(own: Army, rival: Army) -> list[list[int]]:
    """Every legal `[from, to, ...]` in rising order, with each place where a chain may stop."""
    return [path for origin in members(own.places) for path in _extensions(own, rival, [origin])]


def _extensions(own: Army, rival: Army, path: list[int]) -> list[list[int]]:
    origin = path[-1]
    paths = []
    for target in _targets(own, rival, origin, len(path) > 1):
        paths.append([*path, target])
        if holds(JUMPS[origin], target):
            own_after, rival_after = _after_hop(own, rival, origin, target)
            paths += _extensions(own_after, rival_after, [*path, target])
    return paths


def _targets(own: Army, rival: Army, origin: i64, in_chain: bool) -> list[int]:
    in_reach = members(SLIDES[origin] | JUMPS[origin])
    return [target for target in in_reach if _broken_rule(own, rival, origin, target, in_chain) is None]


def _broken_rule(own: Army, rival: Army, origin: i64, target: i64, in_chain: bool) -> str | None:
    if holds(own.places | rival.places, target):
        return "occupied"
    if holds(JUMPS[origin], target):
        if not holds(rival.places, _between(origin, target)):
            return "nothing_to_jump"
    elif not holds(SLIDES[origin], target):
        return "no_line"
    elif in_chain:
        return "slide_in_chain"
    return "landing_limit" if own.landings(origin, target) >= MAX_LANDINGS else None


def _after_hop(own: Army, rival: Army, origin: i64, target: i64) -> tuple[Army, Army]:
    if holds(JUMPS[origin], target):
        rival = rival.without(_between(origin, target))
    return own.after_hop(origin, target), rival


def _between(origin: i64, target: i64) -> i64:
    return (origin + target) // 2
