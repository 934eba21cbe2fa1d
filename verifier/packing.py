"""Shrinks the short JSON that both programs store by the million: records, verdicts and the log's leaves.

A packed value is a format byte, and then Zstandard with a dictionary. A value that begins with any other byte
is stored as it is, which is how the releases up to 0.2 stored all.
"""

import threading
from importlib.resources import files

import zstandard

MOST_PACKED_BYTES = 16 * 1024
"""A longer value stays as it is. So packing never holds up a loop, and a stored size is near the true one."""

_FORMAT_1 = b"\x01"
_DICTIONARY_1 = files("verifier").joinpath("packing-1.dict").read_bytes()
"""Made by `zstandard.train_dictionary` from simulated rounds. Its tables pack in half the time that plain
text would. Stored values refer into it, so another dictionary needs another format byte."""


class _Codec(threading.local):
    """No two threads may share one."""

    def __init__(self) -> None:
        common = zstandard.ZstdCompressionDict(_DICTIONARY_1)
        self.compress = zstandard.ZstdCompressor(level=1, dict_data=common, write_dict_id=False).compress
        self.decompress = zstandard.ZstdDecompressor(dict_data=common).decompress


_CODEC = _Codec()


def pack(text: bytes) -> bytes:
    """Takes JSON."""
    return text if len(text) > MOST_PACKED_BYTES else _FORMAT_1 + _CODEC.compress(text)


def unpack(stored: bytes) -> bytes:
    return _CODEC.decompress(stored[1:]) if stored.startswith(_FORMAT_1) else stored
