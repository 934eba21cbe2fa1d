"""A match as data. Every time here is by the site's clock, which ignores steps of the host's."""

from typing import Any, Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from leaderboard.catalog.position import Pace, Position, RemoteRules
from rules import Outcome
from verifier.client import IssuedTicket, MatchView

Status = Literal["ready_check", "called_off", "playing", "signing", "verified", "unrecorded"]


class Origin(Struct, frozen=True):
    """What made a match, such as the queue. The engine only keeps it, for whoever hears of the end."""

    kind: str
    id: str | None = None


class Ticket(Struct, frozen=True):
    text: str
    id: str
    message_template: str
    received_at: int
    expires_at: int

    @classmethod
    def received(cls, issued: IssuedTicket, now_ms: int) -> Self:
        """The verifier's clock need not agree with ours, so only the ticket's lifetime is taken from it."""
        expires_at = now_ms + issued.expires_at - issued.issued_at
        return cls(issued.ticket, issued.ticket_id, issued.message_template, now_ms, expires_at)


class Stopwatch(Struct, frozen=True):
    """Read `reading_ms` at `since_ms`, and has run since then but for `excused_ms` of our outages."""

    since_ms: int | None
    """None until the next event starts it."""
    reading_ms: int = 0
    excused_ms: int = 0

    def read(self, now_ms: int) -> int:
        if self.since_ms is None:
            return self.reading_ms
        return self.reading_ms + max(0, now_ms - self.since_ms - self.excused_ms)

    def reaches_at(self, reading_ms: int) -> int:
        if self.since_ms is None or reading_ms <= self.reading_ms:
            return 0
        return self.since_ms + self.excused_ms + reading_ms - self.reading_ms

    def lap(self, now_ms: int) -> "Stopwatch":
        """Fix the reading so far, which no outage recorded later can take back."""
        return Stopwatch(max(now_ms, self.since_ms or 0), self.read(now_ms))


class Seat(Struct, frozen=True):
    wallet: str
    ready: bool = False
    confirmed_at: int | None = None
    """When its page last said that it is still there, once both were ready."""
    moves_made: int = 0
    last_sent: tuple[int, list[int]] | None = None
    """The index and the path of its last move, by which a repeat is known."""
    signature: Any = None


class Views(Struct, frozen=True):
    """What a folder's rules last said of its match. It is stored, so any process can show it at any time."""

    seats: tuple[Any, Any]
    watcher: Any
    turn: list[int]
    scores: list[int]

    @classmethod
    def of(cls, answer: MatchView) -> Self:
        return cls((answer.views[0], answer.views[1]), answer.view, list(answer.turn), list(answer.scores))

    def seen_from(self, seat: int | None) -> Any:
        return self.watcher if seat is None else self.seats[seat]


class Proposal(Struct, frozen=True):
    """An entry for a folder's log, on which the verifier has yet to rule."""

    number: int
    """Its place in the log."""
    move: list[int]
    sent: tuple[int, list[int]] | None
    """The index and the path that its page sent. None for a resignation."""
    arrived_at: int
    reading_ms: int


class SignedResignation(Struct, frozen=True):
    """From a built-in game, whose log has no entry for one. Its seat holds its signature."""

    seat: int
    match: str
    """What the signed line calls the match. Any later ticket must have this as its context."""


class StoredMatch(Struct, frozen=True, kw_only=True):
    """All of a match but its log, so its size does not depend on the number of moves."""

    id: str
    game: str
    origin: Origin
    context: str | None = None
    """What its tickets and its record carry, if whoever made it asked for that."""
    setup: dict[str, int | str | None] = {}
    pace: Pace = Pace()
    seats: tuple[Seat, Seat]
    """The first holds the ticket."""
    ticket: Ticket
    status: Status
    ready_by: int = 0
    """When the ready check lapses."""
    declined_by: int | None = None
    interrupted: bool = False
    """It was called off after its start, for an outage of ours."""
    aborted_by: int | None = None
    resignation: SignedResignation | None = None
    views: Views | None = None
    proposal: Proposal | None = None
    stopwatch: Stopwatch
    """The game's clock while playing. After the end, how long the result has waited to be signed."""
    last_move_ms: int = 0
    outcome: Outcome
    """While playing, how the match ends if nobody moves again. Once verified, the verifier's."""
    seal: str | None = None
    retry_at: int = 0
    held_up: bool = False
    """It waits for the verifier. If it is being played, its clock stands still."""
    renewed: bool = False
    witnessed: bool = False

    @property
    def wallets(self) -> tuple[str, str]:
        return self.seats[0].wallet, self.seats[1].wallet

    @property
    def ready(self) -> tuple[bool, bool]:
        return self.seats[0].ready, self.seats[1].ready

    @property
    def signed(self) -> tuple[bool, bool]:
        return self.seats[0].signature is not None, self.seats[1].signature is not None

    @property
    def move_count(self) -> int:
        return self.seats[0].moves_made + self.seats[1].moves_made

    @property
    def both_moved(self) -> bool:
        return all(seat.moves_made for seat in self.seats)

    @property
    def started(self) -> bool:
        return self.status not in ("ready_check", "called_off")

    @property
    def has_result(self) -> bool:
        return self.started and self.status != "playing"

    @property
    def has_ended(self) -> bool:
        """With a result or without, after it had started."""
        return self.has_result or self.interrupted or self.aborted_by is not None

    @property
    def can_abort(self) -> bool:
        """Whoever gave a match a context counts on its result."""
        return self.status == "playing" and not self.both_moved and self.context is None

    @property
    def ticket_context(self) -> str | None:
        """That of its next ticket. The same log needs the same seed, and only a context may choose one."""
        if self.resignation:
            return self.resignation.match
        return self.context or (f"match:{self.id}" if "seed" in self.setup else None)

    @property
    def resignation_name(self) -> str:
        """What a signed resignation calls it."""
        return self.ticket_context or self.ticket.id

    @property
    def closed(self) -> bool:
        return self.status in ("called_off", "verified", "unrecorded")

    def with_seat(self, seat: int, **changes: object) -> Self:
        changed = replace(self.seats[seat], **changes)
        return replace(self, seats=(self.seats[0], changed) if seat else (changed, self.seats[1]))

    def excusing(self, total_ms: int) -> Self:
        return replace(self, stopwatch=replace(self.stopwatch, excused_ms=total_ms))

    @property
    def deadline_ms(self) -> int:
        """The reading of the game's clock from which no move is taken."""
        return self.outcome.duration_ms + self.pace.grace_ms

    def played_ms(self, now_ms: int) -> int:
        """While playing, the game's clock as if it had no end. It is negative during the countdown."""
        since_ms = self.stopwatch.since_ms
        if self.pace.countdown_ms and not self.move_count and since_ms is not None and now_ms < since_ms:
            return now_ms - since_ms
        reading_ms = self.stopwatch.reading_ms if self.held_up else self.stopwatch.read(now_ms)
        return max(reading_ms, self.last_move_ms)

    def clock_ms(self, now_ms: int) -> int:
        if self.status != "playing":
            return self.outcome.duration_ms if self.started else 0
        return min(self.played_ms(now_ms), self.outcome.duration_ms)

    def is_out_of_time(self, now_ms: int) -> bool:
        return self.status == "playing" and self.played_ms(now_ms) >= self.deadline_ms

    def exposed_span(self, now_ms: int) -> tuple[int, int]:
        """From when and until when an outage bears on the match."""
        since_ms = now_ms if self.stopwatch.since_ms is None else self.stopwatch.since_ms
        if self.status == "playing" and not self.pace.can_pause:
            return since_ms - self.pace.countdown_ms, min(now_ms, since_ms + self.deadline_ms)
        return since_ms, now_ms


class Match(StoredMatch, frozen=True, kw_only=True):
    position: Position | RemoteRules

    @property
    def is_remote(self) -> bool:
        return isinstance(self.position, RemoteRules)

    @property
    def is_hidden(self) -> bool:
        return isinstance(self.position, RemoteRules) and self.position.manifest.hidden

    @property
    def can_renew(self) -> bool:
        """Whether its log would hold under a new ticket. In a hidden game, each has a secret of its own."""
        return not self.is_hidden

    @property
    def owing(self) -> list[int]:
        """The seats whose turn it is. In real time, that is both."""
        if isinstance(self.position, RemoteRules):
            return self.views.turn if self.views else []
        return [0, 1] if self.position.turn is None else [self.position.turn]
