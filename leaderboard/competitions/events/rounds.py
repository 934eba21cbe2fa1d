"""An event's side of a round: its ticket, its place on the board, and a try that is given back."""

from typing import Annotated, Any

import msgspec
from aiohttp import web
from msgspec import Meta, field
from msgspec.structs import replace
from sqlalchemy import select

from leaderboard.accepts.entries import ENTRIES
from leaderboard.accepts.feed import FEED
from leaderboard.accepts.records import Verdict
from leaderboard.boards.board import Board
from leaderboard.boards.ranking import Ranking
from leaderboard.catalog import CATALOG, Game
from leaderboard.competitions.events import dailies, store, tries
from leaderboard.competitions.events.event import Event
from leaderboard.identity.passes import signed_in
from leaderboard.storage import Connection
from leaderboard.web.app_keys import CLOCK, DATABASE, SITE_CLOCK, VERIFIER
from leaderboard.web.bodies import Body
from leaderboard.web.problems import Problem
from verifier.client import Accept, IssuedTicket, Reject

Name = Annotated[str, Meta(min_length=1, max_length=128)]

OUR_FAULT = ("ticket_void", "ticket_invalid")
"""For a ticket that is just as we gave it out: the ledger lost writes, or a key or the rules were changed."""


class TryRequest(Body):
    id: Name
    key: Name = field(name="pass")
    attempt: Name
    """The page's own name for this try. It is the same when the request is repeated."""


async def issue(app: web.Application, game: Game, wallet: str, asked: TryRequest) -> IssuedTicket:
    database, now_ms = app[DATABASE], app[CLOCK]()
    if await signed_in(app, asked.key) != wallet:
        raise Problem(401, "You are signed in as another player. Sign in again.")
    event = await database.read(dailies.find_event, app[CATALOG].solo, store.id_in(asked.id), now_ms)
    if event.game != game.name:
        raise Problem(409, f"This event is for {event.game}.")
    if earlier := await database.read(tries.admit, event, wallet, asked.attempt, now_ms):
        return earlier
    if event.kind == "daily" and not await database.read(store.of_context, event.context):
        event = await database.write(_open_the_day, event)
    issued = await app[VERIFIER].ticket(
        game.name, wallet, context=event.context, seed=event.seed, secret=event.secret, **event.options
    )
    return await database.write(tries.spend, event, asked.attempt, issued, app[SITE_CLOCK]())


async def give_back_if_voided(app: web.Application, ticket: str, reject: Reject) -> None:
    if reject.reason in OUR_FAULT and (ticket_id := await app[DATABASE].read(tries.find_open, ticket)):
        await app[FEED].catch_up()  # It may have counted before the loss.
        await app[DATABASE].write(tries.close, ticket_id, "voided")


async def give_back_unconfirmed(app: web.Application, ticket: str) -> bool:
    return await app[DATABASE].write(tries.give_back_unconfirmed, ticket)


def place_of(db: Connection, game: Game, accept: Accept | Verdict) -> tuple[Board, dict[str, Any]] | None:
    """For the player who posted it, and who has the event's link already."""
    event = store.of_context(db, accept.context or "")
    columns = select(ENTRIES.c.id, ENTRIES.c.copy_of, ENTRIES.c.stats)
    entry = db.execute(columns.filter_by(ticket_id=accept.ticket_id)).first()
    if event is None or entry is None:
        return None
    ranks = Ranking(db, event.board.name)
    standing = ranks.standing(accept.wallet)
    return event.board, {
        "event": event.id,
        "title": event.title,
        "cancelled": event.cancelled,
        "removed": tries.is_removed(db, event, accept.wallet),
        **_against_the_challenge(db, event, accept.ticket_id, game),
        "stats": entry.stats and msgspec.json.decode(entry.stats),
        "tries_left": tries.left(db, event, accept.wallet),
        "rank": ranks.rank(accept.wallet),
        "total": ranks.size(),
        "best": standing is not None and standing.entry == entry.id,
        "copy": entry.copy_of is not None,
    }


def _against_the_challenge(db: Connection, event: Event, ticket_id: str, game: Game) -> dict[str, object]:
    """The score that a challenge asks to beat, and whether this round `won`, `lost` or `tied`."""
    if event.source is None:
        return {}
    board = replace(event.board, tie_breaks=game.tie_breaks)
    figures = select(ENTRIES.c.score, ENTRIES.c.stats)
    rounds = [db.execute(figures.filter_by(ticket_id=each)).one() for each in (ticket_id, event.source)]
    ours, theirs = (board.place(score, stats and msgspec.json.decode(stats), 0, 0) for score, stats in rounds)
    return {
        "to_beat": rounds[1].score,
        "challenge": "won" if ours < theirs else "lost" if ours > theirs else "tied",
    }


def _open_the_day(db: Connection, daily: Event) -> Event:
    """Of several processes that drew a seed at once, the first to store it wins."""
    store.add(db, daily)
    return store.locked(db, daily.id)
