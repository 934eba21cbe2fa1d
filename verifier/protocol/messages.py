"""The lines that wallets sign. A score's is printable ASCII, so that a hardware wallet can show it."""

import re
from hashlib import sha256

import msgspec

from rules.contract import Log

NO_AUDIENCE = "localhost"
"""That of a verifier which was given none."""
AUDIENCE_HEADER = "Default-Audience"
"""Where a host names its site. Only a verifier with no audience of its own heeds it."""
HEARTBEAT = "heartbeat"
"""In the header `Prefer`, it asks for a sign of life each second while a slow answer is waited for."""

_AUDIENCE = re.compile(r"[A-Za-z0-9._:/@\[\]-]{1,253}")


def is_audience(text: str) -> bool:
    return _AUDIENCE.fullmatch(text) is not None


def round_digest(ticket: str, log_json: bytes) -> str:
    return sha256(ticket.encode() + log_json).hexdigest()


def log_digest(log: Log) -> str:
    """What the ledger keeps of a hidden game's moves."""
    return sha256(msgspec.json.encode(log)).hexdigest() if log else ""


def score_message(score: int | str, game: str, audience: str, digest: str) -> str:
    return f"Post score {score} in {game} to {audience}. No transaction, no fee. Round: {digest}"


def message_template(game: str, audience: str) -> str:
    return score_message("{score}", game, audience, "{digest}")


def message_to_sign(template: str, ticket: str, moves: Log, score: int) -> str:
    """Fill in a ticket's `message_template` for one player of a finished game."""
    return template.format(score=score, digest=round_digest(ticket, msgspec.json.encode(moves)))


def resignation_to_sign(template: str, match: str, wallets: tuple[str, str]) -> str:
    """`match` is the ticket's context, or else its id. A move that is made meanwhile changes nothing here."""
    digest = sha256(msgspec.json.encode([match, *wallets])).hexdigest()
    return template.replace("score {score}", "my resignation").format(digest=digest)


def card_message(audience: str, signed_at_ms: int, tag: str, colour: str, motto: str) -> str:
    return (
        f"Set player card on {audience} at {signed_at_ms}. No transaction, no fee. "
        f"Tag: {tag} Colour: {colour} Motto: {motto}"
    )
