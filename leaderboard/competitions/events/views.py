"""Events as the public sees them. Until one is open to view, nothing here holds its seed or its room."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
from msgspec import Struct
from sqlalchemy import ColumnElement, Select, or_, select, union

from leaderboard.accepts.entries import ENTRIES, VISIBLE
from leaderboard.boards import pages
from leaderboard.boards.ranking import Ranking
from leaderboard.catalog import Game
from leaderboard.catalog.versions import newest
from leaderboard.competitions.events import dailies, store, tries
from leaderboard.competitions.events.event import Event, EventKind, Phase
from leaderboard.competitions.events.schema import EVENTS, REMOVED, TRIES
from leaderboard.competitions.lists import on_page, paging
from leaderboard.identity.players import Player, find_player
from leaderboard.storage import Connection


class Round(Struct):
    ticket_id: str
    score: int
    stats: dict[str, int] | None
    player: Player


class Part(Struct):
    """One wallet's part in an event."""

    tries_left: int
    scores: list[int | None]
    """One for each spent try, in order. None where it was not posted, or does not count."""
    given_back: int
    rank: int | None
    best: Round | None
    removed: bool
    streak: int | None


class View(Struct, kw_only=True):
    id: str
    kind: EventKind
    phase: Phase
    title: str
    game: str
    options: dict[str, str]
    in_a_room: bool
    shared_secret: bool
    seed: int | None
    starts_at: int
    ends_at: int
    last_ticket_expires_at: int | None
    tries: int
    listed: bool
    featured: bool
    open_to_view: bool
    maker: Player | None
    to_beat: Round | None
    players: int
    leader: pages.Row | None
    you: Part | None


class Viewer(Struct, frozen=True):
    games: Mapping[str, Game]
    wallet: str | None
    now_ms: int
    signed_in: bool = False


def one(db: Connection, viewer: Viewer, event_id: str) -> View:
    return views_of(db, viewer, [dailies.find_event(db, viewer.games, event_id, viewer.now_ms)])[0]


def views_of(db: Connection, viewer: Viewer, events: Sequence[Event]) -> list[View]:
    """A few queries for them all. Only a maker, a challenge and the viewer's own tries cost more."""
    leaders = pages.leaders(db, [event.board for event in events])
    expiries = tries.last_expiries(db, [event.context for event in events])
    parts = _parts(db, events, viewer.wallet, viewer.now_ms) if viewer.wallet else {}
    return [
        _view(
            db, viewer, event, leaders.get(event.board.name), expiries.get(event.context), parts.get(event.id)
        )
        for event in events
    ]


def _view(
    db: Connection,
    viewer: Viewer,
    event: Event,
    top: tuple[int, pages.Row] | None,
    expiry: int | None,
    part: Part | None,
) -> View:
    players, leader = top or (0, None)
    is_the_maker = viewer.signed_in and viewer.wallet == event.maker
    knows_the_room = is_the_maker or (event.is_open_to_view and not event.listed)
    return View(
        id=event.id,
        kind=event.kind,
        phase=event.phase(viewer.now_ms),
        title=event.title,
        game=event.game,
        options={} if event.in_a_room and not knows_the_room else event.options,
        in_a_room=event.in_a_room,
        shared_secret=event.secret is not None,
        seed=event.seed if event.is_open_to_view and players else None,
        starts_at=event.starts_at,
        ends_at=event.ends_at,
        last_ticket_expires_at=expiry,
        tries=event.tries,
        listed=event.listed,
        featured=event.featured,
        open_to_view=event.is_open_to_view,
        maker=find_player(db, event.maker) if event.maker else None,
        to_beat=_round(db, ENTRIES.c.ticket_id == event.source) if event.source else None,
        players=players,
        leader=leader,
        you=part,
    )


def today(db: Connection, viewer: Viewer) -> dict[str, list[View]]:
    """Each game's daily challenge, and the featured events."""
    ids = [dailies.daily_id(game.name, viewer.now_ms) for game in newest(viewer.games.values())]
    hidden = set(db.scalars(select(EVENTS.c.id).where(EVENTS.c.id.in_(ids), ~store.SHOWN)))
    stored = {event.id: event for event in store.find_all(db, select(EVENTS).where(EVENTS.c.id.in_(ids)))}
    days = (stored.get(each) or dailies.unplayed(viewer.games, each, viewer.now_ms) for each in ids)
    shown = [day for day in days if day and day.id not in hidden and not viewer.games[day.game].archived]
    featured = on_page(_shown(viewer, listed("open", viewer.now_ms)).filter_by(featured=True), 1)
    return {"dailies": views_of(db, viewer, shown), "featured": _views(db, viewer, featured)}


def listed(which: str, now_ms: int) -> Select[Any]:
    """Community events that are `open`, the soonest to end first, or `past`, the latest first."""
    events = select(EVENTS).filter_by(kind="community", listed=True, cancelled=False)
    if which == "past":
        return events.where(EVENTS.c.ends_at <= now_ms).order_by(EVENTS.c.ends_at.desc())
    return events.where(EVENTS.c.ends_at > now_ms).order_by(EVENTS.c.starts_at > now_ms, EVENTS.c.ends_at)


def past_days(game: str, now_ms: int) -> Select[Any]:
    days = select(EVENTS).filter_by(kind="daily", game=game)
    return days.where(EVENTS.c.ends_at <= now_ms).order_by(EVENTS.c.ends_at.desc())


def made_or_joined_by(wallet: str) -> Select[Any]:
    joined = EVENTS.c.context.in_(select(TRIES.c.context).filter_by(wallet=wallet))
    own = select(EVENTS).where(EVENTS.c.kind != "daily", or_(EVENTS.c.maker == wallet, joined))
    return own.order_by(EVENTS.c.ends_at.desc())


def page_of(db: Connection, viewer: Viewer, events: Select[Any], page: int) -> dict[str, object]:
    shown = _shown(viewer, events)
    return {"events": _views(db, viewer, on_page(shown, page)), **paging(db, shown)}


def _shown(viewer: Viewer, events: Select[Any]) -> Select[Any]:
    return events.where(store.SHOWN, EVENTS.c.game.in_(viewer.games)).order_by(EVENTS.c.id)


def _views(db: Connection, viewer: Viewer, events: Select[Any]) -> list[View]:
    return views_of(db, viewer, store.find_all(db, events))


def _parts(db: Connection, events: Sequence[Event], wallet: str, now_ms: int) -> dict[str, Part]:
    contexts = [event.context for event in events]
    own = (
        select(each.c.context).filter_by(wallet=wallet).where(each.c.context.in_(contexts))
        for each in (TRIES, REMOVED)
    )
    joined = set(db.scalars(union(*own)))
    streaks = dailies.streaks(db, [event.game for event in events if event.kind == "daily"], wallet, now_ms)
    parts = {}
    for event in events:
        streak = streaks[event.game] if event.kind == "daily" else None
        untouched = Part(event.tries, [], 0, None, None, False, streak)
        parts[event.id] = _part(db, event, wallet, streak) if event.context in joined else untouched
    return parts


def _part(db: Connection, event: Event, wallet: str, streak: int | None) -> Part:
    counts = (ENTRIES.c.ticket_id == TRIES.c.ticket_id, ENTRIES.c.copy_of.is_(None), VISIBLE)
    score = select(ENTRIES.c.score).where(*counts).scalar_subquery()
    own = select(TRIES.c.state, score).where(TRIES.c.wallet == wallet, TRIES.c.context == event.context)
    taken = db.execute(own.order_by(TRIES.c.issued_at)).all()
    scores = [score for state, score in taken if state not in tries.GIVEN_BACK]
    ranks = Ranking(db, event.board.name)
    standing = ranks.standing(wallet)
    return Part(
        tries_left=event.tries - len(scores),
        scores=scores,
        given_back=len(taken) - len(scores),
        rank=ranks.rank(wallet),
        best=_round(db, ENTRIES.c.id == standing.entry) if standing else None,
        removed=tries.is_removed(db, event, wallet),
        streak=streak,
    )


def _round(db: Connection, condition: ColumnElement[bool]) -> Round:
    entry = db.execute(
        select(ENTRIES.c.ticket_id, ENTRIES.c.score, ENTRIES.c.stats, ENTRIES.c.wallet).where(condition)
    ).one()
    return Round(
        entry.ticket_id,
        entry.score,
        entry.stats and msgspec.json.decode(entry.stats),
        find_player(db, entry.wallet),
    )
