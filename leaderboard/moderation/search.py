"""Finds what a moderator means by a name, a shortened address or any link of the site."""

import re
from contextlib import suppress
from urllib.parse import unquote

from sqlalchemy import or_, select

from leaderboard.accepts.listing import NotFound
from leaderboard.identity.names import NAMES, skeleton
from leaderboard.identity.players import CARDS
from leaderboard.live import store as matches
from leaderboard.live.tables import INVITATIONS, MATCHES
from leaderboard.moderation.notes import one_line
from leaderboard.moderation.subjects import find_subject
from leaderboard.storage import Connection

MOST_FOUND = 10
MOST_IDS_IN_A_LINK = 10

_ID = re.compile(r"user:[!-~]+|[\w-]{8,}", re.ASCII)
_SHORT_ADDRESS = re.compile(r"(\w{4})(?:…|\.\.\.)(\w{4})", re.ASCII)


def search(db: Connection, typed: str) -> list[str]:
    """The names of subjects, the likeliest first."""
    typed = one_line(typed)
    found = _subjects(db, typed)
    if "/" not in typed:
        found += _by_name(db, typed)
    elif not found:
        for each in _ID.findall(unquote(typed))[-MOST_IDS_IN_A_LINK:]:
            found += _subjects(db, each) or _by_live_id(db, each)
    return list(dict.fromkeys(found))[:MOST_FOUND]


def _subjects(db: Connection, typed: str) -> list[str]:
    with suppress(NotFound):
        return [find_subject(db, typed).name]
    return []


def _by_live_id(db: Connection, key: str) -> list[str]:
    """A match's entry, or its players while it has none; or the player who made an invitation."""
    if state := db.scalar(select(MATCHES.c.state).filter_by(id=key)):
        match = matches.decode(state)
        return _subjects(db, match.ticket.id) or list(match.wallets)
    return list(db.scalars(select(INVITATIONS.c.wallet).filter_by(id=key)))


def _by_name(db: Connection, typed: str) -> list[str]:
    """Also by a part of it, by one that looks like it, and by a card that is held or hidden."""
    if short := _SHORT_ADDRESS.search(typed):
        ends = NAMES.c.wallet.startswith(short[1]) & NAMES.c.wallet.endswith(short[2])
        return list(db.scalars(select(NAMES.c.wallet).where(ends).limit(MOST_FOUND)))
    if not (shape := skeleton(typed)):
        return []
    fits = or_(
        NAMES.c.skeleton.contains(shape, autoescape=True),
        *(column.icontains(typed, autoescape=True) for column in (NAMES.c.given, CARDS.c.tag)),
    )
    named = select(NAMES.c.wallet).outerjoin(CARDS, CARDS.c.wallet == NAMES.c.wallet).where(fits)
    exact_first = NAMES.c.skeleton.is_distinct_from(shape), NAMES.c.skeleton, NAMES.c.wallet
    return list(db.scalars(named.order_by(*exact_first).limit(MOST_FOUND)))
