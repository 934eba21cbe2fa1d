import contextlib
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules import BadSetup
from rules.noku.room import make_room, read_room
from rules.text import forbidden_character

CODE = "N1.DN.21i3v9.RnJpZGF5IGR1ZWw.avz"
# Ten characters, since NFC may spell one as three.
TITLES = st.text(max_size=10).filter(lambda title: not forbidden_character(title))
ROOMS = st.builds(make_room, st.sampled_from(["easy", "normal", "hard"]), st.integers(0, 2**32 - 1), TITLES)


def with_check(body):
    digest = 2166136261
    for byte in body.encode():
        digest = (digest ^ byte) * 16777619 % 2**32
    return (
        body
        + "."
        + "".join((string.digits + string.ascii_lowercase)[digest // 36**n % 36] for n in (2, 1, 0))
    )


def complaint(function, *arguments):
    with pytest.raises(BadSetup) as caught:
        function(*arguments)
    return str(caught.value)


@given(ROOMS)
def test_a_room_comes_back_from_its_code(room):
    assert read_room(room.code) == room
    assert room.code == with_check(room.code[:-4])


@pytest.mark.parametrize("code", [CODE, "N1.DE.0.xkr", make_room("easy", 1, "Hi").code])
@pytest.mark.parametrize(
    "around",
    [
        "Join {}.See you",
        "Join {}.Now",
        "({})",
        "_{}_",
        "“{}”",
        "\ufeff{}\r\n",
        "go?to=%2F%3Froom%3D{}%26x",
        "N1.DE.1.abc or {}",
    ],
)
def test_a_code_is_found_in_what_surrounds_it(around, code):
    assert read_room(around.format(code)).code == code


def test_the_first_of_two_codes_is_read():
    assert read_room(f"N1.DE.0.xkr {CODE}").code == "N1.DE.0.xkr"
    assert read_room(f"{CODE} N1.DE.0.xkr").code == CODE


def test_no_slip_of_one_character_gives_another_room():
    for index in range(len(CODE)):
        for typo in ["", *string.ascii_letters, *string.digits, "-", "."]:
            with contextlib.suppress(BadSetup):
                assert read_room(CODE[:index] + typo + CODE[index + 1 :]).code == CODE


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CODE.lower(), "The room code is mistyped or cut short. Copy the whole of it again."),
        (CODE + "z", "The room holds no whole room code. One looks like N1.DE.0.xkr."),
        ("N1.DE.0.x\u212ar", "The room holds no whole room code. One looks like N1.DE.0.xkr."),
        (with_check("N1.DE.1._w"), "The room code is not valid. Its title is not UTF-8 text."),
        (with_check("N1.DE.1.YWJjZ"), "The room code is not valid. Its title is not UTF-8 text."),
        (
            with_check("N1.DE.1.YQpi"),
            "The room code is not valid. The title may not hold the character U+000A.",
        ),
        (CODE.ljust(4097), "The room is over 4096 characters long. Give its code or link alone."),
    ],
)
def test_a_refusal_says_why(text, cause):
    assert complaint(read_room, text) == cause


def test_a_text_may_be_as_long_as_the_limit():
    assert read_room(CODE.rjust(4096)).code == CODE


@pytest.mark.parametrize(
    "body",
    ["N1.DE.01", "N1.DE.1.YR", "N1.DE.1.IGE", "N1.DE.1.ZcyB"],
    ids=["a leading zero", "spare bits", "a space first", "not NFC"],
)
def test_a_room_has_one_code(body):
    expected = "The room code is not valid. A room has one code, and this is another spelling."
    assert complaint(read_room, with_check(body)) == expected


@pytest.mark.parametrize(("title", "packed"), [("W", "Vw"), ("Wo", "V28"), ("WoW", "V29X")])
def test_a_title_loses_its_padding_and_nothing_else(title, packed):
    assert make_room("easy", 1, title).code == with_check(f"N1.DE.1.{packed}")


def test_a_typed_title_is_tidied():
    assert make_room(" Easy ", 1, "\u3000Cafe\u0301 \n") == make_room("easy", 1, "Café")
    assert make_room("easy", 0, "  ") == make_room("easy", 0)


def test_a_title_is_measured_after_it_is_tidied():
    assert make_room("easy", 1, "e\u0301" * 32).title == "é" * 32
    assert complaint(make_room, "easy", 1, "x" * 33) == "The title may have 32 characters at most."


def test_half_an_emoji_is_refused_by_name():
    assert complaint(make_room, "easy", 1, "\ud83c") == "The title may not hold the character U+D83C."
