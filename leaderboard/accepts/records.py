"""What the leaderboard reads of a record from the verifier's feed."""

import re
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from leaderboard.identity.erased import is_erased
from rules import Outcome

MAX_SCORE = 2**53 - 1
LAST_MS = 253_370_764_800_000
"""The start of the year 9999."""

Name = Annotated[str, Meta(min_length=1, max_length=256)]
Score = Annotated[int, Meta(ge=-MAX_SCORE, le=MAX_SCORE)]


class Unreadable(ValueError):
    """This release cannot read the record."""


class Verdict(Struct):
    ticket_id: Name
    game: Name
    wallet: Name
    score: Score
    accepted_at: Annotated[int, Meta(ge=0, le=LAST_MS)]
    witnessed: bool
    outcome: Outcome
    signals: dict[str, Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]]
    log_hash: Name
    opponent: Name | None = None
    context: str | None = None


class Record(Struct):
    audience: str
    verdict: Verdict
    fields: dict[str, Any]
    """The verdict as it was written. A game's setup lies among these."""
    moves: msgspec.Raw
    """As JSON, since a log of several MB is seldom needed as anything else."""
    text: bytes

    @property
    def room(self) -> str | None:
        """The code of its room. A game folder has no rooms, but may have such an option."""
        return None if "rules_hash" in self.fields else self.fields.get("room")

    @property
    def stats(self) -> dict[str, int] | None:
        """A game with none may have an option of that name."""
        stats = self.fields.get("stats")
        return stats if isinstance(stats, dict) else None

    @property
    def is_erased(self) -> bool:
        """One of its players was, so it no longer has its ticket and its signatures."""
        return any(map(is_erased, (self.verdict.wallet, self.verdict.opponent or "")))


class _Written(Struct):
    format: Literal[1, 2, 3]
    audience: str
    verdict: dict[str, Any]
    moves: msgspec.Raw


def without_player(record: Record, player: str, stand_in: str) -> Record:
    """Only what tables need. A match keeps its moves, which are the opponent's too."""
    fields = record.fields | {
        seat: stand_in for seat in ("wallet", "opponent") if record.fields.get(seat) == player
    }
    moves = record.moves
    if record.verdict.opponent is None:
        fields, moves = fields | {"signals": {}}, msgspec.Raw(b"[]")
    return read_record(msgspec.json.encode(_Written(2, record.audience, fields, moves)))


def ticket_id_in(typed: str) -> str:
    """Read a ticket id, or a replay's link, without what a chat or a program has put after it."""
    in_link = re.search(r"(?:replay|entries)(?:[/=]|%2F)([\w-]+)", typed, re.ASCII)
    found = in_link or re.search(r"([\w-]+)", typed, re.ASCII)
    return found[1] if found else ""


def read_record(text: bytes) -> Record:
    try:
        written = msgspec.json.decode(text, type=_Written)
        verdict = msgspec.convert(written.verdict, Verdict)
        msgspec.convert(written.verdict.get("stats"), dict[Name, Score] | str | int | None)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise Unreadable(str(error)) from error
    if memoryview(written.moves)[0] != ord("["):
        raise Unreadable("Its moves are not a list")
    return Record(written.audience, verdict, written.verdict, written.moves, text)
