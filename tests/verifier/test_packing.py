"""A packed value gives back its very bytes, in this release and in every later one."""

from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256

from hypothesis import given
from hypothesis import strategies as st

from tests.verifier.fuzz_targets import RECORDS
from verifier.packing import MOST_PACKED_BYTES, pack, unpack

FORMAT_1 = bytes.fromhex("0128b52ffd6075025d000000020069f14a85a6620101")
ITS_SHA256 = "1b5549cff38e4b3f21a17fa17ffa51243802647c92d94a3ad98eb0b798d6cbff"


@given(st.binary())
def test_any_short_value_comes_back(text):
    assert unpack(pack(text)) == text


def test_a_value_of_format_1_that_refers_to_all_of_the_common_text_opens():
    assert sha256(unpack(FORMAT_1)).hexdigest() == ITS_SHA256


def test_what_the_releases_stored_and_long_values_stay_as_they_are():
    long = b"[%s]" % (b" " * MOST_PACKED_BYTES)
    assert [*map(unpack, RECORDS), pack(long)] == [*RECORDS, long]


def test_threads_pack_side_by_side():
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(lambda text: unpack(pack(text)), RECORDS * 200)) == RECORDS * 200
