"""A wallet's tries at an event. One is spent as its ticket is given out, whatever becomes of the round.

A try is `open` until it is `posted`, `dropped` by its player, `voided` by us, or `unconfirmed`: a page game's
round that did not replay as it was played. The last two are given back.
"""

from collections.abc import Collection
from typing import Literal

import msgspec
from sqlalchemy import func, insert, select, update

from leaderboard.competitions.events import store
from leaderboard.competitions.events.event import Event
from leaderboard.competitions.events.schema import REMOVED, TRIES
from leaderboard.solo.rounds import key_of
from leaderboard.storage import Connection
from leaderboard.web.problems import Problem
from verifier.client import IssuedTicket

State = Literal["open", "posted", "dropped", "voided", "unconfirmed"]
GIVEN_BACK = ("voided", "unconfirmed")
MOST_UNCONFIRMED = 2
"""For one player in one event. Anybody can spoil a log, so each may be a free try."""

OVER = "This event is over."
NOT_RUNNING = {
    "coming": "This event has not started yet.",
    "closing": OVER,
    "finished": OVER,
    "cancelled": "This event was cancelled.",
}


def left(db: Connection, event: Event, wallet: str) -> int:
    spent = select(func.count()).where(
        TRIES.c.wallet == wallet, TRIES.c.context == event.context, TRIES.c.state.not_in(GIVEN_BACK)
    )
    return event.tries - db.execute(spent).scalar_one()


def is_removed(db: Connection, event: Event, wallet: str) -> bool:
    return db.scalar(select(REMOVED).filter_by(context=event.context, wallet=wallet)) is not None


def any_given(db: Connection, event: Event) -> bool:
    return db.scalar(select(TRIES.c.ticket_id).filter_by(context=event.context).limit(1)) is not None


def last_expiries(db: Connection, contexts: Collection[str]) -> dict[str, int]:
    """When each event's last unposted ticket expires."""
    unposted = select(TRIES.c.context, func.max(TRIES.c.expires_at)).where(TRIES.c.state != "posted")
    return dict(db.execute(unposted.where(TRIES.c.context.in_(contexts)).group_by(TRIES.c.context)).all())


def admit(db: Connection, event: Event, wallet: str, attempt: str, at_ms: int) -> IssuedTicket | None:
    """The ticket that this request was given before, or None where it may have a new one."""
    if is_removed(db, event, wallet):
        raise Problem(403, "You were removed from this event.")
    if event.cancelled:
        raise Problem(409, NOT_RUNNING["cancelled"])
    asked = select(TRIES).filter_by(wallet=wallet, context=event.context, attempt=attempt)
    if earlier := db.execute(asked).first():
        if earlier.state != "open" or earlier.expires_at <= at_ms:
            raise Problem(409, "That try is over. Start again for another.")
        return msgspec.json.decode(earlier.issued, type=IssuedTicket)
    if reason := NOT_RUNNING.get(event.phase(at_ms)):
        raise Problem(409, reason)
    if event.kind == "challenge" and wallet == event.maker:
        raise Problem(403, "This is your own challenge. Send its link to somebody else.")
    if left(db, event, wallet) <= 0:
        raise Problem(409, "You have no tries left.")
    return None


def spend(db: Connection, event: Event, attempt: str, issued: IssuedTicket, site_ms: int) -> IssuedTicket:
    """Gives the ticket to hand out. One that is not stored is never seen, so it costs nothing."""
    stored = store.locked(db, event.id)
    if earlier := admit(db, stored, issued.wallet, attempt, issued.issued_at):
        return earlier
    if (stored.game, stored.options, stored.seed) != (event.game, event.options, event.seed):
        raise Problem(409, "This event has just been changed. Try again.")
    db.execute(
        insert(TRIES).values(
            ticket_id=issued.ticket_id,
            ticket_key=key_of(issued.ticket),
            context=event.context,
            wallet=issued.wallet,
            attempt=attempt,
            state="open",
            issued_at=issued.issued_at,
            expires_at=issued.expires_at,
            expires_site_ms=site_ms + issued.expires_at - issued.issued_at,
            issued=msgspec.json.encode(issued),
        )
    )
    return issued


def find_open(db: Connection, ticket: str) -> str | None:
    """The id of a ticket, if it is an open try."""
    return db.execute(select(TRIES.c.ticket_id).filter_by(ticket_key=key_of(ticket), state="open")).scalar()


def close(db: Connection, ticket_id: str, state: State) -> None:
    db.execute(update(TRIES).filter_by(ticket_id=ticket_id, state="open").values(state=state))


def give_back_unconfirmed(db: Connection, ticket: str) -> bool:
    """Whether the ticket is a try that has been given back, now or before."""
    this_try = select(TRIES).filter_by(ticket_key=key_of(ticket))
    if not (found := db.execute(this_try).first()) or not (event := store.of_context(db, found.context)):
        return False
    store.lock_event(db, event.id)
    earlier = select(func.count()).select_from(TRIES)
    earlier = earlier.filter_by(wallet=found.wallet, context=found.context, state="unconfirmed")
    if db.execute(earlier).scalar_one() < min(MOST_UNCONFIRMED, event.tries):
        close(db, found.ticket_id, "unconfirmed")
    return db.execute(this_try).one().state in GIVEN_BACK
