"""Ratings by Weng and Lin's Plackett-Luce model, for two players. Only who won counts.

A site and its audit must reach the same figures on any machine. So the model is written out here, and uses
only operations whose rounding a standard fixes. A change to it changes every stored ladder.
"""

from decimal import ROUND_HALF_EVEN, Context
from math import sqrt
from typing import NamedTuple

NEWCOMER_RATING = 1000
POINTS_PER_SKILL = 40

NEWCOMER_MU = 25.0
BETA = NEWCOMER_MU / 6
"""How far one performance strays from the player's skill."""
TAU = NEWCOMER_MU / 300
"""How far the skill itself may drift between two matches."""

_DECIMALS = Context(prec=20, rounding=ROUND_HALF_EVEN)
_POINTS = {"win": 1.0, "draw": 0.5, "loss": 0.0}


class Skill(NamedTuple):
    mu: float = NEWCOMER_MU
    sigma: float = NEWCOMER_MU / 3
    rating: int = NEWCOMER_RATING
    wins: int = 0
    draws: int = 0
    losses: int = 0
    unrated: int = 0

    @property
    def rated_matches(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def matches(self) -> int:
        return self.rated_matches + self.unrated


def after_unrated_match(skill: Skill) -> Skill:
    return skill._replace(unrated=skill.unrated + 1)


def after_match(first: Skill, second: Skill, result: str) -> tuple[Skill, Skill]:
    """`result` is the first player's: a win, a draw or a loss."""
    points = _POINTS[result]
    return _after(first, second, points), _after(second, first, 1 - points)


def _after(own: Skill, other: Skill, points: float) -> Skill:
    variance = _variance(own)
    spread = sqrt(variance + _variance(other) + 2 * BETA * BETA)
    expected = 1 / (1 + _exp((other.mu - own.mu) / spread))
    mu = own.mu + variance / spread * (points - expected)
    share = sqrt(variance) / spread
    sigma = sqrt(variance * (1 - share * share * share * expected * (1 - expected)))
    return Skill(
        mu=mu,
        sigma=sigma,
        # The skill less three times its uncertainty, so a top place takes many matches.
        rating=NEWCOMER_RATING + round(POINTS_PER_SKILL * (mu - 3 * sigma)),
        wins=own.wins + (points == 1),
        draws=own.draws + (0 < points < 1),
        losses=own.losses + (points == 0),
        unrated=own.unrated,
    )


def _variance(skill: Skill) -> float:
    return skill.sigma * skill.sigma + TAU * TAU


def _exp(power: float) -> float:
    """The last bit of `math.exp` depends on the machine's C library."""
    return float(_DECIMALS.exp(_DECIMALS.create_decimal_from_float(power)))
