"""A tournament's table, from its pairings alone."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from typing import Literal

from msgspec import Struct

from leaderboard.competitions.tournaments import knockout
from leaderboard.competitions.tournaments.pairing import WIN, Format, Pairing, halves_by_player

RoundResult = Literal["win", "draw", "loss", "bye", "walkover_win", "walkover_loss", "hidden", "to_come"]


class Standing(Struct, frozen=True):
    place: int
    """Players whom nothing parts share one."""
    wallet: str
    points: float
    """In a knockout, the rounds that the player has come through."""
    buchholz: float = 0
    direct: float = 0
    """The points won against those who are level on the two figures before."""


def standings(
    format: Format, seeds: Sequence[str], pairings: Sequence[Pairing], left_out: Collection[str] = ()
) -> list[Standing]:
    """`left_out` are the removed and the hidden. Their opponents keep what they scored against them."""
    shown = [player for player in seeds if player not in left_out]
    counted = [each for each in pairings if each.result and not each.hidden]
    return _swiss(shown, counted) if format == "swiss" else _knockout(seeds, shown, counted)


def results_by_round(
    format: Format, seeds: Sequence[str], pairings: Sequence[Pairing]
) -> dict[str, list[RoundResult | None]]:
    """How each player fared in each round so far. None where they were not paired."""
    rounds = max((each.round for each in pairings), default=0)
    results: dict[str, list[RoundResult | None]] = {player: [None] * rounds for player in seeds}
    for each in sorted(pairings, key=lambda each: each.game):
        winner = each.winner if format == "swiss" else knockout.goes_through(each, seeds)
        for player in each.players:
            results[player][each.round - 1] = _result_for(player, each, winner)
    return results


def _result_for(player: str, pairing: Pairing, winner: str | None) -> RoundResult:
    if pairing.second is None:
        return "bye"
    if pairing.result is None or pairing.hidden:
        return "hidden" if pairing.hidden else "to_come"
    if pairing.walkover:
        return "walkover_win" if player == winner else "walkover_loss"
    return "draw" if winner is None else "win" if player == winner else "loss"


def _swiss(players: Sequence[str], counted: Sequence[Pairing]) -> list[Standing]:
    halves = halves_by_player(counted)
    met: defaultdict[str, list[tuple[str, int]]] = defaultdict(list)
    for each in counted:
        if each.second is not None:
            met[each.first].append((each.second, each.halves(each.first)))
            met[each.second].append((each.first, each.halves(each.second)))
    level = {player: (halves[player], sum(halves[other] for other, _ in met[player])) for player in players}
    figures = {
        player: (*level[player], sum(won for other, won in met[player] if level.get(other) == level[player]))
        for player in players
    }
    places: dict[tuple[int, int, int], int] = {}
    return [
        Standing(places.setdefault(figures[player], place), player, *(each / WIN for each in figures[player]))
        for place, player in enumerate(sorted(players, key=figures.__getitem__, reverse=True), 1)
    ]


def _knockout(seeds: Sequence[str], players: Sequence[str], counted: Sequence[Pairing]) -> list[Standing]:
    """A place is that of the round reached: 1, 2, 3, 5, 9 and so on. A run ends at a hidden match."""
    run: Counter[str] = Counter()
    for each in sorted(counted, key=lambda each: each.round):
        if (player := knockout.goes_through(each, seeds)) and run[player] == each.round - 1:
            run[player] = each.round
    rounds = knockout.rounds_for(len(seeds))
    return [
        Standing((1 << (rounds - run[player])) // 2 + 1, player, run[player])
        for player in sorted(players, key=lambda player: -run[player])
    ]
