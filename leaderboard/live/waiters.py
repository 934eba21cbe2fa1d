"""The list of all who wait for a match, on every process, and who among them plays whom."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import asdict
from sqlalchemy import bindparam, delete, func, select

from leaderboard.identity.hidden import HIDDEN
from leaderboard.live import invitations, store
from leaderboard.live.match import Match
from leaderboard.live.tables import INVITATIONS, MATCHES, NO_SHOWS, SEATS, WAITERS
from leaderboard.storage import Connection, lock, publish

CHANNEL = "lobby"
"""Says that the list has changed, or names a waiter's connection whose match waits for the verifier."""


class Waiter(Struct, frozen=True):
    connection: str
    process: str
    game: str
    wallet: str
    invitation_id: str | None = None
    """With none, any opponent will do."""
    inviter: str | None = None

    def suits(self, other: "Waiter") -> bool:
        wallets = (self.wallet, other.wallet)
        return self.wallet != other.wallet and self.inviter in (None, *wallets)


class Underway(Struct, frozen=True):
    """The match that a waiter is playing, or that their invitation has become."""

    id: str
    game: str


Listing = dict[Waiter, Underway | None]
"""In the order of arrival."""

_INVITED_MATCH = invitations.match_of(WAITERS.c.invitation_id).correlate(WAITERS).scalar_subquery()
_LISTING = (
    select(*(WAITERS.c[name] for name in Waiter.__struct_fields__), MATCHES.c.id, MATCHES.c.game)
    .outerjoin_from(WAITERS, SEATS, (SEATS.c.wallet == WAITERS.c.wallet) & SEATS.c.playing)
    .outerjoin(MATCHES, MATCHES.c.id == func.coalesce(SEATS.c.match_id, _INVITED_MATCH))
    .order_by(WAITERS.c.id)
)
_KEPT_BACK = (
    select(WAITERS.c.connection, NO_SHOWS.c.waits_until, HIDDEN.c.subject)
    .outerjoin_from(WAITERS, NO_SHOWS, NO_SHOWS.c.wallet == WAITERS.c.wallet)
    .outerjoin(HIDDEN, HIDDEN.c.subject == WAITERS.c.wallet)
    .where(WAITERS.c.invitation_id.is_(None))
    .where((NO_SHOWS.c.waits_until > bindparam("now")) | HIDDEN.c.subject.is_not(None))
)


def listing(db: Connection) -> Listing:
    return {
        Waiter(*waiter): Underway(match_id, game) if match_id else None
        for *waiter, match_id, game in db.execute(_LISTING)
    }


def uninvited(db: Connection) -> set[str]:
    """The connections that wait on an invitation which has been withdrawn, and has become no match."""
    gone = WAITERS.c.invitation_id.not_in(select(INVITATIONS.c.id)) & _INVITED_MATCH.is_(None)
    invited = ~WAITERS.c.invitation_id.startswith(invitations.REMATCH)
    return set(db.scalars(select(WAITERS.c.connection).where(invited, gone)))


def kept_back(db: Connection, now_ms: int) -> dict[str, int | None]:
    """The connections that may not be paired with a stranger, each with how much longer.

    That is None for a wallet that a review hides, since its opponent would play for nothing.
    """
    rows = db.execute(_KEPT_BACK, {"now": now_ms})
    return {connection: None if hidden else until_ms - now_ms for connection, until_ms, hidden in rows}


def amend(db: Connection, arrived: Sequence[Waiter], left: Collection[Waiter]) -> Listing:
    # An arrival may be listed already, by a write whose answer was lost.
    connections = [waiter.connection for waiter in (*arrived, *left)]
    db.execute(delete(WAITERS).where(WAITERS.c.connection.in_(connections)))
    for waiter in arrived:
        db.execute(WAITERS.insert(), asdict(waiter))
    _announce(db, [*arrived, *left])
    return listing(db)


def seat(db: Connection, pair: tuple[Waiter, Waiter], match: Match) -> None:
    """Store the pair's match, if both still wait, any invitation stands, and neither has got another."""
    lock(db, "invitations")
    invitation_id = pair[0].invitation_id
    listed = select(func.count()).where(WAITERS.c.connection.in_([waiter.connection for waiter in pair]))
    if db.scalar(listed) == len(pair) and (invitation_id is None or invitations.is_open(db, invitation_id)):
        store.start(db, match, invitation_id)
    _announce(db, pair)


def _announce(db: Connection, changed: Iterable[Waiter]) -> None:
    publish(db, CHANNEL, "")
    for invitation_id in {waiter.invitation_id or "" for waiter in changed}:
        if invitation_id.startswith(invitations.REMATCH):
            publish(db, invitation_id, "")


def pairs(waiters: Iterable[Waiter]) -> Iterator[tuple[Waiter, Waiter]]:
    """Each has first the one who has waited longer."""
    unpaired: dict[tuple[str, str | None], list[Waiter]] = {}
    paired: set[str] = set()  # Wallets and invitations.
    for waiter in waiters:
        if waiter.wallet in paired or waiter.invitation_id in paired:
            continue
        earlier = unpaired.setdefault((waiter.game, waiter.invitation_id), [])
        rival = next((each for each in earlier if each.wallet not in paired and each.suits(waiter)), None)
        if rival is None:
            earlier.append(waiter)
            continue
        earlier.remove(rival)
        paired.update(filter(None, (rival.wallet, waiter.wallet, waiter.invitation_id)))
        yield rival, waiter
