"""A place in the feed, and its spelling as an opaque cursor."""

import base64
from collections.abc import Sequence
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from verifier.ledger.contract import BadCursor, CursorGone

_PREFIX = "c1"
_LONGEST_CURSOR = 1024

# Lua counts in doubles.
_Count = Annotated[int, Meta(ge=0, lt=2**53)]


class Position(Struct, frozen=True, array_like=True, forbid_unknown_fields=True, gc=False):
    """The place just after one record."""

    era: Annotated[str, Meta(pattern=r"\A[0-9a-f]{12}\Z")]
    """Names a stretch of history in which no write was lost. Numbers may repeat after a loss; eras do not."""
    number: _Count
    """Records are numbered without gaps, so a missing one shows."""
    at_ms: _Count
    """Tells the record from another that had its number. Redis gives its time, and SQLite a checksum."""


_DECODER = msgspec.msgpack.Decoder(list[Position])


def write_cursor(positions: Sequence[Position]) -> str:
    return _PREFIX + base64.urlsafe_b64encode(msgspec.msgpack.encode(positions)).decode().rstrip("=")


def read_cursor(cursor: str, parts: int) -> list[Position]:
    """Give a position for each of a ledger's parts."""
    try:
        positions = _DECODER.decode(base64.urlsafe_b64decode(cursor[len(_PREFIX) : _LONGEST_CURSOR] + "=="))
    except (ValueError, msgspec.DecodeError):
        positions = []
    if not positions or write_cursor(positions) != cursor:
        raise BadCursor("This is not a cursor that the feed gave.")
    if len(positions) != parts:
        raise CursorGone
    return positions
