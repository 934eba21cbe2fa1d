"""Pairs a Swiss round: the matching of least cost, where each rule outweighs all those after it."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations

import rustworkx

from leaderboard.competitions.tournaments.pairing import FirstMoves, Pairing, bye, halves_by_player

MAX_ROUNDS = 12
MAX_SURPLUS = 2
"""Of first moves over second ones, or the other way round."""

# Each is more than all of a round's boards together can cost by the rules below it.
REPEAT = 1 << 80
BEYOND_MAX_SURPLUS = 1 << 70
BYE_FOR_NO_SHOW = 1 << 66
BYE_SCORE = 1 << 60
SCORE_GAP = 1 << 40
SAME_SIDE_OWED = 1 << 28
MOST_COST = 1 << 90


def rounds_for(players: int, asked: int | None) -> int:
    """Unless asked otherwise, enough to leave one player unbeaten. Never more than all playing all."""
    return min(asked or (players - 1).bit_length(), players - 1 + players % 2)


def pair(
    round: int, seeds: Sequence[str], gone: Collection[str], earlier: Sequence[Pairing]
) -> list[Pairing]:
    """The round's boards, the leaders' first. None where too few are left, or all have had their bye."""
    field = _Field([player for player in seeds if player not in gone], earlier)
    size = len(field.ranked)
    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(range(size + size % 2))
    graph.add_edges_from([(high, low, MOST_COST - cost) for high, low, cost in field.costs()])
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    if size < 2 or 2 * len(matching) < size:
        return []
    boards = sorted((sorted(pair) for pair in matching), key=lambda pair: (pair[1] == size, pair))
    return [
        bye(round, board, field.ranked[high])
        if low == size
        else field.first_moves.pair(round, board, field.ranked[high], field.ranked[low])
        for board, (high, low) in enumerate(boards, 1)
    ]


def no_shows(earlier: Sequence[Pairing]) -> set[str]:
    """Those who lost their latest game by walkover."""
    latest = {
        player: game for game in sorted(earlier, key=lambda game: game.round) for player in game.players
    }
    return {player for player, game in latest.items() if game.walkover and game.winner != player}


class _Field:
    def __init__(self, players: Sequence[str], earlier: Sequence[Pairing]) -> None:
        halves = halves_by_player(earlier)
        self.ranked = sorted(players, key=lambda player: -halves[player])
        self.first_moves = FirstMoves(earlier)
        self._scores = [halves[player] for player in self.ranked]
        self._surpluses = [self.first_moves.surplus[player] for player in self.ranked]
        self._no_shows = no_shows(earlier)
        self._with_score = Counter(self._scores)
        self._meetings = Counter(pair for each in earlier for pair in (each.players, each.players[::-1]))

    def costs(self) -> Iterator[tuple[int, int, int]]:
        """For each two ranks that may meet. The rank after the last stands for the bye."""
        size = len(self.ranked)
        for high, low in combinations(range(size), 2):
            yield high, low, self._cost(high, low)
        for rank, player in enumerate(self.ranked):
            if size % 2 and not self._meetings[(player,)]:
                cost = BYE_FOR_NO_SHOW * (player in self._no_shows) + BYE_SCORE * self._scores[rank]
                yield rank, size, cost + (size - rank) * size

    def _cost(self, high: int, low: int) -> int:
        gap = self._scores[high] - self._scores[low]
        surpluses = self._surpluses[high], self._surpluses[low]
        # The top half of a score meets its bottom half. Across scores, neighbours meet.
        best_distance = 1 if gap else self._with_score[self._scores[high]] // 2
        return (
            REPEAT * self._meetings.get((self.ranked[high], self.ranked[low]), 0)
            + BEYOND_MAX_SURPLUS * (min(surpluses) >= MAX_SURPLUS or max(surpluses) <= -MAX_SURPLUS)
            + SCORE_GAP * gap * gap
            + SAME_SIDE_OWED * (surpluses[0] * surpluses[1] > 0)
            + (low - high - best_distance) ** 2
        )
