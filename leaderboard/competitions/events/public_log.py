"""What the public log says of events."""

from hashlib import sha256

import msgspec
from sqlalchemy import select, union_all

from leaderboard.competitions.events.event import Event
from leaderboard.log import leaves, store
from leaderboard.storage import Connection


def setup_text(event: Event) -> str:
    """With the context, so that two events in one room do not have the same alias for it."""
    setup = {"context": event.context, "options": event.options, "seed": event.seed}
    if event.secret:
        setup["secret"] = event.secret
    return msgspec.json.encode(setup, order="sorted").decode()


def log_terms(db: Connection, event: Event) -> None:
    aliases = store.aliases(db)
    leaf = leaves.EventTerms(
        context=aliases.of(event.context),
        id=event.id if event.listed else None,
        id_hash=sha256(event.id.encode()).hexdigest(),
        type=event.kind,
        game=event.game,
        best=event.best,
        setup=aliases.of(setup_text(event)),
        starts_at=event.starts_at,
        ends_at=event.ends_at,
        tries=event.tries,
        maker=event.maker and aliases.of_player(event.maker),
        source=event.source,
        cancelled=event.cancelled,
        final=event.final,
    )
    store.append(db, leaf, about=event.context)


def was_listed(db: Connection, event: Event) -> bool:
    """Whether any of its leaves holds its id."""
    return any(leaf.id for leaf in logged_terms(db, event))


def logged_terms(db: Connection, event: Event) -> list[leaves.EventTerms]:
    logged = (select(table.c.leaf).filter_by(about=event.context) for table in (store.LEAVES, store.QUEUE))
    found = map(leaves.decode, db.scalars(union_all(*logged)).all())
    return [leaf for leaf in found if isinstance(leaf, leaves.EventTerms)]


def log_removal(db: Connection, context: str, wallet: str, at_ms: int) -> None:
    aliases = store.aliases(db)
    store.append(db, leaves.Removal(context=aliases.of(context), player=aliases.of_player(wallet), at=at_ms))


def log_uncounted(db: Connection, context: str, ticket_id: str) -> None:
    store.append(db, leaves.Uncounted(context=store.aliases(db).of(context), ticket_id=ticket_id))
