"""Proof of who is calling. A wallet signs a one-time challenge, and gets a pass that lasts for a day."""

import secrets
from hashlib import sha256

from aiohttp import web
from msgspec import Struct
from msgspec.structs import asdict
from sqlalchemy import Column, Index, bindparam, delete, insert, select

from leaderboard.storage import Blob, Connection, Integer, Text, table
from leaderboard.web.app_keys import DATABASE, SITE_CLOCK
from leaderboard.web.problems import Problem

CHALLENGE_LIFE_MS = 10 * 60_000
PASS_LIFE_MS = 24 * 3_600_000

CHALLENGES = table(
    "challenges",
    Column("id", Text, primary_key=True),
    Column("wallet", Text, nullable=False),
    Column("audience", Text, nullable=False),
    Column("expires_at", Integer, nullable=False),
    Index("challenges_by_expiry", "expires_at"),
)

# Only a key's hash is stored, so a copy of the database signs nobody in.
PASSES = table(
    "passes",
    Column("key_hash", Blob, primary_key=True),
    Column("wallet", Text, nullable=False),
    Column("audience", Text),
    Column("expires_at", Integer, nullable=False),
    Index("passes_by_expiry", "expires_at"),
)

_HOLDER = select(PASSES.c.wallet).where(
    PASSES.c.key_hash == bindparam("key_hash"), PASSES.c.expires_at >= bindparam("valid_at")
)


class Challenge(Struct, frozen=True):
    id: str
    wallet: str
    audience: str
    expires_at: int

    @property
    def message(self) -> str:
        return f"Sign in to {self.audience}. No transaction, no fee. Challenge: {self.id}"


def issue_challenge(db: Connection, wallet: str, audience: str, now_ms: int) -> Challenge:
    challenge = Challenge(secrets.token_hex(16), wallet, audience, now_ms + CHALLENGE_LIFE_MS)
    db.execute(delete(CHALLENGES).where(CHALLENGES.c.expires_at < now_ms))
    db.execute(insert(CHALLENGES), asdict(challenge))
    return challenge


def find_challenge(db: Connection, challenge_id: str, now_ms: int) -> Challenge | None:
    row = db.execute(select(CHALLENGES).filter_by(id=challenge_id)).first()
    return Challenge(*row) if row and now_ms <= row.expires_at else None


def grant(db: Connection, challenge: Challenge, now_ms: int) -> str | None:
    """Use up a signed challenge and give a new pass's key, or None if it has been used."""
    if not db.execute(delete(CHALLENGES).filter_by(id=challenge.id)).rowcount:
        return None
    key = secrets.token_urlsafe(24)
    db.execute(delete(PASSES).where(PASSES.c.expires_at < now_ms))
    signer = {"wallet": challenge.wallet, "audience": challenge.audience}
    db.execute(insert(PASSES), {"key_hash": _hash(key), **signer, "expires_at": now_ms + PASS_LIFE_MS})
    return key


def holder(db: Connection, key: str, valid_at_ms: int) -> str | None:
    return db.execute(_HOLDER, {"key_hash": _hash(key), "valid_at": valid_at_ms}).scalar()


async def signed_in(app: web.Application, key: str) -> str:
    """The wallet that holds a pass, or a 401."""
    if wallet := await app[DATABASE].read(holder, key, app[SITE_CLOCK]()):
        return wallet
    raise Problem(401, "Your sign-in has run out. Sign in again.")


def last_audience(db: Connection) -> str | None:
    """The name under which the latest pass was signed for."""
    return db.execute(select(PASSES.c.audience).order_by(PASSES.c.expires_at.desc()).limit(1)).scalar()


def _hash(key: str) -> bytes:
    return sha256(key.strip().encode()).digest()
