"""What the site must know of a page game's log."""

from leaderboard.solo.rounds import Moves

STOP = 0
CHECK = 1


def closed(moves: Moves) -> Moves:
    """The log as a whole round. One that was cut short ends with its last move, so no later choice counts."""
    if moves and moves[-1][1:2] == [STOP]:
        return moves
    return [*moves, [moves[-1][0] + 1 if moves else 0, STOP]]


def inputs(moves: Moves) -> Moves:
    """What the player did, without what the recorder adds."""
    return [move for move in moves if move[1:2] not in ([STOP], [CHECK])]
