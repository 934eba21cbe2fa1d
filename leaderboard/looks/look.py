"""What a look is, and which tokens each kind has."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Literal

from leaderboard.looks.colours import Colour

Kind = Literal["arena", "skin"]
Value = Colour | str

BADGES = ("first_flip", "board_holder", "half_the_map", "pincer", "comeback", "hard_read")
SHAPES = ("circle", "diamond", "triangle", "star", "cross")
SIDES = ("blue", "coral", "amber", "slate")
SURFACES = ("page", "panel", "raised", "sunken")
TEXTS = ("text", "muted", "gold", "mint", *SIDES)


class BadLook(Exception):
    """The message names the file, and says what to change."""


class Takes(Enum):
    """What a token's value may be, in the words of an error."""

    COLOUR = "a solid colour, as #rrggbb, rgb(), hsl() or a name"
    TINT = "a colour, as #rrggbb, #rrggbbaa, rgb(), hsl() or a name"
    SHAPE = "one of " + ", ".join(f"var(--{shape})" for shape in SHAPES)
    RADIUS = "0% to 50%"
    RIM = "1px to 3px"


TOKENS: Mapping[Kind, Mapping[str, Takes]] = {
    "arena": {
        **dict.fromkeys((*SURFACES, "line", "outline", "raised-edge", *TEXTS), Takes.COLOUR),
        **dict.fromkeys(("primary", "primary-edge", "on-primary"), Takes.COLOUR),
        **dict.fromkeys(("board", "board-centre", "board-line", "guard"), Takes.COLOUR),
        **dict.fromkeys(("empty-face", "empty-edge", "open-face"), Takes.COLOUR),
        **dict.fromkeys(("hairline", "shadow", "blue-shadow", "amber-shadow"), Takes.TINT),
        **dict.fromkeys(("guard-glow", "blue-glow", "coral-glow"), Takes.TINT),
    },
    "skin": {
        **{f"{side}-{part}": Takes.COLOUR for side in SIDES for part in ("face", "edge", "mark")},
        "blue-shape": Takes.SHAPE,
        "coral-shape": Takes.SHAPE,
        "tile-radius": Takes.RADIUS,
        "rim": Takes.RIM,
        "gloss": Takes.TINT,
    },
}


@dataclass(frozen=True)
class Look:
    file: Path
    kind: Kind
    name: str
    badge: str | None
    """The badge that earns it. With none, it is open from the start."""
    tokens: Mapping[str, Value]

    @property
    def id(self) -> str:
        return self.file.stem.lower()

    def colour(self, token: str) -> Colour:
        value = self.tokens[token]
        assert isinstance(value, Colour)
        return value
