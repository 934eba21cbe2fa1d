"""Tickets: all that a round needs, under a MAC, so that issuing one stores nothing.

A ticket is `t1.BODY.TAG`. The body is MessagePack in base64url, which anyone can read. A ticket with a user,
a context, a `rules_hash` or an audience is `t2`, so that a verifier which knows only `t1` refuses it.
"""

import base64
from collections.abc import Iterator, Sequence
from contextlib import suppress
from hashlib import sha256

import msgspec
from nacl.exceptions import CryptoError
from nacl.secret import SecretBox

from rules.contract import Setup
from verifier.crypto.keyring import Mac
from verifier.protocol.schema import is_user
from verifier.protocol.spellings import from_base64

_FIRST, _SECOND = "t1.", "t2."
_SECRET_BYTES = 32


class Ticket(msgspec.Struct, frozen=True, array_like=True):
    id: str
    game: str
    wallet: str
    opponent: str | None
    setup: Setup
    issued_at_ms: int
    expires_at_ms: int
    stamp: str | None = None
    """The ledger's own note of when it was issued."""
    context: str | None = None
    rules_hash: str | None = None
    secret_hash: str | None = None
    audience: str | None = None
    """The site that the host named, which the players sign for in place of the verifier's."""
    locked_secret: str | None = None
    """A secret that the host chose, encrypted, in hex."""

    @property
    def has_user(self) -> bool:
        return is_user(self.wallet) or (self.opponent is not None and is_user(self.opponent))

    def has_expired(self, now_ms: int) -> bool:
        return now_ms > self.expires_at_ms


_decoder = msgspec.msgpack.Decoder(Ticket)


class Tickets:
    """Writes and reads the tickets of one audience."""

    def __init__(self, keys: Sequence[str], audience: str) -> None:
        self._mac = Mac(keys, "ticket", audience)
        self._secrets = Mac(keys, "secret", audience, tag_bytes=_SECRET_BYTES)
        self._locks = Mac(keys, "lock", audience, tag_bytes=SecretBox.KEY_SIZE)

    def write(self, ticket: Ticket) -> str:
        is_second = ticket.has_user or ticket.context or ticket.rules_hash or ticket.audience
        prefix = _SECOND if is_second else _FIRST
        fields = list(msgspec.structs.astuple(ticket))
        while fields[-1] is None:
            fields.pop()
        text = prefix + base64.urlsafe_b64encode(msgspec.msgpack.encode(fields)).decode().rstrip("=")
        return f"{text}.{self._mac.sign(text)}"

    def read(self, text: str) -> Ticket | None:
        """Give the ticket, if it is one of ours."""
        signed, _, tag = text.rpartition(".")
        return read_unchecked(text) if self._mac.signed(signed, tag) else None

    def new_secret_hash(self, ticket_id: str, chosen: str | None = None) -> str:
        return secret_hash(chosen or self._secrets.sign(ticket_id))

    def lock_secret(self, ticket_id: str, secret: str) -> str:
        return SecretBox(bytes.fromhex(self._locks.sign(ticket_id))).encrypt(bytes.fromhex(secret)).hex()

    def secret_of(self, ticket: Ticket) -> str | None:
        """Give a hidden game's secret. It comes from the key that signed the ticket, whichever that is."""
        if ticket.secret_hash is None:
            return None
        locked = ticket.locked_secret
        candidates = self._unlocked(ticket.id, locked) if locked else self._secrets.tags(ticket.id)
        return next(each for each in candidates if secret_hash(each) == ticket.secret_hash)

    def _unlocked(self, ticket_id: str, locked: str) -> Iterator[str]:
        for key in self._locks.tags(ticket_id):
            with suppress(CryptoError):
                yield SecretBox(bytes.fromhex(key)).decrypt(bytes.fromhex(locked)).hex()


def secret_hash(secret: str) -> str:
    return sha256(secret.encode()).hexdigest()


def read_unchecked(text: str) -> Ticket | None:
    """Give what a ticket says, with no key. This cannot tell whether it was ever issued."""
    if not text.startswith((_FIRST, _SECOND)):
        return None
    body = from_base64(text[len(_FIRST) :].partition(".")[0].encode())
    try:
        return _decoder.decode(body) if body else None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return None
