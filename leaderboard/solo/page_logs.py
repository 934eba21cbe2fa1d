"""What the site must know of a page game's log."""

from leaderboard.solo.rounds import Moves

STOP = 0
INPUT_KINDS = frozenset((2, 3, 4, 6, 7, 9, 11, 12, 15, 16))
"""Keys, pointers, the wheel, gamepads and controls. The rest is alike for all who have the same browser."""


def closed(moves: Moves) -> Moves:
    """The log as a whole round. One that was cut short ends with its last move, so no later choice counts."""
    if moves and moves[-1][1:2] == [STOP]:
        return moves
    return [*moves, [moves[-1][0] + 1 if moves else 0, STOP]]


def inputs(moves: Moves) -> Moves:
    """What the player did, without what the recorder adds."""
    return [move for move in moves if INPUT_KINDS.intersection(move[1:2])]
