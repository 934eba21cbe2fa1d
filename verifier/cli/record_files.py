"""The records of an export, one a line, read in flat memory."""

import re
from collections.abc import Iterator
from functools import partial
from typing import BinaryIO

from verifier.protocol.problems import Problem
from verifier.protocol.text import decode_stream

_CHUNK_BYTES = 64 * 1024
_ONE_RECORD = re.compile(r'\s*\{\s*"(?!records"|cursor"|.*\r\S)')


def records_in(file: BinaryIO, most_characters: int) -> Iterator[tuple[int, str | None]]:
    """Give each record's line number and its text, or None if it is too long.

    Raises `Problem` for a file of another layout, whose every line would look like a bad record.
    """
    lines = ((number, line) for number, line in enumerate(_lines(file, most_characters), 1) if line.strip())
    for count, (number, line) in enumerate(lines):
        if count == 0 and not _ONE_RECORD.match(line):
            raise Problem(
                f"Line {number} is no record. Give one record a line, as `verifier export` writes them. "
                "Unpack a compressed file first, and use `jq -c` on indented records, an array or a page."
            )
        yield number, line if len(line) <= most_characters else None


def _lines(file: BinaryIO, most_characters: int) -> Iterator[str]:
    rest = ""
    try:
        for text in decode_stream(iter(partial(file.read, _CHUNK_BYTES), b"")):
            *lines, rest = (rest[: most_characters + 1] + text).split("\n")
            yield from lines
    except OSError as error:
        raise Problem(f"The file cannot be read to its end: {error}.") from error
    yield rest
