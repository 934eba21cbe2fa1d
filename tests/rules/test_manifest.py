import contextlib
import json

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.identity import rules_hash
from rules.manifest import BadManifest, Manifest, read_manifest


def read(**fields):
    return read_manifest(json.dumps({"name": "2048/1", **fields}, indent=2).encode())


def test_a_name_is_enough():
    assert read() == Manifest(
        "2048/1", "2048/1", "high", "points", 1000, 3_600_000, False, 6000, 8, 1, {}, False
    )


def test_the_end_of_the_clock_is_rounded_down_to_a_tick():
    manifest = read(ticks_per_s=60, clock_ms=1030)
    assert (manifest.end_tick, manifest.ms_of(61)) == (61, 1016)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_it_reads_as_editors_save_it(encoding, line_end):
    text = '{\n"name": "a/1",\n\t"title": " Café ", "clock_ms": 6e4, "options": {"size": ["s", "l"]}\n}\n\n'
    manifest = read_manifest(text.replace("\n", line_end).encode(encoding))
    assert manifest == Manifest("a/1", "Café", clock_ms=60_000, options={"size": ("s", "l")})
    assert type(manifest.clock_ms) is int


def test_another_encoding_is_named():
    with pytest.raises(BadManifest, match="Save it as UTF-8"):
        read_manifest('{"name": "a/1", "title": "Café"}'.encode("cp1252"))


@pytest.mark.parametrize(
    ("field", "values"),
    [
        ("name", ["snake", "Snake/1", "snake/0", "snake/1\n", "../1", 7, None]),
        ("title", ["", " ", "a\nb", "a" * 81, "\ud800", 1]),
        ("best", ["highest", None, ["low"]]),
        ("unit", ["", 1]),
        ("ticks_per_s", [0, 1001, 59.94, "60", True]),
        ("clock_ms", [0, 604_800_001, 10**400]),
        ("real_time", ["true", 1]),
        ("max_moves", [0, 200_001]),
        ("move_numbers", [0, 1001]),
        ("work", [0, -1, 101, "2", float("nan"), True]),
        ("options", [["size"], {f"o{n}": ["a"] for n in range(17)}]),
        ("hidden", [None, "no"]),
        ("players", [0, 3, True, "2"]),
        ("turn_ms", [999, 604_800_001]),
        ("replay", ["Page", True]),
        ("recorder", [0, 2]),
        ("screen", [800, [800], [800, 0], [800, "600"], [5000, 600]]),
        ("trust", ["layout", ["all"], [["layout"]]]),
        ("stats", [["time"], {f"s{n}": {} for n in range(9)}]),
        ("decimals", [-1, 7]),
        ("daily", [True, 0, None]),
        ("description", ["", "a\nb"]),
        ("url", ["example.org", "javascript:alert(1)", "https://", "https://a b", "https://user@host/"]),
        ("archived", [1]),
    ],
)
def test_a_bad_value_is_named_with_its_line(field, values):
    for value in values:
        with pytest.raises(BadManifest, match=f"`{field}` must be") as refusal:
            read(**{field: value})
        assert refusal.value.line == (2 if field == "name" else 3)


@pytest.mark.parametrize(
    ("name", "words", "cause"),
    [
        *((name, ["a"], "already use") for name in ("seed", "user", "secret", "rules_hash", "score")),
        ("Size", ["a"], "lower-case name"),
        ("size", [], "must list its words"),
        ("size", "small", "must list its words"),
        ("size", [4, 5], "must be a string"),
        ("size", ["very large"], "must be a string"),
        ("size", ["a", "A"], "twice"),
    ],
)
def test_a_bad_option_is_named_with_its_line(name, words, cause):
    with pytest.raises(BadManifest, match=cause) as refusal:
        read(options={name: words})
    assert refusal.value.line == 4


@pytest.mark.parametrize(
    ("data", "cause", "line"),
    [
        (b"", "not JSON", 1),
        (b"[]", "must be an object", 1),
        (b"{}", "needs a `name`", None),
        (b'{"name": "a/1",\n// why\n"unit": "ms"}', "no comments", 2),
        (b'{"name": "a/1",\n"maxMoves": 1}', "Did you mean `max_moves`", 2),
        (b'{"name": "a/1",\n"title": "Caf\xe9"}', "UTF-8", 2),
        (b'{"name": "a/1", "name": "b/1"}', "given twice", 1),
        (b'{"name": "a/1", "ticks_per_s": 1, "clock_ms": 999}', "shorter than one tick", 1),
        pytest.param(b"[" * 60_000, "nested too deeply", None, id="deep"),
        pytest.param(b" " * 70_000, "longer than", None, id="long"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(data, cause, line):
    with pytest.raises(BadManifest, match=cause) as refusal:
        read_manifest(data)
    assert refusal.value.line == line


@pytest.mark.parametrize(
    ("fields", "cause", "line"),
    [
        ({"stats": {"Time": {}}}, "lower-case name", 4),
        ({"stats": {"time": "low"}}, "must be an object", 4),
        ({"best": "low", "stats": {"time": {"best": "least"}}}, "`stats.time.best` must be", 6),
        ({"daily": {"trys": 1}}, "Did you mean `tries`", 4),
        ({"daily": {"shared": True}}, "needs .*hidden", 3),
        ({"overall": "level"}, "must name one of", 3),
        ({"turn_ms": 5000}, "needs .*players", 3),
        ({"trust": ["pixels"]}, "needs .*page", 3),
        ({"replay": "page", "hidden": True}, "cannot be set", 4),
        ({"replay": "page", "ticks_per_s": 30}, "cannot be set", 4),
        ({"players": 2, "stats": {"time": {}}}, "a ladder instead", 4),
    ],
)
def test_a_field_within_a_field_or_one_that_does_not_fit_the_others_is_named(fields, cause, line):
    with pytest.raises(BadManifest, match=cause) as refusal:
        read(**fields)
    assert refusal.value.line == line


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"players": 2, "turn_ms": 5000, "description": "For two", "url": "https://example.org/play?x=1"},
        {"replay": "page", "screen": [320, 480], "trust": ["pixels", "layout"], "max_moves": 6000},
        {"hidden": True, "daily": {"shared": True}, "stats": {"z": {"best": "low"}, "a": {}}},
        {"daily": False, "options": {"level": ["1", "2"]}, "overall": "level"},
    ],
)
def test_a_manifest_that_is_written_out_reads_the_same(fields):
    assert read_manifest(msgspec.json.encode(read(**fields))) == read(**fields)


def test_only_what_changes_a_result_changes_the_hash():
    page, match = {"replay": "page"}, {"players": 2}
    differing = [{}, {"stats": {"time": {}}}, {"stats": {"time": {"best": "low"}}}]
    differing += [match, match | {"turn_ms": 5000}, match | {"best": "low"}]
    differing += [page, page | {"screen": [320, 480]}, page | {"trust": ["layout"]}]
    assert len({rules_hash(read(**fields), {}) for fields in differing}) == len(differing)
    shown = read(decimals=2, daily=False, description="A line", archived=True, isolated=True, best="low")
    assert rules_hash(shown, {}) == rules_hash(read(), {})


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab", max_size=2), inner, max_size=3),
    max_leaves=5,
)


@given(
    st.binary()
    | st.dictionaries(st.sampled_from(Manifest.__struct_fields__), VALUES, max_size=2).map(
        lambda fields: json.dumps({"name": "a/1"} | fields).encode()
    )
)
def test_any_file_is_read_or_refused(data):
    with contextlib.suppress(BadManifest):
        assert read_manifest(data).end_tick >= 1
