"""What a review can be about: an entry, a wallet, a card, an event or a room's title."""

from contextlib import suppress
from typing import Literal

from msgspec import Struct
from sqlalchemy import select

from leaderboard.accepts.entries import ENTRIES
from leaderboard.accepts.listing import NotFound
from leaderboard.accepts.records import ticket_id_in
from leaderboard.competitions.events import store as events
from leaderboard.competitions.tournaments import store as tournaments
from leaderboard.identity.hidden import ROOM_PREFIX, is_hidden
from leaderboard.identity.players import CARD_PREFIX, player_id
from leaderboard.storage import Connection
from rules.contract import BadSetup
from rules.noku.room import read_room


class Subject(Struct, frozen=True):
    kind: Literal["entry", "wallet", "card", "event", "room"]
    name: str
    """What reviews and marks store."""
    wallets: tuple[str, ...]
    """Those who played it, own it or made it."""
    title: str = ""
    """An event's or a room's, or what an entry scored."""
    source: str | None = None
    """The ticket id of the entry that an event asks to beat."""
    game: str | None = None
    score: int | None = None
    """These two are a solo round's, for the desk to show in the game's own unit."""


def find_subject(db: Connection, typed: str) -> Subject:
    """Read a name or a link. Raises `NotFound`."""
    if (
        subject := player_subject(typed)
        or _entry(db, ticket_id_in(typed))
        or _event(db, typed)
        or _room(typed)
    ):
        return subject
    raise NotFound(f"{typed!r} is neither an entry's ticket id nor a player, a card, an event or a room.")


def hidden_through(db: Connection, subject: Subject) -> list[str]:
    """The other subjects that are hidden, and each of which is enough to hide this one."""
    source = _entry(db, subject.source) if subject.source else None
    others = [*subject.wallets, *((source.name, *source.wallets) if source else ())]
    return [name for name in dict.fromkeys(others) if name != subject.name and is_hidden(db, name)]


def player_subject(typed: str) -> Subject | None:
    typed = typed.strip()
    with suppress(ValueError):
        if typed.lower().startswith(CARD_PREFIX):
            wallet = player_id(typed[len(CARD_PREFIX) :])
            return Subject("card", CARD_PREFIX + wallet, (wallet,))
        wallet = player_id(typed)
        return Subject("wallet", wallet, (wallet,))
    return None


def _event(db: Connection, typed: str) -> Subject | None:
    if event := events.named(db, typed):
        return Subject(
            "event", event.context, (event.maker,) if event.maker else (), event.title, event.source
        )
    if found := tournaments.named(db, typed):
        return Subject("event", found.context, (found.maker,) if found.maker else (), found.title)
    return None


def _room(typed: str) -> Subject | None:
    with suppress(BadSetup):
        room = read_room(typed)
        return Subject("room", ROOM_PREFIX + room.code, (), room.title)
    return None


def _entry(db: Connection, ticket_id: str) -> Subject | None:
    columns = (ENTRIES.c[name] for name in ("game", "score", "wallet", "opponent"))
    if row := db.execute(select(*columns).filter_by(ticket_id=ticket_id)).first():
        if row.opponent:
            return Subject("entry", ticket_id, (row.wallet, row.opponent), f"a match of {row.game}")
        title = f"score {row.score} in {row.game}"
        return Subject("entry", ticket_id, (row.wallet,), title, game=row.game, score=row.score)
    return None
