"""The shapes of requests and answers. Times are Unix milliseconds.

On the wire a game's setup lies flat among the other fields. Here it is gathered in `setup`, so that one
shape serves every game: `flatten` and `gather` go between the two.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import Annotated, Any, Literal, TypeAlias, TypeVar

import msgspec
from msgspec import Meta, Struct

from rules.contract import Frame, Outcome, Setup
from rules.manifest import Stat
from verifier.protocol.problems import ProblemCode

NEWEST_RECORD_FORMAT = 3
USER_PREFIX = "user:"
MAX_BATCH_ROUNDS = 100

Moves: TypeAlias = Annotated[list[list[int]], Meta(description="The game's log.")]
Wallet: TypeAlias = Annotated[str, Meta(description="A Solana address, in base58 or padded base64.")]
User: TypeAlias = Annotated[str, Meta(description="The host's own id of a player who has no wallet.")]
Context: TypeAlias = Annotated[str, Meta(description="The host's name for an event or a match.")]
Signature: TypeAlias = Annotated[Any, Meta(description="An Ed25519 signature, as the wallet handed it over.")]
Stats: TypeAlias = Annotated[Mapping[str, int], Meta(description="The figures that the game names.")]
Reason: TypeAlias = Literal[
    "ticket_invalid",
    "ticket_expired",
    "bad_signature",
    "illegal_move",
    "score_mismatch",
    "too_early",
    "seal_required",
    "seal_invalid",
    "ticket_used",
    "ticket_void",
]


class Request(Struct, forbid_unknown_fields=True, omit_defaults=True):
    pass


class TicketRequest(Request):
    """Asks for a ticket. In a match, `wallet` moves first."""

    game: str
    wallet: Wallet | None = None
    user: User | None = None
    opponent: Wallet | None = None
    opponent_user: User | None = None
    context: Context | None = None
    secret: Annotated[str, Meta(description="With a `context`, a hidden game's: 64 hex digits.")] | None = (
        None
    )
    setup: dict[str, Any] = {}


class ReplayRequest(Request):
    """Asks for a dry run, with no ticket and no ledger."""

    game: str
    moves: Moves
    frames: bool | None = None
    secret: str | None = None
    rules_hash: str | None = None
    setup: dict[str, Any] = {}


class LogSoFar(Request):
    """A round's whole log until now: to be sealed, or with the next move at its end."""

    ticket: str
    moves: Moves


class Resignation(Request):
    """A player gave up a match of a built-in game, when its clock read `at_ms`."""

    seat: Annotated[int, Meta(ge=0, le=1)]
    at_ms: int
    signature: Signature = None


class Submission(Request):
    """A finished game. In a match, each player signs the message with their own score."""

    ticket: str
    moves: Moves
    score: int
    signature: Signature = None
    opponent_score: int | None = None
    opponent_signature: Signature = None
    seal: Annotated[str, Meta(max_length=1024)] | None = None
    resignation: Resignation | None = None


class BatchRound(Submission):
    """A round in a batch. The same round under the same key gets the same accept again, also alone."""

    idempotency_key: str | None = None


class Batch(Request):
    """Several finished games, to be judged in this order."""

    rounds: Annotated[list[BatchRound], Meta(max_length=MAX_BATCH_ROUNDS)]


class Card(Request):
    """How a player wants to be shown."""

    wallet: Wallet
    tag: str
    colour: str
    signed_at: int
    motto: str | None = None
    signature: Signature = None


class IssuedTicket(Struct, kw_only=True):
    """A ticket, and all that a page needs to play and sign its round."""

    ticket: str
    ticket_id: str
    game: str
    wallet: str
    opponent: str | None = None
    setup: Setup
    issued_at: int
    expires_at: int
    message_template: str
    context: str | None = None
    rules_hash: str | None = None
    secret_hash: str | None = None


class Accept(Struct, kw_only=True, tag_field="verdict", tag="accept"):
    """The log is legal, gives this score, and was signed by this wallet."""

    score: int
    opponent_score: int | None = None
    ticket_id: str
    game: str
    wallet: str
    opponent: str | None = None
    setup: Setup
    accepted_at: int
    witnessed: bool
    outcome: Outcome
    signals: Mapping[str, int]
    log_hash: str
    context: str | None = None
    rules_hash: str | None = None
    secret: str | None = None
    stats: Stats | None = None


class Reject(Struct, kw_only=True, omit_defaults=True, dict=True, tag_field="verdict", tag="reject"):
    """Why a round does not count. The score is the replay's, or null where there was none."""

    score: int | None
    reason: Reason
    detail: str
    game: str | None = None
    ticket_id: str | None = None
    expected_message: str | None = None
    move: int | None = None
    rule: str | None = None
    retry_after_ms: int | None = None
    accepted: dict[str, Any] | None = None

    @cached_property
    def first_accept(self) -> Accept | None:
        """With `ticket_used`, the verdict that used the ticket."""
        return None if self.accepted is None else read_answer(self.accepted, Accept)


class ReplayAccept(Struct, kw_only=True, omit_defaults=True, tag_field="verdict", tag="accept"):
    """The log of a dry run is legal."""

    score: int
    outcome: Outcome
    signals: Mapping[str, int]
    rules_hash: str | None = None
    stats: Stats | None = None
    frames: Sequence[Frame] | None = None


class ReplayReject(Struct, kw_only=True, omit_defaults=True, tag_field="verdict", tag="reject"):
    """The first illegal move of a dry run, and the board that it was tried on."""

    score: None
    reason: Literal["illegal_move"]
    move: int
    rule: str
    detail: str
    board: str
    frames: Sequence[Frame] | None = None


class CardAccept(Struct, kw_only=True, tag_field="verdict", tag="accept"):
    """The wallet signed this card within the last few minutes."""

    score: None = None
    wallet: str
    tag: str
    colour: str
    motto: str
    signed_at: int


class CardReject(Struct, kw_only=True, omit_defaults=True, tag_field="verdict", tag="reject"):
    """Why a card does not count."""

    score: None
    reason: Literal["bad_signature", "card_stale"]
    detail: str
    expected_message: str | None = None


class View(Struct):
    """What the player of a hidden game may see after the moves that were taken."""

    view: Any
    over: bool
    score: int | None


class MatchView(Struct):
    """A match after its moves. In a hidden game, a seat may have its own view and `turn`, and no more."""

    views: Annotated[list[Any], Meta(description="What each seat may see.")]
    view: Annotated[Any, Meta(description="What a watcher may see.")]
    turn: Annotated[list[int], Meta(description="The seats that owe a move.")]
    over: bool
    scores: list[int]
    outcome: Annotated[Outcome, Meta(description="How the match ends if nobody moves again.")]


class Seal(Struct):
    """Proof of when a log existed, to send with its submission."""

    seal: str


class Record(Submission, kw_only=True):
    """An accepted round, with all that is needed to check it again."""

    audience: str
    verdict: Any
    format: int


class Feed(Struct, omit_defaults=True):
    """Accepted rounds, and the cursor to go on from. With `game`, an empty page may promise `more`."""

    records: list[Record]
    cursor: str
    more: bool | None = None


class Game(Struct, omit_defaults=True):
    """A game on offer, with a description of each field of its setup. A folder game has the later fields."""

    name: str
    players: int
    clock_ms: int
    setup_fields: dict[str, str]
    rules_hash: str | None = None
    title: str | None = None
    best: Literal["high", "low"] | None = None
    unit: str | None = None
    ticks_per_s: int | None = None
    real_time: bool | None = None
    hidden: bool | None = None
    max_moves: int | None = None
    move_numbers: int | None = None
    options: dict[str, list[str]] | None = None
    rule_files: list[str] | None = None
    turn_ms: int | None = None
    stats: dict[str, Stat] | None = None


class Games(Struct):
    """The rulesets on offer, and the audience that signed messages name."""

    audience: str
    games: list[Game]


class Receipt(Struct):
    """An accept as a compact JWS. Its claims hold the whole accept as `verdict`."""

    receipt: str


class PublicKey(Struct):
    """A JSON Web Key that checks receipts."""

    kty: Literal["OKP"]
    crv: Literal["Ed25519"]
    alg: Literal["EdDSA"]
    use: Literal["sig"]
    kid: str
    x: str


class PublicKeys(Struct):
    """A JSON Web Key Set. The first key signs today's receipts."""

    keys: list[PublicKey]


class Health(Struct):
    """All is well."""

    status: Literal["ok"] = "ok"


class ProblemDetails(Struct, omit_defaults=True):
    """An answer that is no verdict, as in RFC 9457."""

    type: str
    title: str
    status: int
    detail: str
    missed: int | None = None
    code: ProblemCode | None = None


class BatchAnswers(Struct):
    """For each round of a batch, in its order: a verdict, or a problem of its own."""

    answers: list[Any]


WithSetup = TypeVar("WithSetup", bound=Struct)


def is_user(player: str) -> bool:
    return player.startswith(USER_PREFIX)


def flatten(message: IssuedTicket | Accept) -> dict[str, Any]:
    """Give a message's fields as they go on the wire. One that does not apply is left out."""
    config = message.__struct_config__
    fields: dict[str, Any] = {config.tag_field: config.tag} if config.tag_field else {}
    for name, value in zip(message.__struct_fields__, msgspec.structs.astuple(message), strict=True):
        if value is not None:
            fields[name] = value
    fields.update(fields.pop("setup"))
    return fields


def gather(fields: Mapping[str, Any], shape: type[WithSetup]) -> WithSetup:
    """Read a message from the wire. What its shape does not name goes in `setup`."""
    named = _own_names(shape)
    if isinstance(fields.get("stats"), str | int):  # a game without figures may have an option of that name
        named.discard("stats")
    own = {name: value for name, value in fields.items() if name in named}
    setup = {name: value for name, value in fields.items() if name not in named}
    return msgspec.convert({**own, "setup": setup}, shape)


def read_answer(
    fields: Mapping[str, Any], shape: type[WithSetup], declared: Collection[str] | None = None
) -> WithSetup:
    """As `gather`, but leave out what a newer verifier added. Unless `declared` says, any scalar is setup."""
    if declared is None:
        declared = [name for name, value in fields.items() if value is None or type(value) in (int, str)]
    known = _own_names(shape).union(declared)
    return gather({name: value for name, value in fields.items() if name in known}, shape)


def _own_names(shape: type[Struct]) -> set[str | None]:
    return {*shape.__struct_fields__, shape.__struct_config__.tag_field} - {"setup"}
