"""Moderators who have a name and passkeys, and the one-time links that enrol those."""

import secrets
from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

from sqlalchemy import delete, func, insert, select, update

from leaderboard.moderation.schema import ADDRESS, CHALLENGES, INVITATIONS, PASSKEYS, SESSIONS
from leaderboard.storage import Connection, insert_new, lock

PREFIX = "moderator:"
"""Before a name, it stands where sessions and acts otherwise have a wallet."""
INVITATION_LIFE_MS = 24 * 3_600_000


class Passkey(NamedTuple):
    id: bytes
    moderator: str
    public_key: bytes
    sign_count: int
    enrolled_at: int


class Listed(NamedTuple):
    name: str
    passkeys: int
    open_links: int


def invite(db: Connection, name: str, now_ms: int) -> str:
    """Gives the key of a link, which takes the place of any earlier one for this name."""
    key = secrets.token_hex(24)
    db.execute(
        delete(INVITATIONS).where((INVITATIONS.c.expires_at < now_ms) | (INVITATIONS.c.moderator == name))
    )
    row = {"key_hash": _hash(key), "moderator": name, "expires_at": now_ms + INVITATION_LIFE_MS}
    db.execute(insert(INVITATIONS), row)
    return key


def invited(db: Connection, key: str, now_ms: int) -> str | None:
    found = select(INVITATIONS.c.moderator).filter_by(key_hash=_hash(key))
    name: str | None = db.scalar(found.where(INVITATIONS.c.expires_at >= now_ms))
    return name


def enrol(db: Connection, key: str, passkey: Passkey) -> bool:
    """Uses the link up. Of any number of writes, one alone is told yes."""
    lock(db, "moderators")
    is_first = db.execute(delete(INVITATIONS).filter_by(key_hash=_hash(key))).rowcount == 1
    return is_first and insert_new(db, PASSKEYS, passkey._asdict())


def find_passkey(db: Connection, passkey_id: bytes) -> Passkey | None:
    row = db.execute(select(PASSKEYS).filter_by(id=passkey_id)).first()
    return Passkey(*row) if row else None


def note_use(db: Connection, passkey: Passkey, sign_count: int) -> bool:
    """Says no where the passkey has been removed meanwhile."""
    lock(db, "moderators")
    return db.execute(update(PASSKEYS).filter_by(id=passkey.id).values(sign_count=sign_count)).rowcount == 1


def is_enrolled(db: Connection, name: str | None = None) -> bool:
    """With no name, whether anybody is."""
    found = select(PASSKEYS.c.id).limit(1)
    return db.scalar(found if name is None else found.filter_by(moderator=name)) is not None


def listed(db: Connection, now_ms: int) -> Sequence[Listed]:
    passkeys = select(PASSKEYS.c.moderator, func.count()).group_by(PASSKEYS.c.moderator)
    counts = dict(db.execute(passkeys).all())
    links = set(db.scalars(select(INVITATIONS.c.moderator).where(INVITATIONS.c.expires_at >= now_ms)))
    return [Listed(name, counts.get(name, 0), int(name in links)) for name in sorted({*counts, *links})]


def remove(db: Connection, name: str) -> bool:
    """Their acts stay in the history. Says whether there was such a moderator."""
    lock(db, "moderators")
    for table in (SESSIONS, CHALLENGES):
        db.execute(delete(table).filter_by(wallet=PREFIX + name))
    removed = [
        db.execute(delete(each).filter_by(moderator=name)).rowcount for each in (PASSKEYS, INVITATIONS)
    ]
    return any(removed)


def stored_address(db: Connection) -> str | None:
    return db.scalar(select(ADDRESS))


def store_address(db: Connection, url: str) -> None:
    lock(db, "moderators")
    db.execute(delete(ADDRESS))
    db.execute(insert(ADDRESS), {"url": url})


def _hash(key: str) -> bytes:
    return sha256(key.encode()).digest()
