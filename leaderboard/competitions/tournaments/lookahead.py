"""Whether a Swiss's remaining rounds can all be paired well, which in a small field one round can rule out.

Who may meet whom does not depend on the results. So rounds are drawn at random until a whole plan holds.
"""

from collections.abc import Sequence
from copy import deepcopy
from itertools import combinations
from random import Random

import rustworkx

from leaderboard.competitions.tournaments.pairing import FirstMoves, Pairing, walkover_winners

TRIES = 100

Boards = list[tuple[int, int]]
"""Each is two indexes of players, in order. The index after the last stands for the bye."""


def best_boards(size: int, gains: Sequence[tuple[int, int, int]]) -> Boards | None:
    """The round that gains most. None where these pairs make no whole round."""
    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(range(size + size % 2))
    graph.add_edges_from(gains)
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return sorted((min(pair), max(pair)) for pair in matching) if 2 * len(matching) >= size else None


def plan(
    players: Sequence[str], earlier: Sequence[Pairing], rounds: int, *, strict: bool
) -> list[Boards] | None:
    """Rounds with no rematch and no second bye, or None if none were found.

    If `strict`, nobody has one side three times running either, and no walkover's winner has a bye.
    """
    size, chance, so_far = len(players), Random(0), FirstMoves(earlier)
    ruled_out = {frozenset(each.players) for each in earlier}
    ruled_out |= {frozenset([player]) for player in walkover_winners(earlier) if strict}
    unmet = {
        (high, low)
        for high, low in combinations(range(size + size % 2), 2)
        if frozenset([players[high], *players[low : low + 1]]) not in ruled_out
    }
    for _ in range(TRIES):
        planned, left, sides = list[Boards](), set(unmet), deepcopy(so_far)
        while len(planned) < rounds:
            runs = [*(sides.run(player) * strict for player in players), 0]
            gains = [
                (*pair, chance.randrange(1, 100))
                for pair in sorted(left)
                if runs[pair[0]] * runs[pair[1]] <= 0
            ]
            if (boards := best_boards(size, gains)) is None:
                break
            planned.append(boards)
            left -= set(boards)
            for board, (high, low) in enumerate(boards):
                if low < size:
                    sides.add(sides.pair(len(planned), board, players[high], players[low]))
        else:
            return planned
        if not planned:  # No luck can mend the first round.
            break
    return None
