"""Whether a card should wait for a moderator, by the word lists of glin-profanity."""

import re
from functools import cache

from glin_profanity import Filter  # type: ignore[import-untyped]

ALSO_LISTED = ["hitler", "nazi", "kkk"]
SHORTEST_FOREIGN_WORD = 6
"""In Latin letters. Shorter words of other languages are too often English words, or names such as Peter."""
SHORTEST_INSIDE_A_NAME = 5
"""Shorter English ones are inside too many harmless words, such as Hancock."""
NEVER_HARMLESS = "fuck"

_WORD_BREAKS = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|[\d_-]+")


def is_offensive(tag: str, motto: str) -> bool:
    """A name has no spaces, so it is also read as the words that its capitals and digits suggest."""
    text = " . ".join((tag, _WORD_BREAKS.sub(" ", tag), motto))
    english, lowered = _filter(all_languages=False), tag.lower()
    foreign = _filter(all_languages=True).check_profanity(text)["profane_words"]
    return (
        english.is_profane(text)
        or any(len(word) >= SHORTEST_FOREIGN_WORD or not word.isascii() for word in foreign)
        or any(len(word) >= SHORTEST_INSIDE_A_NAME and word in lowered for word in english.words)
        or NEVER_HARMLESS in lowered
    )


@cache
def _filter(*, all_languages: bool) -> Filter:
    return Filter({"all_languages": all_languages, "custom_words": ALSO_LISTED, "detect_leetspeak": True})
