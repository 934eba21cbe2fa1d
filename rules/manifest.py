"""A game folder's `game.json`."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from difflib import get_close_matches
from typing import Any, Final, Literal, NamedTuple

from msgspec import Struct, structs

from rules.contract import MAX_MOVES, BadSetup
from rules.declaration import FIELD_NAME, GAME_NAME, PROTOCOL_FIELDS
from rules.text import forbidden_character

MAX_CLOCK_MS: Final = 7 * 24 * 3_600_000
MAX_LOG_MOVES: Final = 200_000
MAX_MOVE_NUMBERS: Final = 1000
MAX_WORK: Final = 100
MAX_MANIFEST_BYTES: Final = 65_536

_OPTION_WORD = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,31}")
_TAKEN_NAMES = PROTOCOL_FIELDS | {"seed"}
_MAX_OPTIONS = 16


class BadManifest(ValueError):
    """The message is a sentence that names the field. `line` is where it stands, if it stands anywhere."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.line = line


class Manifest(Struct, frozen=True):
    """What a game is. `read_manifest` checks the values, and the constructor does not."""

    name: str
    title: str = ""
    """The name, unless one is given."""
    best: Literal["high", "low"] = "high"
    unit: str = "points"
    ticks_per_s: int = 1000
    clock_ms: int = 3_600_000
    real_time: bool = False
    max_moves: int = MAX_MOVES
    move_numbers: int = 8
    work: float = 1
    options: Mapping[str, tuple[str, ...]] = {}
    """Each option's allowed words, the default first."""
    hidden: bool = False

    def __post_init__(self) -> None:
        structs.force_setattr(self, "title", self.title or self.name)

    @property
    def end_tick(self) -> int:
        """The first tick that is outside the clock."""
        return self.clock_ms * self.ticks_per_s // 1000

    @property
    def needs_seal(self) -> bool:
        """Whether slow motion is an edge that only a seal takes away. Hidden moves are timed singly."""
        return self.real_time and not self.hidden

    def ms_of(self, ticks: int) -> int:
        return ticks * 1000 // self.ticks_per_s


class _Rule(NamedTuple):
    holds: Callable[[Any], object]
    wanted: str


def _whole(most: int) -> _Rule:
    return _Rule(lambda value: type(value) is int and 1 <= value <= most, f"a whole number from 1 to {most}")


def _text(most: int) -> _Rule:
    def holds(value: object) -> bool:
        return isinstance(value, str) and 0 < len(value.strip()) <= most and not forbidden_character(value)

    return _Rule(holds, f"one line of 1 to {most} characters")


_FLAG = _Rule(lambda value: type(value) is bool, "true or false")
_RULES = {
    "name": _Rule(
        lambda value: isinstance(value, str) and GAME_NAME.fullmatch(value),
        "up to 32 lower-case letters, digits, - and _, then a slash and a version, like snake/1",
    ),
    "title": _text(80),
    "best": _Rule(lambda value: value in ("high", "low"), '"high" or "low"'),
    "unit": _text(24),
    "ticks_per_s": _whole(1000),
    "clock_ms": _whole(MAX_CLOCK_MS),
    "real_time": _FLAG,
    "max_moves": _whole(MAX_LOG_MOVES),
    "move_numbers": _whole(MAX_MOVE_NUMBERS),
    "work": _Rule(
        lambda value: type(value) in (int, float) and 0.001 <= value <= MAX_WORK,
        f"a number from 0.001 to {MAX_WORK}",
    ),
    "options": _Rule(
        lambda value: isinstance(value, dict) and len(value) <= _MAX_OPTIONS,
        f'an object of up to {_MAX_OPTIONS} options, like {{"size": ["small", "large"]}}',
    ),
    "hidden": _FLAG,
}


def read_manifest(data: bytes) -> Manifest:
    """Read `game.json`, or raise `BadManifest`."""
    text = manifest_text(data)
    fields = _parse(text)
    for key, value in fields.items():
        if fault := _field_fault(key, value):
            raise BadManifest(fault, _line_of(key, text))
    if "name" not in fields:
        raise BadManifest('It needs a `name`, like "snake/1".')
    options = fields.get("options", {})
    for name, words in options.items():
        if fault := _option_fault(name, words):
            raise BadManifest(fault, _line_of(name, text, after='"options"'))
    fields |= {key: fields[key].strip() for key in ("title", "unit") if key in fields}
    fields["options"] = {name: tuple(words) for name, words in options.items()}
    manifest = Manifest(**fields)
    if manifest.end_tick < 1:
        raise BadManifest("`clock_ms` is shorter than one tick.", _line_of("clock_ms", text))
    return manifest


def chosen_word(name: str, words: Sequence[str], asked: object) -> str:
    """An option's word from one as typed, or its default. Raises `BadSetup`."""
    if asked is None:
        return words[0]
    for word in words:
        if isinstance(asked, str) and word.lower() == asked.strip().lower():
            return word
    raise BadSetup(f"The `{name}` must be one of {', '.join(words)}.")


def manifest_text(data: bytes) -> str:
    """As Python reads JSON, so also in the UTF-16 that PowerShell writes. Pages are given UTF-8."""
    if len(data) > MAX_MANIFEST_BYTES:
        raise BadManifest(f"It is longer than {MAX_MANIFEST_BYTES} bytes.")
    try:
        return re.sub(r"\r\n?", "\n", data.decode(json.detect_encoding(data)))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise BadManifest("It is not UTF-8 text. Save it as UTF-8.", line) from None


def _parse(text: str) -> dict[str, Any]:
    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if key in found:
                raise BadManifest(f"{_quote(key)} is given twice.", _line_of(key, text))
            found[key] = value
        return found

    try:
        fields = json.loads(text, object_pairs_hook=without_repeats, parse_int=_number, parse_float=_number)
    except json.JSONDecodeError as error:
        cause = f"It is not JSON, which has no comments or trailing commas: {error.msg.removesuffix(' at')}."
        raise BadManifest(cause, error.lineno) from None
    except RecursionError:
        raise BadManifest("It is nested too deeply.") from None
    if not isinstance(fields, dict):
        raise BadManifest('It must be an object, like {"name": "snake/1"}.', 1)
    return fields


def _number(text: str) -> float:
    """As a page reads it, to which 60, 60.0 and 6e1 are one number."""
    value = float(text)
    return int(value) if value.is_integer() else value


def _field_fault(key: str, value: object) -> str | None:
    if key not in _RULES:
        close = get_close_matches(key.lower(), _RULES, n=1)
        hint = f"Did you mean `{close[0]}`?" if close else f"The fields are {', '.join(_RULES)}."
        return f"There is no field {_quote(key)}. {hint}"
    rule = _RULES[key]
    return None if rule.holds(value) else f"`{key}` must be {rule.wanted}, and is {_quote(value)}."


def _option_fault(name: str, words: object) -> str | None:
    if not FIELD_NAME.fullmatch(name):
        return f"The option {_quote(name)} must have a lower-case name, like board_size."
    if name in _TAKEN_NAMES:
        return f"The option `{name}` has a name that requests or verdicts already use."
    if not isinstance(words, list) or not words:
        return f'The option `{name}` must list its words, the default first, like ["small", "large"].'
    for word in words:
        if not isinstance(word, str) or not _OPTION_WORD.fullmatch(word):
            wanted = "a string of up to 32 letters and digits, with - _ or . among them"
            return f"Each word of the option `{name}` must be {wanted}, and one is {_quote(word)}."
    if len({word.lower() for word in words}) < len(words):
        return f"The option `{name}` lists a word twice."
    return None


def _quote(value: object) -> str:
    if isinstance(value, (list, dict)):
        return "a list" if isinstance(value, list) else "an object"
    text = json.dumps(value)
    return text if len(text) <= 50 else f"{text[:50]}..."


def _line_of(key: str, text: str, after: str = "") -> int | None:
    found = re.compile(rf"{re.escape(json.dumps(key))}\s*:").search(text, max(text.find(after), 0))
    return text.count("\n", 0, found.start()) + 1 if found else None
