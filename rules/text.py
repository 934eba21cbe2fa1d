"""What a player's own words, such as a room's title or a card's motto, may not hold."""

import re

_FORBIDDEN = re.compile(
    r"[\x00-\x1f\x7f-\x9f"  # control characters
    r"\u2028\u2029"  # line and paragraph separators
    r"\u202a-\u202e\u2066-\u2069"  # direction overrides, which can disguise the text around them
    r"\ud800-\udfff]"  # lone surrogates, which UTF-8 cannot spell
)


def forbidden_character(text: str) -> str | None:
    """The first character of `text` that is not allowed, if there is one."""
    found = _FORBIDDEN.search(text)
    return found[0] if found else None
