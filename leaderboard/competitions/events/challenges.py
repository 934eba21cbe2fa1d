"""Beat this score on this very seed: an unlisted event that is made from one of its maker's entries."""

from collections.abc import Mapping

from sqlalchemy import select

from leaderboard.accepts.access import NO_EVENT_OF_OURS, WHY_CLOSED
from leaderboard.accepts.entries import ENTRIES, VISIBLE
from leaderboard.accepts.records import read_record
from leaderboard.catalog import Game
from leaderboard.competitions.events import makers, store
from leaderboard.competitions.events.event import Event, new_context, new_id
from leaderboard.competitions.makers import By, check_may_make
from leaderboard.competitions.terms import DAY_MS
from leaderboard.storage import Connection
from leaderboard.web.problems import Problem

MAX_A_DAY = 50
CHALLENGE_TRIES = 3
CHALLENGE_MS = 7 * DAY_MS


def make(db: Connection, by: By, ticket_id: str, games: Mapping[str, Game], now_ms: int) -> Event:
    """An entry has one challenge at a time, so asking again gives the same link."""
    text = db.scalar(select(ENTRIES.c.record).where(ENTRIES.c.ticket_id == ticket_id, VISIBLE))
    record = read_record(text) if text else None
    if record is None or (game := games.get(record.verdict.game)) is None:
        raise Problem(404, "No round on the boards has this id.")
    if by not in (None, record.verdict.wallet):
        raise Problem(403, "A challenge is sent from a round of your own.")
    game.check_open()
    if game.hidden:
        raise Problem(409, f"{game.title} has a secret for each round, so no two can be played on one seed.")
    if (context := record.verdict.context) is not None:
        event_of_round = store.facts(db, context)
        if not (event_of_round and event_of_round.is_open_to_view):
            raise Problem(403, WHY_CLOSED["event"] if event_of_round else NO_EVENT_OF_OURS)
    for event in makers.unfinished_by(db, by, "challenge", now_ms):
        if event.source == ticket_id:
            return event
    made_today = makers.made_today(by, "challenge", now_ms)
    check_may_make(db, by, "challenge", made_today=made_today, most_a_day=MAX_A_DAY)
    event = Event(
        id=new_id(),
        context=new_context(),
        kind="challenge",
        title=f"{game.title} challenge",
        game=game.name,
        best=game.best,
        options={name: record.fields[name] for name in game.options},
        seed=record.fields["seed"],
        starts_at=now_ms,
        ends_at=now_ms + CHALLENGE_MS,
        tries=CHALLENGE_TRIES,
        listed=False,
        maker=by,
        made_at=now_ms,
        source=ticket_id,
    )
    store.add(db, event)
    return event
