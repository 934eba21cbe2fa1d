"""Pairs a Swiss round: the matching of least cost, where each rule outweighs all those after it."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations

from leaderboard.competitions.tournaments.lookahead import Boards, best_boards, plan
from leaderboard.competitions.tournaments.pairing import (
    FirstMoves,
    Pairing,
    bye,
    halves_by_player,
    walkover_winners,
)

MAX_ROUNDS = 12
MAX_SURPLUS = 2
"""Of first moves over second ones, or the other way round."""
LOOK_AHEAD_PLAYERS = 2
"""For each round. In a larger field, those who have not met can always be paired off."""

# Each is more than all of a round's boards together can cost by the rules below it.
REPEAT = 1 << 90
BYE_AFTER_WALKOVER = 1 << 88
THREE_RUNNING = 1 << 80
BEYOND_MAX_SURPLUS = 1 << 70
BYE_FOR_NO_SHOW = 1 << 66
BYE_SCORE = 1 << 60
SCORE_GAP = 1 << 40
SAME_SIDE_OWED = 1 << 28
MOST_COST = 1 << 100


def rounds_for(players: int, asked: int | None) -> int:
    """Unless asked otherwise, enough to leave one player unbeaten. Never more than all playing all."""
    return min(asked or (players - 1).bit_length(), players - 1 + players % 2)


def pair(
    round: int, seeds: Sequence[str], gone: Collection[str], earlier: Sequence[Pairing], rounds: int
) -> list[Pairing]:
    """The round's boards, the leaders' first. None where too few are left, or all have had their bye."""
    field = _Field(round, [player for player in seeds if player not in gone], earlier)
    size = len(field.ranked)
    if size < 2 or (best := field.best_boards()) is None:
        return []
    if round < rounds and size <= LOOK_AHEAD_PLAYERS * rounds:
        best = _sparing_later_rounds(field, best, earlier, rounds - round)
    return field.pairings(best)


def _sparing_later_rounds(field: "_Field", best: Boards, earlier: Sequence[Pairing], later: int) -> Boards:
    """The cheapest round that is found to leave good ones to follow. Failing any, the cheapest."""

    def spares(boards: Boards, strict: bool) -> bool:
        is_good = field.cost_of(boards) < (THREE_RUNNING if strict else REPEAT)
        return is_good and bool(plan(field.ranked, [*earlier, *field.pairings(boards)], later, strict=strict))

    for strict in (True, False):
        if spares(best, strict):
            return best
        if planned := plan(field.ranked, earlier, later + 1, strict=strict):
            next_best = filter(None, (field.best_boards(without=board) for board in best))
            for boards in sorted([*next_best, *planned], key=field.cost_of):
                if boards is planned[0] or spares(boards, strict):
                    return boards
    return best


def no_shows(earlier: Sequence[Pairing]) -> set[str]:
    """Those who lost their latest game by walkover."""
    latest = {
        player: game for game in sorted(earlier, key=lambda game: game.round) for player in game.players
    }
    return {player for player, game in latest.items() if game.walkover and game.winner != player}


class _Field:
    def __init__(self, round: int, players: Sequence[str], earlier: Sequence[Pairing]) -> None:
        halves = halves_by_player(earlier)
        self.ranked = sorted(players, key=lambda player: -halves[player])
        self._round, self._first_moves = round, FirstMoves(earlier)
        self._scores = [halves[player] for player in self.ranked]
        self._surpluses = [self._first_moves.surplus[player] for player in self.ranked]
        self._runs = [self._first_moves.run(player) for player in self.ranked]
        self._walkover_winners = walkover_winners(earlier)
        self._no_shows = no_shows(earlier)
        self._with_score = Counter(self._scores)
        self._meetings = Counter(pair for each in earlier for pair in (each.players, each.players[::-1]))
        self._costs = {(high, low): cost for high, low, cost in self._each_cost()}

    def best_boards(self, without: tuple[int, int] | None = None) -> Boards | None:
        gains = [(*board, MOST_COST - cost) for board, cost in self._costs.items() if board != without]
        return best_boards(len(self.ranked), gains)

    def cost_of(self, boards: Boards) -> int:
        return sum(self._costs[board] for board in boards)

    def pairings(self, boards: Boards) -> list[Pairing]:
        size = len(self.ranked)
        return [
            bye(self._round, board, self.ranked[high])
            if low == size
            else self._first_moves.pair(self._round, board, self.ranked[high], self.ranked[low])
            for board, (high, low) in enumerate(sorted(boards, key=lambda pair: (pair[1] == size, pair)), 1)
        ]

    def _each_cost(self) -> Iterator[tuple[int, int, int]]:
        """For each two ranks that may meet. The rank after the last stands for the bye."""
        size = len(self.ranked)
        for high, low in combinations(range(size), 2):
            yield high, low, self._cost(high, low)
        for rank, player in enumerate(self.ranked):
            if size % 2 and not self._meetings[(player,)]:
                cost = BYE_FOR_NO_SHOW * (player in self._no_shows) + BYE_SCORE * self._scores[rank]
                cost += BYE_AFTER_WALKOVER * (player in self._walkover_winners)
                yield rank, size, cost + (size - rank) * size

    def _cost(self, high: int, low: int) -> int:
        gap = self._scores[high] - self._scores[low]
        surpluses = self._surpluses[high], self._surpluses[low]
        # The top half of a score meets its bottom half. Across scores, neighbours meet.
        best_distance = 1 if gap else self._with_score[self._scores[high]] // 2
        return (
            REPEAT * self._meetings.get((self.ranked[high], self.ranked[low]), 0)
            + THREE_RUNNING * (self._runs[high] * self._runs[low] > 0)
            + BEYOND_MAX_SURPLUS * (min(surpluses) >= MAX_SURPLUS or max(surpluses) <= -MAX_SURPLUS)
            + SCORE_GAP * gap * gap
            + SAME_SIDE_OWED * (surpluses[0] * surpluses[1] > 0)
            + (low - high - best_distance) ** 2
        )
