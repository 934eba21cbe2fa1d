"""What a moderator signs: once to read the desk, and once for each act.

Games' pages share the origin of the site's /admin, and all that a browser stores for it. So a session stays
in a page's memory, and a wallet's can only read.
An act is the one that was stored with the message that was signed.
"""

import secrets
from hashlib import sha256

import msgspec
from msgspec import Struct
from msgspec.structs import asdict
from sqlalchemy import delete, insert, select

from leaderboard.moderation.acts import Act
from leaderboard.moderation.schema import CHALLENGES, SESSIONS
from leaderboard.moderation.subjects import Subject
from leaderboard.storage import Connection

CHALLENGE_LIFE_MS = 10 * 60_000
SESSION_LIFE_MS = 2 * 3_600_000

_VERBS = {
    "hide": "Hide",
    "restore": "Restore",
    "approve": "Mark as reviewed",
    "unapprove": "Take the reviewed mark from",
    "dismiss": "Take off the queue",
    "remove": "Take a player out of a tournament:",
}


class Signer(Struct, frozen=True):
    wallet: str
    audience: str


class Challenge(Signer, frozen=True):
    id: str
    message: str
    act: bytes | None
    expires_at: int

    def read_act(self) -> Act | None:
        return msgspec.json.decode(self.act, type=Act) if self.act else None


def issue(db: Connection, signer: Signer, act: Act | None, now_ms: int) -> Challenge:
    """With no act, a challenge to sign in."""
    challenge_id = secrets.token_hex(16)
    challenge = Challenge(
        **asdict(signer),
        id=challenge_id,
        message=_message(signer.audience, act, challenge_id),
        act=msgspec.json.encode(act) if act else None,
        expires_at=now_ms + CHALLENGE_LIFE_MS,
    )
    db.execute(delete(CHALLENGES).where(CHALLENGES.c.expires_at < now_ms))
    db.execute(insert(CHALLENGES), asdict(challenge))
    return challenge


def find(db: Connection, challenge_id: str, now_ms: int) -> Challenge | None:
    found = select(CHALLENGES).where(CHALLENGES.c.id == challenge_id, CHALLENGES.c.expires_at >= now_ms)
    row = db.execute(found).mappings().first()
    return Challenge(**row) if row else None


def use_up(db: Connection, challenge: Challenge) -> bool:
    """Of any number of writes, one alone is told yes."""
    return db.execute(delete(CHALLENGES).filter_by(id=challenge.id)).rowcount == 1


def open_session(db: Connection, signer: Signer, now_ms: int) -> str:
    key = secrets.token_urlsafe(24)
    db.execute(delete(SESSIONS).where(SESSIONS.c.expires_at < now_ms))
    row = {"wallet": signer.wallet, "audience": signer.audience, "expires_at": now_ms + SESSION_LIFE_MS}
    db.execute(insert(SESSIONS), {"key_hash": _hash(key), **row})
    return key


def holder(db: Connection, key: str, now_ms: int) -> Signer | None:
    found = select(SESSIONS).where(SESSIONS.c.key_hash == _hash(key), SESSIONS.c.expires_at >= now_ms)
    row = db.execute(found).first()
    return Signer(row.wallet, row.audience) if row else None


def _message(audience: str, act: Act | None, challenge_id: str) -> str:
    """The reason is the only free text, and comes last, where it can pass for no other part."""
    ending = f"No transaction, no fee. Challenge: {challenge_id}"
    if act is None:
        return f"Open the moderators' desk of {audience}, to read it. {ending}"
    subjects = ", ".join(map(_in_words, act.subjects))
    reason = f" Reason: {act.reason}" if act.reason else ""
    return f"Moderate {audience}. {_VERBS[act.action]} {subjects}. {ending}{reason}"


def _in_words(subject: Subject) -> str:
    match subject.kind:
        case "entry":
            return f"entry {subject.name} ({subject.title})"
        case "wallet":
            return f"wallet {subject.name} (all its entries and its card)"
        case "card":
            return f"the card of {subject.wallets[0]}"
    return subject.name.replace(":", " ", 1)


def _hash(key: str) -> bytes:
    return sha256(key.encode()).digest()
