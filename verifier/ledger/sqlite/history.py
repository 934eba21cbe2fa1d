"""What the database knows of its own past, and which tickets it can therefore vouch for."""

import secrets
from collections.abc import Iterable

from msgspec import Struct

from verifier.ledger.contract import Claim, Take
from verifier.ledger.timeline import read_stamp

_FORMER_ERAS_KEPT = 16


class Reader(Struct, array_like=True):
    number: int
    """The last record that it has."""
    heard_at_ms: int


class History(Struct):
    era: str = ""
    """Changes with every loss and at no other time, so it is the timeline's id too."""
    trusted_from_ms: int = 0
    """The wall clock when the era began."""
    now_ms: int = 0
    """The timeline's time. Between deletions it moves on in the mark alone."""
    takes: int = 0
    former_eras: list[str] = []
    bridge: tuple[str, int] | None = None
    """The former era, and the time after which its stamps count. See `timeline.py`."""
    latest_stamp_ms: int = 0
    """The latest stamp that was used while it was ahead of `now_ms`."""
    unstamped_until_ms: int = 0
    """Every ticket that was used with no stamp was issued before this."""
    upgraded_at_ms: int = 0
    """The wall clock when format 1 ended, which had been forgetting by that clock."""
    witness: str = ""
    """The identity of the file that `witness.py` keeps."""
    readers: dict[str, Reader] = {}
    """The feed's named readers, with the one that was heard last at the end."""

    def begin_era(self, wall_ms: int, seen_era: str, seen_now_ms: int) -> None:
        """Void what was issued until now. The noticing worker says which timeline it last saw, if any."""
        if seen_era:
            self.now_ms = max(self.now_ms, seen_now_ms)
        elif not self.era:
            self.now_ms = wall_ms
        former = dict.fromkeys(filter(None, [seen_era, self.era, *self.former_eras]))
        self.former_eras = list(former)[:_FORMER_ERAS_KEPT]
        self.bridge = (seen_era, seen_now_ms) if seen_era else None
        self.era = secrets.token_hex(6)
        self.trusted_from_ms = max(self.trusted_from_ms, wall_ms)

    def move_bridge(self, seen_era: str, latest_stamp_ms: int) -> bool:
        """Void the stamps that a worker knew of before it heard of the loss. Tell whether that is news."""
        if not (self.bridge and self.bridge[0] == seen_era and self.bridge[1] < latest_stamp_ms):
            return False
        self.bridge = seen_era, latest_stamp_ms
        return True

    def note_use(self, tickets: Iterable[Claim | Take]) -> bool:
        """Note what a later loss must void, however early the clocks. Tell whether that is news."""
        before = self.latest_stamp_ms, self.unstamped_until_ms
        for ticket in tickets:
            if ticket.stamp is None:
                self.unstamped_until_ms = max(self.unstamped_until_ms, ticket.issued_at_ms + 1)
            elif (at_ms := read_stamp(ticket.stamp)[1]) > self.now_ms:
                self.latest_stamp_ms = max(self.latest_stamp_ms, at_ms)
        return before != (self.latest_stamp_ms, self.unstamped_until_ms)

    def keep_until_ms(self, ticket: Claim | Take) -> int | None:
        """Give the time until which a ticket's writes are kept, or None if any may be lost or forgotten."""
        is_new_by_wall = ticket.issued_at_ms >= self.trusted_from_ms
        if ticket.stamp is None:
            at_ms = ticket.issued_at_ms
            is_new = is_new_by_wall and ticket.remember_until_ms >= self.upgraded_at_ms
        else:
            era, at_ms = read_stamp(ticket.stamp)
            is_bridged = self.bridge is not None and era == self.bridge[0] and at_ms > self.bridge[1]
            is_new = era == self.era or (is_bridged and is_new_by_wall)
        until_ms = at_ms + ticket.remember_until_ms - ticket.issued_at_ms
        return until_ms if is_new and until_ms >= self.now_ms else None
