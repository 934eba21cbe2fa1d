"""Finished games to post."""

from rules.noku import NOKU

WIPE_OUT = [
    [1, 13, 12],
    [2, 8, 13],
    [3, 18, 8],
    [4, 6, 18],
    [5, 8, 6],
    [6, 11, 12],
    [7, 23, 13, 11],
    [8, 4, 8],
    [9, 14, 4, 12],
    [10, 2, 8],
    [11, 12, 4, 2],
    [12, 0, 12],
    [13, 2, 0],
    [14, 5, 6],
    [15, 17, 7, 5],
    [16, 10, 12],
    [17, 16, 8],
]
"""A Beads match that amber wins in 17 ms."""
WIPE_OUT_SCORES = (38, 5)


def noku_round(setup, every_steps=7):
    """A legal log for a ticket's level and seed, and its score."""
    setup, moves = {"level": setup["level"], "seed": setup["seed"], "room": None}, []
    for step in range(0, 450, every_steps):
        if legal := NOKU.legal_moves(setup, moves, step * 100):
            moves.append(list(legal[step % len(legal)]))
    return moves, NOKU.replay(setup, moves).outcome.score
