"""A game folder's `game.json`."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Final, Literal

from msgspec import Struct, structs

from rules.contract import MAX_MOVES, BadSetup
from rules.manifest_fields import MAX_LOG_MOVES, field_faults, quote

MAX_MANIFEST_BYTES: Final = 65_536

_PAGE_DEFAULTS = {"ticks_per_s": 60, "real_time": True, "max_moves": MAX_LOG_MOVES}


class BadManifest(ValueError):
    """The message is a sentence that names the field. `line` is where it stands, if it stands anywhere."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.line = line


class Stat(Struct, frozen=True, omit_defaults=True):
    """A figure that the replay gives beside the score."""

    title: str | None = None
    unit: str | None = None
    decimals: int = 0
    best: Literal["high", "low"] | None = None
    """With one, it breaks ties."""


class Daily(Struct, frozen=True):
    tries: int = 3
    shared: bool = False
    """Whether a hidden game's players all get one secret."""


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

    players: int = 1
    turn_ms: int = 60_000

    replay: Literal["rules", "page"] = "rules"
    recorder: int = 1
    screen: tuple[int, int] = (800, 600)
    trust: tuple[Literal["layout", "pixels"], ...] = ()

    stats: Mapping[str, Stat] = {}
    decimals: int = 0
    overall: str | None = None
    daily: Daily | Literal[False] = Daily()

    description: str | None = None
    url: str | None = None
    isolated: bool = False
    """Whether its page is served with cross-origin isolation."""
    archived: bool = False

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

    @property
    def tie_breaks(self) -> tuple[tuple[str, Literal["high", "low"]], ...]:
        return tuple((name, stat.best) for name, stat in self.stats.items() if stat.best)

    def ms_of(self, ticks: int) -> int:
        return ticks * 1000 // self.ticks_per_s


def read_manifest(data: bytes) -> Manifest:
    """Read `game.json`, or raise `BadManifest`."""
    text = manifest_text(data)
    fields = _parse(text)
    for path, fault in field_faults(fields):
        raise BadManifest(fault, _line_of(text, *path))
    if "name" not in fields:
        raise BadManifest('It needs a `name`, like "snake/1".')
    manifest = _manifest_of(fields)
    for key, fault in _conflicts(manifest):
        raise BadManifest(fault, _line_of(text, key))
    return manifest


def _manifest_of(fields: dict[str, Any]) -> Manifest:
    fields = (_PAGE_DEFAULTS if fields.get("replay") == "page" else {}) | _stripped(fields)
    fields["options"] = {name: tuple(words) for name, words in fields.get("options", {}).items()}
    fields["stats"] = {name: Stat(**_stripped(stat)) for name, stat in fields.get("stats", {}).items()}
    fields["trust"] = tuple(sorted(set(fields.get("trust", ()))))
    if "screen" in fields:
        fields["screen"] = tuple(fields["screen"])
    if isinstance(fields.get("daily"), dict):
        fields["daily"] = Daily(**fields["daily"])
    return Manifest(**fields)


def _stripped(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value.strip() if isinstance(value, str) else value for key, value in fields.items()}


def _conflicts(manifest: Manifest) -> Iterator[tuple[str, str]]:
    """Each field that does not go with the others, and why."""
    plain, page = Manifest(manifest.name), Manifest(manifest.name, **_PAGE_DEFAULTS)  # type: ignore[arg-type]

    def unlike(other: Manifest, *keys: str) -> list[str]:
        return [key for key in keys if getattr(manifest, key) != getattr(other, key)]

    if manifest.end_tick < 1:
        yield "clock_ms", "`clock_ms` is shorter than one tick."
    if manifest.replay == "page":
        for key in unlike(page, "ticks_per_s", "hidden", "players", "isolated"):
            yield key, f'`{key}` cannot be set with `"replay": "page"`.'
    else:
        for key in unlike(plain, "recorder", "screen", "trust"):
            yield key, f'`{key}` needs `"replay": "page"`.'
    if manifest.players == 1:
        for key in unlike(plain, "turn_ms"):
            yield key, f'`{key}` needs `"players": 2`.'
    else:
        for key in unlike(plain, "stats", "overall"):
            yield key, f"`{key}` is for boards, and a game for two has a ladder instead."
    if manifest.overall is not None and manifest.overall not in manifest.options:
        yield "overall", f"`overall` must name one of the `options`, and is {quote(manifest.overall)}."
    if manifest.stats and "stats" in manifest.options:
        yield "stats", "A game with `stats` cannot have an option of that name."
    if manifest.daily and manifest.daily.shared and not manifest.hidden:
        yield "daily", 'A `shared` daily needs `"hidden": true`. An open game shares its seed anyway.'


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
                raise BadManifest(f"{quote(key)} is given twice.", _line_of(text, key))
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


def _line_of(text: str, *path: str) -> int | None:
    """Where the last key of the path stands."""
    at = 0
    for key in path:
        if not (found := re.compile(rf"{re.escape(json.dumps(key))}\s*:").search(text, at)):
            return None
        at = found.end()
    return text.count("\n", 0, at) + 1
