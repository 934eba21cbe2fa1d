"""Shrinks the short JSON that both programs store by the million: records, verdicts and the log's leaves.

A packed value is a format byte, and then Zstandard against the text that such values have in common. A value
that begins with any other byte is stored as it is, which is how the releases up to 0.2 stored all.
"""

import threading

import zstandard

MOST_PACKED_BYTES = 16 * 1024
"""A longer value stays as it is. So packing never holds up a loop, and a stored size is near the true one."""

_FORMAT_1 = b"\x01"
# Stored values refer into this text, so another text needs another format byte.
_COMMON_1 = (
    b'"opponent":"user:","opponent_signature":"","context":"event:","rules_hash":"","secret":"","stats":{"'
    b'{"kind":"accept","format":2,"ticket_id":"","game":"noku/1","player":"#","opponent":null,"context":null,'
    b'"room":null,"in_tournament":false,"unplayed":false,"score":1,"result":"loss","accepted_at":17,"log":"#'
    b'","moves":6,"record":"{"ticket":"t2.","seal":"s1.","moves":[[0,1]],"score":2,"signature":"","audience":"'
    b'site-","verdict":{"verdict":"accept","score":1,"ticket_id":"","game":"noku/1","wallet":"","accepted_at":'
    b'18,"witnessed":false,"outcome":{"score":2,"opponent_score":1,"result":"win","ending":"clock",'
    b'"duration_ms":45000,"badges":["first_flip","board_holder","half_the_map","pincer"],"board":"BBBBCCCC"},'
    b'"signals":{"flips":6,"instant_flips_percent":1,"gap_mean_ms":7,"gap_spread_ms":2},"log_hash":"'
    b'","level":"easy","level":"hard","level":"normal","seed":1,"room":null},"format":1}'
)


class _Codec(threading.local):
    """No two threads may share one."""

    def __init__(self) -> None:
        common = zstandard.ZstdCompressionDict(_COMMON_1, dict_type=zstandard.DICT_TYPE_RAWCONTENT)
        self.compress = zstandard.ZstdCompressor(level=1, dict_data=common).compress
        self.decompress = zstandard.ZstdDecompressor(dict_data=common).decompress


_CODEC = _Codec()


def pack(text: bytes) -> bytes:
    """Takes JSON."""
    return text if len(text) > MOST_PACKED_BYTES else _FORMAT_1 + _CODEC.compress(text)


def unpack(stored: bytes) -> bytes:
    return _CODEC.decompress(stored[1:]) if stored.startswith(_FORMAT_1) else stored
