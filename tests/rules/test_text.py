import sys
import unicodedata

from rules.text import forbidden_character

DIRECTION_OVERRIDES = {*range(0x202A, 0x202F), *range(0x2066, 0x206A)}


def test_controls_separators_overrides_and_surrogates_are_forbidden_and_nothing_else():
    for point in [*range(0x10000), 0x1F3B2, sys.maxunicode]:
        forbidden = (
            unicodedata.category(chr(point)) in {"Cc", "Zl", "Zp", "Cs"} or point in DIRECTION_OVERRIDES
        )
        assert forbidden_character(chr(point)) == (chr(point) if forbidden else None)


def test_the_first_one_is_named():
    assert forbidden_character("fine\u202e\n") == "\u202e"
