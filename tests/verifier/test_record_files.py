"""An export is one record a line. A file of another layout is no pass, and no accusation either."""

import gzip
import io
import json
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.verifier.test_audit import ALL_SOUND, FORMAT_1, records
from tests.verifier.test_commands import run
from verifier.cli import record_files
from verifier.cli.record_files import records_in

OTHER_LAYOUTS = {
    "indented": "\n".join(json.dumps(record, indent=2) for record in records()),
    "an array": json.dumps(records()),
    "a page of the feed": json.dumps({"records": records(), "cursor": "a"}),
    "CR alone": FORMAT_1.read_text().replace("\n", "\r"),
    "gzip": gzip.compress(FORMAT_1.read_bytes(), mtime=0),
}


@pytest.mark.parametrize("layout", OTHER_LAYOUTS)
def test_another_layout_is_refused_with_the_cure(layout):
    result = run("audit", input=OTHER_LAYOUTS[layout])
    assert (result.exit_code, result.stdout) == (2, "")
    assert "one record a line" in result.stderr


@pytest.mark.parametrize("nothing", [b"", b"\xef\xbb\xbf\r\n"])
def test_a_file_with_no_record_is_no_pass(nothing):
    result = run("audit", input=nothing)
    assert result.exit_code == 2
    assert "no record" in result.stderr


def test_files_that_were_joined_pass():
    joined = b"".join(f"{json.dumps(record)}\r\n".encode("utf-8-sig") for record in records())
    assert ALL_SOUND in run("audit", input=joined).stdout


@given(
    st.lists(st.dictionaries(st.just("é"), st.text(), min_size=1), max_size=4),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.integers(1, 40),
)
def test_records_come_back_as_they_were_wherever_a_chunk_ends(values, encoding, chunk_bytes):
    saved = "\r\n".join(json.dumps(value, ensure_ascii=False) for value in values).encode(encoding)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(record_files, "_CHUNK_BYTES", chunk_bytes)
        found = [(line, json.loads(text)) for line, text in records_in(io.BytesIO(saved), 10**6)]
    assert found == list(enumerate(values, 1))


def test_memory_stays_flat_on_one_long_line():
    file = io.BytesIO(b'{"a": "%b"}\n{}' % (b"x" * 10_000_000))
    tracemalloc.start()
    try:
        assert list(records_in(file, 20_000)) == [(1, None), (2, "{}")]
        assert tracemalloc.get_traced_memory()[1] < 1_000_000
    finally:
        tracemalloc.stop()


def test_replay_takes_an_export_of_one_record():
    saved = f"{json.dumps(records()[0])}\n"
    assert json.loads(run("replay", "--json", input=saved).stdout)["score"] == records()[0]["score"]
