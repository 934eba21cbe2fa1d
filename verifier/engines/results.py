"""Holds what a plug-in returns to the contract. Every reader of the feed must be able to read an accept."""

from collections.abc import Mapping
from typing import TypeVar

import msgspec

from rules.contract import IllegalMove, Replay, Setup
from rules.declaration import PROTOCOL_FIELDS

MAX_SETUP_BYTES = 64 * 1024
MAX_RESULT_BYTES = 512 * 1024
MAX_FRAMES_BYTES = 32 * 1024 * 1024

Shape = TypeVar("Shape")


class BadResult(Exception):
    """The message says which part of the contract a result breaks."""


def checked_setup(setup: object) -> Setup:
    fields = dict(setup) if isinstance(setup, Mapping) else setup
    plain = _as_read_back("make_setup", fields, dict[str, int | str | None], MAX_SETUP_BYTES)
    for name, value in plain.items():
        if name in PROTOCOL_FIELDS:
            raise BadResult(f"make_setup() gave a field `{name}`, a name that answers already use")
        if isinstance(value, int) and not -(2**63) <= value < 2**64:
            raise BadResult(f"make_setup() gave a `{name}` of over 64 bits")
    return plain


def checked_replay(played: object) -> Replay | IllegalMove:
    if not isinstance(played, Replay | IllegalMove):
        raise BadResult(f"replay() gave a {type(played).__name__}")
    most_bytes = MAX_FRAMES_BYTES if played.frames else MAX_RESULT_BYTES
    if isinstance(played, IllegalMove):
        return _as_read_back("replay", played, IllegalMove, most_bytes)
    plain = _as_read_back("replay", played, Replay, most_bytes)
    if plain.stats is not None:
        raise BadResult("replay() gave `stats`, which only a game folder has")
    _as_read_back("replay", Replay(plain.outcome, plain.signals), Replay, MAX_RESULT_BYTES)
    if plain.outcome.duration_ms < 0:
        raise BadResult("replay() gave a `duration_ms` below 0")
    return plain


def _as_read_back(method: str, result: object, shape: type[Shape], most_bytes: int) -> Shape:
    """Write a result as an answer would hold it, and read it as a client would."""
    try:
        written = msgspec.json.encode(result)
        if len(written) > most_bytes:
            raise BadResult(f"{method}() gave more than {most_bytes // 1024:,} KiB")
        return msgspec.json.decode(written, type=shape)
    except (TypeError, ValueError, RecursionError, msgspec.MsgspecError) as error:
        raise BadResult(f"{method}() broke the contract: {error}") from error
