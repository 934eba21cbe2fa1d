"""From bytes to a request: lenient about how it is written, strict about what it means."""

import functools
import json
from decimal import Decimal, DecimalException
from typing import Any, TypeVar

import msgspec

from verifier.protocol.problems import Problem, excerpt
from verifier.protocol.schema import ReplayRequest, Request, TicketRequest, gather
from verifier.protocol.text import decode_text

Shape = TypeVar("Shape", bound=Request)
ShapeWithSetup = TypeVar("ShapeWithSetup", TicketRequest, ReplayRequest)

_MAX_EXPONENT = 40  # keeps 1e999999 from being written out
_MAX_ERROR_LENGTH = 200
_KINDS: dict[type, str] = {list: "an array", str: "a string"}
# The last two are the 64 zeros that a signature's own type starts as in Go or Rust.
_NO_SIGNATURE: tuple[object, ...] = ("", [], {}, {"type": "Buffer", "data": []}, "1" * 64, [0] * 64)


def parse(body: bytes, shape: type[Shape]) -> Shape:
    try:
        request = msgspec.json.decode(body, type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        pass
    else:
        # msgspec lets the last of two equal keys win. With one colon for each field, no key came twice.
        given = [value for value in msgspec.structs.astuple(request) if value is not None]
        if body.count(b":") <= len(given) and not any(map(_NO_SIGNATURE.__contains__, given)):
            return request
    fields = parse_object(body)
    try:
        return msgspec.convert(_as_meant(fields, shape), shape)
    except msgspec.ValidationError as error:
        raise _wrong_shape(error) from error


def with_setup(fields: dict[str, Any], shape: type[ShapeWithSetup]) -> ShapeWithSetup:
    """Read a request whose other fields are a game's setup, for that game to check."""
    try:
        return gather(_as_meant(fields, shape), shape)
    except msgspec.ValidationError as error:
        raise _wrong_shape(error) from error


def parse_object(body: bytes, noun: str = "request") -> dict[str, Any]:
    try:
        value = json.loads(decode_text(body), parse_float=_whole_if_whole, object_pairs_hook=_once_each)
        msgspec.json.encode(value)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}" if error.lineno > 1 else f"column {error.colno}"
        found = f"It goes on with {excerpt(rest)}" if (rest := error.doc[error.pos :]) else "It ends there"
        raise Problem(f"The {noun} is not JSON: {error.msg} ({where}). {found}.") from error
    except UnicodeError as error:
        raise Problem(
            f"The {noun} is not valid Unicode text. It must be UTF-8, and not compressed."
        ) from error
    except RecursionError as error:
        raise Problem(f"The {noun} is nested too deeply.") from error
    except (ValueError, DecimalException) as error:
        raise Problem(f"The {noun} holds a number with too many digits.") from error
    if not isinstance(value, dict):
        raise Problem(
            f"The {noun} must be a JSON object, and is {_KINDS.get(type(value), 'a single value')}."
        )
    return value


def _as_meant(fields: dict[str, Any], shape: type[Request]) -> dict[str, Any]:
    """Typed languages send an empty value for a field that was not set, and null for an empty list."""
    meant = dict(fields)
    for name in _optional_fields(shape) & fields.keys():
        if fields[name] in (_NO_SIGNATURE if name.endswith("signature") else ("",)):
            del meant[name]
    if fields.get("moves", []) is None:
        meant["moves"] = []
    return meant


@functools.cache
def _optional_fields(shape: type[Request]) -> frozenset[str]:
    return frozenset(field.name for field in msgspec.structs.fields(shape) if field.default is None)


def _whole_if_whole(text: str) -> int | float:
    if text.endswith(".0"):
        return int(text[:-2])
    number = Decimal(text)
    whole = number.adjusted() <= _MAX_EXPONENT and number == number.to_integral_value()
    return int(number) if whole else float(text)


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in pairs:
        if name in fields and fields[name] != value:
            raise Problem(f"The field {excerpt(name)} is given twice, with different values.")
        fields[name] = value
    return fields


def _wrong_shape(error: msgspec.ValidationError) -> Problem:
    return Problem(f"The request has the wrong shape: {str(error)[:_MAX_ERROR_LENGTH]}.")
