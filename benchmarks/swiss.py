"""Pairs whole Swiss tournaments with random results, and counts those that break a rule.

python -m benchmarks.swiss [--tournaments 200]

Each is paired with its later rounds in mind, as the site does, and again one round at a time.
"""

import argparse
import time
from collections import Counter, defaultdict
from random import Random

from msgspec.structs import replace

from benchmarks.rig.report import table
from leaderboard.competitions.tournaments import swiss
from leaderboard.competitions.tournaments.pairing import Pairing, Result

# Players, rounds, and the share of games that are walkovers.
FIELDS = ((6, 4, 0), (6, 5, 0), (8, 7, 0), (12, 11, 0), (16, 4, 0), (16, 7, 0), (7, 4, 0.15), (15, 4, 0.15))
RESULTS: tuple[Result, ...] = ("first", "second", "first", "second", "draw")
COLUMNS = (
    "Players",
    "Rounds",
    "Walkovers",
    "With a rematch",
    "With one side three times running",
    "With a bye for a walkover's winner",
    "CPU a round",
)


def play(players: int, rounds: int, chance: Random, walkovers: float, looks_ahead: bool) -> list[Pairing]:
    seeds, games = [f"p{seed}" for seed in range(players)], list[Pairing]()
    for round in range(1, rounds + 1):
        for each in swiss.pair(round, seeds, (), games, rounds if looks_ahead else round):
            walkover = chance.random() < walkovers
            result = chance.choice(RESULTS[:2] if walkover else RESULTS)
            games.append(each if each.result else replace(each, result=result, walkover=walkover))
    return games


def faults_of(games: list[Pairing]) -> tuple[bool, bool, bool]:
    """With none of the pairing's own code."""
    sides: defaultdict[str, str] = defaultdict(str)
    gifted, undeserved_bye = set(), False
    for each in games:
        if each.second is None:
            undeserved_bye |= each.first in gifted
        elif each.walkover:
            gifted.add(each.winner)
        else:
            sides[each.first] += "1"
            sides[each.second] += "2"
    rematch = max(Counter(frozenset(each.players) for each in games).values()) > 1
    return rematch, any("111" in each or "222" in each for each in sides.values()), undeserved_bye


def count_faults(
    players: int, rounds: int, tournaments: int, walkovers: float = 0, *, looks_ahead: bool = True
) -> tuple[int, ...]:
    played = (play(players, rounds, Random(seed), walkovers, looks_ahead) for seed in range(tournaments))
    return tuple(map(sum, zip(*map(faults_of, played), strict=True)))


def row(players: int, rounds: int, walkovers: float, tournaments: int) -> list[str]:
    began_s = time.process_time()
    counts = count_faults(players, rounds, tournaments, walkovers)
    round_ms = 1000 * (time.process_time() - began_s) / tournaments / rounds
    blind = count_faults(players, rounds, tournaments, walkovers, looks_ahead=False)
    figures = (f"{count} ({without})" for count, without in zip(counts, blind, strict=True))
    return [f"{players}", f"{rounds}", f"{walkovers:.0%}", *figures, f"{round_ms:.1f} ms"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--tournaments", type=int, default=200)
    tournaments = parser.parse_args().tournaments
    print(table(COLUMNS, [row(*field, tournaments) for field in FIELDS]))
