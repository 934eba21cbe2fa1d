"""The name under which each player is shown, kept so that two which look alike can be found."""

import hashlib
import re
import unicodedata
from collections.abc import Iterator
from functools import cache

from confusable_homoglyphs.confusables import confusables_data  # type: ignore[import-untyped]
from sqlalchemy import Column, Index, bindparam, exists, select

from leaderboard.storage import Boolean, Connection, Text, table

# A row for each guest and each player with a card. `given` is a guest's name while no card is shown.
# `held` keeps a card from view until a moderator has seen it. `skeleton` is that of the name that is shown.
NAMES = table(
    "names",
    Column("wallet", Text, primary_key=True),
    Column("given", Text),
    Column("held", Boolean, nullable=False),
    Column("skeleton", Text),
    Index("names_by_skeleton", "skeleton"),
    Index("names_by_held", "held"),
)

ADJECTIVES = """
    Agile Amber Bold Brave Breezy Bright Brisk Calm Cheery Clever Cosmic Cosy Daring Dapper Eager Fair
    Fancy Fleet Fluffy Gentle Glad Golden Grand Happy Hardy Honest Jolly Keen Kind Lively Loyal Lucky
    Lunar Mellow Merry Mighty Misty Nimble Noble Plucky Polite Proud Quick Quiet Rapid Royal Shiny Silver
    Smart Snowy Solar Speedy Spry Steady Stormy Sunny Super Swift Tidy Vivid Warm Wise Witty Zesty
""".split()  # noqa: SIM905
ANIMALS = """
    Alpaca Badger Bee Bison Condor Crane Cricket Deer Dolphin Dove Dragon Eagle Egret Elk Falcon Ferret
    Finch Fox Gazelle Gecko Hare Hawk Heron Ibis Jaguar Kestrel Kiwi Koala Lark Lemur Lion Llama
    Lynx Magpie Manta Marmot Marten Meerkat Moose Narwhal Newt Ocelot Orca Osprey Otter Owl Panda Pelican
    Penguin Puffin Quail Rabbit Raven Robin Salmon Seal Sparrow Swan Tiger Toucan Turtle Walrus Wombat Wren
""".split()  # noqa: SIM905
NUMBERS = [str(number) for number in range(20, 100) if number not in (28, 69, 88)]
"""Without those that are read as codes."""

_ACCENTS = re.compile("[\u0300-\u036f]")
_IS_TAKEN = select(exists().where(NAMES.c.skeleton == bindparam("skeleton")))


def name_to_give(db: Connection, wallet: str) -> str:
    """The first of this key's names that nobody has. So a page can show it before it is stored."""
    for name in names_for(wallet):
        if not db.scalar(_IS_TAKEN, {"skeleton": skeleton(name)}):
            break
    return name


def names_for(wallet: str) -> Iterator[str]:
    digest = hashlib.sha256(wallet.encode()).digest()
    for start in range(0, 30, 3):
        picks = zip((ADJECTIVES, ANIMALS, NUMBERS), digest[start:], strict=False)
        yield "".join(words[pick % len(words)] for words, pick in picks)


def skeleton(name: str) -> str:
    """The same for names that a reader could confuse: Unicode's look-alikes, case, accents and separators."""
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", name))
    folded = "".join(map(_prototype, "".join(map(_prototype, plain)).casefold()))
    # A capital I is an l by now, and must still match its own small letter.
    return "".join(each for each in folded if unicodedata.category(each)[0] in "LMN").replace("i", "l")


@cache
def _prototype(character: str) -> str:
    """The table lists a prototype's look-alikes under it, and under each of those the prototype alone."""
    alike = [each["c"].strip("\u200e") for each in _look_alikes(character)]
    if len(alike) != 1:
        return character
    return str(alike[0] if len(_look_alikes(alike[0])) > 1 else min(character, alike[0]))


def _look_alikes(text: str) -> list[dict[str, str]]:
    # It wraps what is written from right to left in direction marks.
    return list(confusables_data.get(text) or confusables_data.get(f"\u200e{text}\u200e") or ())
