"""Guesses at a legal move for any game. The rules say which guess is one, and later guesses learn from it."""

import math
from collections.abc import Iterable, Sequence
from itertools import product
from random import Random

from rules.contract import Move, Setup
from rules.manifest import Manifest

_SCALES = (2, 4, 10, 26, 64, 256, 1000)
_JUNK = (-1, -(2**31), 2**31, 2**32, 2**53 - 1, -(2**53) + 1)
_MOST_NUMBERS = 16
_FEW_MOVES = 5000
_MOVES_IN_A_CLOCK = 250


class RandomMoves:
    def __init__(self, random: Random, manifest: Manifest, known: Iterable[Move]) -> None:
        self._random = random
        self._manifest = manifest
        self._known: list[Move] = []
        self._lowest = self._highest = 0
        for move in known:
            self.learn(move)

    def setup(self, number: int) -> Setup:
        """Rounds take each option's words in turn."""
        words = {name: words[number % len(words)] for name, words in self._manifest.options.items()}
        if self._manifest.hidden:
            return {**words, "secret": self._random.randbytes(32).hex()}
        return {**words, "seed": self._random.getrandbits(32)}

    def tick_after(self, tick: int) -> int:
        """Up to a second later, and now and then the same tick."""
        longest = max(1, min(self._manifest.ticks_per_s, self._manifest.end_tick // _MOVES_IN_A_CLOCK))
        return tick + self._random.randint(0, longest)

    def choice(self, seats: Sequence[int]) -> int:
        return self._random.choice(seats)

    def guess(self, tick: int, *seat: int) -> list[int]:
        """A move that was legal before, one like it, or one of any shape. None resigns a match."""
        random, chance = self._random, self._random.random()
        if not self._known or chance < 0.25:
            return [tick, *seat, *(self._any_numbers() or [0] * len(seat))]
        numbers = list(random.choice(self._known))
        if chance < 0.75:
            for place in random.sample(
                range(len(numbers)), random.randint(min(1, len(numbers)), len(numbers))
            ):
                numbers[place] = random.randint(self._lowest - 1, self._highest + 1)
        return [tick, *seat, *numbers]

    def all_like_known(self, tick: int, seat: int) -> list[list[int]]:
        """Every move whose numbers are near those of the shortest that were legal, if those are few."""
        shortest = min(map(len, self._known), default=0)
        columns = zip(*(numbers[:shortest] for numbers in self._known), strict=True)
        spans = [range(min(column) - 1, max(column) + 2) for column in columns]
        if not spans or math.prod(map(len, spans)) > _FEW_MOVES:
            return []
        return [[tick, seat, *numbers] for numbers in product(*spans)]

    def learn(self, legal: Move) -> None:
        numbers = legal[self._manifest.players :]
        if not numbers and self._manifest.players == 2:
            return
        # Rules that ignore a number take any value for it, which says nothing about what they look for.
        if all(abs(number) < _JUNK[2] for number in numbers):
            self._known.append(numbers)
            self._lowest, self._highest = min([self._lowest, *numbers]), max([self._highest, *numbers])

    def _any_numbers(self) -> list[int]:
        random, most = self._random, min(self._manifest.move_numbers - self._manifest.players, _MOST_NUMBERS)
        count = min(most, random.choice((1, 1, 2, random.randint(0, most))))
        scale = random.choice(_SCALES)
        return [
            random.choice(_JUNK) if random.random() < 0.1 else random.randrange(scale) for _ in range(count)
        ]
