"""A packed value gives back its very bytes, in this release and in every later one."""

from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256

from hypothesis import given
from hypothesis import strategies as st

from tests.support.processes import ROOT
from tests.verifier.fuzz_targets import RECORDS
from verifier.packing import MOST_PACKED_BYTES, pack, unpack

FORMAT_1 = bytes.fromhex("0128b52ffd2067e50000383277696e227d7d06fc07494287a57cf8e1caa73e209c7cf1e9ba17")
ITS_TEXT = (
    b'{"verdict":"accept","score":23,"game":"noku/1","witnessed":false,"outcome":{"score":23,"result":"win"}}'
)
DICTIONARY_SHA256 = "257cdbf52a8a27fe3d676ed12b3a31f98d9c0511da3d523fa986c6b22b1f373d"


@given(st.binary())
def test_any_short_value_comes_back(text):
    assert unpack(pack(text)) == text


def test_a_value_of_format_1_opens_and_its_dictionary_never_changes():
    assert unpack(FORMAT_1) == ITS_TEXT
    assert sha256((ROOT / "verifier/packing-1.dict").read_bytes()).hexdigest() == DICTIONARY_SHA256


def test_what_the_releases_stored_and_long_values_stay_as_they_are():
    long = b"[%s]" % (b" " * MOST_PACKED_BYTES)
    assert [*map(unpack, RECORDS), pack(long)] == [*RECORDS, long]


def test_threads_pack_side_by_side():
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(lambda text: unpack(pack(text)), RECORDS * 200)) == RECORDS * 200
