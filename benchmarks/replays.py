"""The CPU of a replay alone, counted in Ed25519 checks of the same run.

python -m benchmarks.replays [--short]
"""

import argparse
import random
import time
from collections.abc import Callable, Mapping, Sequence
from statistics import median
from typing import NamedTuple

import msgspec
from nacl.signing import SigningKey

from benchmarks.players import greedy
from rules import COMPILED, MAX_MOVES, Log, Move, Replay, Ruleset, Setup
from rules.beads import BEADS
from rules.beads.clock import CLOCK_MS
from rules.beads.lines import SLIDES
from rules.beads.match import Match
from rules.grid import holds
from rules.noku import NOKU
from rules.noku.bot import LEVELS

SIGNED_MESSAGE_BYTES = 140
MAX_MOVES_TAKEN_BACK = 30
GAMES_PER_CASE = 20
"""Enough different games that the processor cannot learn one game's branches by heart."""


class Figure(NamedTuple):
    what: str
    ratio: float
    target: float


class Work(NamedTuple):
    run: Callable[[], object]
    units: int


def beads_log(moves: int, seed: int, *, captures: bool = True) -> list[Move]:
    """A random match of just so many moves. Without captures it can go on for as long as a log may."""
    chance, match = random.Random(seed), Match(filmed=False)
    log: list[Move] = []
    while len(log) < moves:
        legal = match.moves_at(len(log) * (CLOCK_MS // moves))
        if choices := [move for move in legal if captures or holds(SLIDES[move[1]], move[2])]:
            log.append(chance.choice(choices))
            match.play(log[-1:])
        else:
            del log[-chance.randint(1, MAX_MOVES_TAKEN_BACK) :]
            match = Match(filmed=False)
            match.play(log)
    return log


def _replays(ruleset: Ruleset, games: Sequence[tuple[Setup, Log]]) -> Work:
    # Through JSON, so that the logs lie in memory as a request's do.
    games = [(setup, msgspec.json.decode(msgspec.json.encode(log))) for setup, log in games]
    assert all(isinstance(ruleset.replay(setup, log), Replay) for setup, log in games)
    return Work(lambda: [ruleset.replay(setup, log) for setup, log in games], len(games))


def _signature_checks() -> Work:
    keys = [SigningKey.generate() for _ in range(GAMES_PER_CASE)]
    signed = [(key.verify_key, key.sign(bytes(SIGNED_MESSAGE_BYTES))) for key in keys]
    return Work(lambda: [key.verify(message) for key, message in signed], len(signed))


def _cpu_ns(work: Work) -> float:
    started_ns = time.thread_time_ns()
    work.run()
    return (time.thread_time_ns() - started_ns) / work.units


def _ratio(work: Work, unit: Work, repeats: int) -> float:
    """The two are timed in turns, so that a busy machine slows both alike."""
    return median(_cpu_ns(work) / _cpu_ns(unit) for _ in range(repeats))


def measure(repeats: int = 200) -> list[Figure]:
    check = _signature_checks()
    figures = []
    for level in LEVELS:
        rounds = [(NOKU.make_setup({"level": level}, n), greedy(level, n)) for n in range(GAMES_PER_CASE)]
        ratio = _ratio(_replays(NOKU, rounds), check, repeats)
        figures.append(Figure(f"A Noku replay at full speed on `{level}`, in checks", ratio, 0.25))

    no_setup: Mapping[str, int] = {}
    matches = [(no_setup, beads_log(100, seed)) for seed in range(GAMES_PER_CASE)]
    ratio = _ratio(_replays(BEADS, matches), check, repeats)
    figures.append(Figure("A Beads replay of 100 moves, in checks", ratio, 0.5))

    longest = beads_log(MAX_MOVES, seed=0, captures=False)
    tenth = MAX_MOVES // 10
    # The whole log against ten replays of its first tenth: the same span of time for noise to fall in.
    whole, tenths = (
        _replays(BEADS, [(no_setup, longest)]),
        _replays(BEADS, [(no_setup, longest[:tenth])] * 10),
    )
    figures.append(
        Figure(f"{MAX_MOVES:,} Beads moves, in replays of {tenth}", _ratio(whole, tenths, repeats), 10)
    )
    return figures


def table(figures: Sequence[Figure]) -> str:
    header = f"| Rules {'compiled' if COMPILED else 'in plain Python'} | Measured | Target |\n|---|---|---|"
    return "\n".join(
        [header, *(f"| {what} | {ratio:.2f} | {target:g} or less |" for what, ratio, target in figures)]
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="The CPU of a replay alone.")
    parser.add_argument("--short", action="store_true", help="a few repeats, to see that it works")
    print(table(measure(repeats=3) if parser.parse_args().short else measure()))
