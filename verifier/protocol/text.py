"""From the bytes of a request or a file to text: UTF-8, unless a byte-order mark says UTF-16."""

from collections.abc import Iterable, Iterator

import webencodings


def decode_text(data: bytes) -> str:
    """Raises `UnicodeError`."""
    text: str = webencodings.decode(data, webencodings.UTF8, errors="strict")[0]
    return text


def decode_stream(chunks: Iterable[bytes]) -> Iterator[str]:
    """Bytes that are no text become U+FFFD, so that one bad line does not end a long file."""
    texts: Iterator[str] = webencodings.iter_decode(chunks, webencodings.UTF8)[0]
    return texts
