"""What a leaf can say. Each is one JSON object, with its `kind` and its `format`.

A leaf is for ever. It holds no title, reason, seed or unlisted link. A player, a context, a room and a
log's hash stand as aliases. In format 1, a wallet stood as it is, and no leaf told of a room. Times are Unix
milliseconds.
"""

from typing import Literal

import msgspec
from msgspec import UNSET, Struct, UnsetType

from leaderboard.log.tiles import MAX_LEAF_BYTES


class UnreadableLeaf(ValueError):
    """It is damaged, or of a later release."""


class _Leaf(Struct, frozen=True, kw_only=True, tag_field="kind"):
    format: Literal[1, 2] = 2


class Accept(_Leaf, frozen=True, kw_only=True, tag="accept"):
    """A round or a match that counts here. A game's accepts are in the order that its tables took them."""

    ticket_id: str
    game: str
    player: str
    opponent: str | None
    context: str | None
    room: str | None = None
    in_tournament: bool
    unplayed: bool = False
    """A player of the match never moved. It is said from version 2 of the meeting rule on."""
    score: int
    stats: dict[str, int] | UnsetType = UNSET
    result: str
    """The outcome's, for the first player."""
    accepted_at: int
    log: str
    """The alias of its `log_hash`, by which copies are found."""
    moves: int
    record: str
    """The SHA-256 of its record, in hex. The ticket in a record keeps that from being guessed."""


class Elsewhere(_Leaf, frozen=True, kw_only=True, tag="elsewhere"):
    """A round for another host's context. It is on no table, but a later round with its log is a copy."""

    game: str
    accepted_at: int
    log: str
    moves: int


class Review(_Leaf, frozen=True, kw_only=True, tag="review"):
    action: str
    """`hide`, `restore`, or one that changes no table."""
    subject: str
    """A ticket id, or else an alias."""
    at: int


class Erasure(_Leaf, frozen=True, kw_only=True, tag="erasure"):
    """A player's data was deleted. Their rounds leave the tables, and their matches still count."""

    player: str
    at: int


class EventTerms(_Leaf, frozen=True, kw_only=True, tag="event"):
    """An event as it is made, edited, cancelled or made final. Its latest leaf holds."""

    context: str
    id: str | None
    """None where it is unlisted."""
    id_hash: str
    """SHA-256, in hex."""
    type: str
    game: str
    best: str
    setup: str
    """The alias of its context, options and seed, as JSON. That text is this leaf's record."""
    starts_at: int
    ends_at: int
    tries: int
    maker: str | None
    source: str | None
    cancelled: bool
    final: bool


class Removal(_Leaf, frozen=True, kw_only=True, tag="removal"):
    """An event's maker took a player off its table for good."""

    context: str
    player: str
    at: int


class Uncounted(_Leaf, frozen=True, kw_only=True, tag="uncounted"):
    """An accept with an event's context that is not one of its tries, or came after its table was final."""

    context: str
    ticket_id: str


class TournamentStart(_Leaf, frozen=True, kw_only=True, tag="tournament"):
    """A tournament's terms, which no edit can change from here on."""

    tournament: str
    """Its id. Every tournament is public."""
    context: str
    """The alias by which a review names it."""
    game: str
    system: Literal["swiss", "knockout"]
    rounds: int
    seeds: list[str]
    maker: str | None


class TournamentPairing(_Leaf, frozen=True, kw_only=True, tag="pairing"):
    """A game of a tournament, as it is paired and again as it is decided. Its latest leaf holds.

    The result of a game that was played is the host's. Its accept has the same context, and may never come.
    """

    tournament: str
    context: str
    round: int
    board: int
    game: int
    first: str
    second: str | None
    result: Literal["first", "second", "draw", "neither"] | None
    walkover: bool


class TournamentExit(_Leaf, frozen=True, kw_only=True, tag="tournament exit"):
    """A player is paired no more. One who was removed also leaves the table."""

    tournament: str
    player: str
    removed: bool


class TournamentEnd(_Leaf, frozen=True, kw_only=True, tag="tournament end"):
    tournament: str
    cancelled: bool


class MeetingRule(_Leaf, frozen=True, kw_only=True, tag="meeting rule"):
    """From here on, this version of the rule in `ratings/meetings.py` says which matches are rated."""

    version: Literal[1, 2] = 1


class Rules(_Leaf, frozen=True, kw_only=True, tag="rules"):
    """The rules of a game folder. Its latest leaf holds, and they never change once the game has an entry."""

    game: str
    rules_hash: str


class NewLog(_Leaf, frozen=True, kw_only=True, tag="new log"):
    """A backup was restored. The leaves before this are the earlier log's, and any others of it are lost."""

    earlier_origin: str
    origin: str
    at: int


TournamentLeaf = TournamentStart | TournamentPairing | TournamentExit | TournamentEnd
Leaf = (
    Accept
    | Elsewhere
    | Review
    | Erasure
    | EventTerms
    | Removal
    | Uncounted
    | TournamentLeaf
    | MeetingRule
    | Rules
    | NewLog
)

_DECODER: msgspec.json.Decoder[Leaf] = msgspec.json.Decoder(Leaf)


def encode(leaf: Leaf) -> bytes:
    if len(data := msgspec.json.encode(leaf)) > MAX_LEAF_BYTES:
        raise ValueError(f"A leaf has {MAX_LEAF_BYTES} bytes at most.")
    return data


def decode(data: bytes) -> Leaf:
    try:
        return _DECODER.decode(data)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise UnreadableLeaf(str(error)) from error
