import pytest
from hypothesis import given
from hypothesis import strategies as st

from verifier.cli.check.portability import hazards


@pytest.mark.parametrize(
    ("code", "named"),
    [
        ("new Date()", "Date"),
        ("`far: ${Date.now()}`", "Date"),
        ("globalThis.performance.now()", "performance"),
        ("use({ Intl })", "Intl"),
        ("score.toLocaleString()", ".toLocaleString"),
        ("names.sort((a, b) => a?.localeCompare(b))", ".localeCompare"),
        ("await import('./more.js')", "import()"),
    ],
)
def test_what_may_differ_is_found_on_its_line(code, named):
    assert hazards({"rules.js": f"/* é\n */\n{code};\n".encode()}) == {named: ("rules.js", 3)}


@pytest.mark.parametrize(
    "code",
    [
        "/** Date ** 2 */ // Intl",
        "['Date ** 2', `Intl ** ${1}`, /Date\\**/]",
        "a / b; '/ Date'",
        "({ Date: 1 }).Date",
        "atob(new TextDecoder().decode(bytes)) ** 1.5",
        "typeof window === 'undefined'",
        "function process(atob, { fetch }, [crypto], window = 1) { process(atob, fetch, crypto, window); }",
        "import { Date, a as Intl } from './own.js'; for (const btoa of Date) Intl(btoa);",
    ],
)
def test_comments_strings_own_names_and_what_a_replay_has_are_left_alone(code):
    assert hazards({"rules.js": code.encode()}) == {}


@given(st.lists(st.sampled_from([*"`${}()/*\n\"'.=2é\0", "Date", "typeof ", "import"])).map("".join))
def test_any_text_gets_an_answer_within_its_lines(text):
    assert all(1 <= line <= text.count("\n") + 1 for _, line in hazards({"rules.js": text.encode()}).values())
