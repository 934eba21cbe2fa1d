"""What each field of a `game.json` may hold."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from difflib import get_close_matches
from typing import Any, Final, NamedTuple

from rules.declaration import FIELD_NAME, GAME_NAME, PROTOCOL_FIELDS
from rules.text import forbidden_character

MAX_CLOCK_MS: Final = 7 * 24 * 3_600_000
MAX_LOG_MOVES: Final = 200_000
MAX_MOVE_NUMBERS: Final = 1000
MAX_WORK: Final = 100
MAX_STATS: Final = 8
NEWEST_RECORDER: Final = 1

_OPTION_WORD = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,31}")
_WEB_ADDRESS = re.compile(r"https?://[^\s/?#@\\]{1,260}([/?#]\S{0,2000})?")
_TAKEN_NAMES = PROTOCOL_FIELDS | {"seed"}
_MAX_OPTIONS = 16

Fault = tuple[tuple[str, ...], str]
"""The keys that lead to a field, and a sentence on what is wrong with it."""


class _Rule(NamedTuple):
    holds: Callable[[Any], object]
    wanted: str


def _whole(most: int, least: int = 1) -> _Rule:
    wanted = f"a whole number from {least} to {most}"
    return _Rule(lambda value: type(value) is int and least <= value <= most, wanted)


def _one_of(*words: str) -> _Rule:
    return _Rule(lambda value: value in words, " or ".join(map(json.dumps, words)))


def _or_null(rule: _Rule) -> _Rule:
    return _Rule(lambda value: value is None or rule.holds(value), rule.wanted)


def _is_web_address(value: object) -> bool:
    return isinstance(value, str) and bool(_WEB_ADDRESS.fullmatch(value)) and not forbidden_character(value)


def _text(most: int) -> _Rule:
    def holds(value: object) -> bool:
        return isinstance(value, str) and 0 < len(value.strip()) <= most and not forbidden_character(value)

    return _Rule(holds, f"one line of 1 to {most} characters")


_FLAG = _Rule(lambda value: type(value) is bool, "true or false")
_SIDE = _whole(4096, least=64)
_DECIMALS = _whole(6, least=0)
_RULES = {
    "name": _Rule(
        lambda value: isinstance(value, str) and GAME_NAME.fullmatch(value),
        "up to 32 lower-case letters, digits, - and _, then a slash and a version, like snake/1",
    ),
    "title": _text(80),
    "best": _one_of("high", "low"),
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
    "players": _whole(2),
    "turn_ms": _whole(MAX_CLOCK_MS, least=1000),
    "replay": _one_of("rules", "page"),
    "recorder": _whole(NEWEST_RECORDER),
    "screen": _Rule(
        lambda value: isinstance(value, list) and len(value) == 2 and all(map(_SIDE.holds, value)),
        f"a width and a height, like [800, 600], each {_SIDE.wanted}",
    ),
    "trust": _Rule(
        lambda value: isinstance(value, list) and all(each in ("layout", "pixels") for each in value),
        'a list of "layout", "pixels" or both',
    ),
    "stats": _Rule(
        lambda value: isinstance(value, dict) and len(value) <= MAX_STATS,
        f'an object of up to {MAX_STATS} figures, like {{"guesses": {{"best": "low"}}}}',
    ),
    "decimals": _DECIMALS,
    "overall": _or_null(_Rule(lambda value: isinstance(value, str), "the name of an option")),
    "daily": _Rule(lambda value: value is False or isinstance(value, dict), 'false, or like {"tries": 1}'),
    "description": _or_null(_text(160)),
    "url": _or_null(_Rule(_is_web_address, "an address that begins with https:// or http://")),
    "isolated": _FLAG,
    "archived": _FLAG,
}
_STAT_RULES = {"title": _text(40), "unit": _text(24), "decimals": _DECIMALS, "best": _RULES["best"]}
_DAILY_RULES = {"tries": _whole(100), "shared": _FLAG}


def field_faults(fields: Mapping[str, Any]) -> Iterator[Fault]:
    """Take the first only: later checks count on the earlier ones."""
    yield from _faults(fields, _RULES)
    for name, words in fields.get("options", {}).items():
        if fault := _option_fault(name, words):
            yield ("options", name), fault
    for name, stat in fields.get("stats", {}).items():
        if not FIELD_NAME.fullmatch(name):
            yield ("stats", name), f"The stat {quote(name)} must have a lower-case name, like time_ms."
        if not isinstance(stat, dict):
            yield ("stats", name), f'The stat `{name}` must be an object, like {{"best": "low"}} or {{}}.'
        yield from _faults(stat, _STAT_RULES, "stats", name)
    yield from _faults(fields.get("daily") or {}, _DAILY_RULES, "daily")


def _faults(fields: Mapping[str, object], rules: Mapping[str, _Rule], *within: str) -> Iterator[Fault]:
    for key, value in fields.items():
        path = (*within, key)
        if key not in rules:
            close = get_close_matches(key.lower(), rules, n=1)
            hint = f"Did you mean `{close[0]}`?" if close else f"The fields are {', '.join(rules)}."
            yield path, f"There is no field {quote('.'.join(path))}. {hint}"
        elif not rules[key].holds(value):
            yield path, f"`{'.'.join(path)}` must be {rules[key].wanted}, and is {quote(value)}."


def _option_fault(name: str, words: object) -> str | None:
    if not FIELD_NAME.fullmatch(name):
        return f"The option {quote(name)} must have a lower-case name, like board_size."
    if name in _TAKEN_NAMES:
        return f"The option `{name}` has a name that requests or verdicts already use."
    if not isinstance(words, list) or not words:
        return f'The option `{name}` must list its words, the default first, like ["small", "large"].'
    for word in words:
        if not isinstance(word, str) or not _OPTION_WORD.fullmatch(word):
            wanted = "a string of up to 32 letters and digits, with - _ or . among them"
            return f"Each word of the option `{name}` must be {wanted}, and one is {quote(word)}."
    if len({word.lower() for word in words}) < len(words):
        return f"The option `{name}` lists a word twice."
    return None


def quote(value: object) -> str:
    if isinstance(value, (list, dict)):
        return "a list" if isinstance(value, list) else "an object"
    text = json.dumps(value)
    return text if len(text) <= 50 else f"{text[:50]}..."
