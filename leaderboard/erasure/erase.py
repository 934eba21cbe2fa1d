"""Takes a player out of every table. Where others' results rest on theirs, a stand-in takes their place."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace
from sqlalchemy import Column, ColumnElement, Table, delete, func, or_, select, update

from leaderboard.accepts import entries
from leaderboard.accepts.entries import ENTRIES, REVIEWS
from leaderboard.accepts.feed import UNREADABLE
from leaderboard.accepts.records import read_record, without_player
from leaderboard.boards import standings
from leaderboard.boards.ranking import STANDINGS, Ranking
from leaderboard.boards.standings import PLACES
from leaderboard.competitions.events.schema import EVENTS, REMOVED, TRIES
from leaderboard.competitions.tournaments import entering
from leaderboard.competitions.tournaments import store as tournaments
from leaderboard.competitions.tournaments.schema import ENTRANTS, PAIRINGS, TOURNAMENTS
from leaderboard.competitions.tournaments.tournament import UNFINISHED
from leaderboard.identity import passes
from leaderboard.identity.hidden import HIDDEN
from leaderboard.identity.names import NAMES
from leaderboard.identity.players import CARD_PREFIX, CARDS, GUESTS
from leaderboard.live import store as matches
from leaderboard.live.tables import INVITATIONS, MATCHES, NO_SHOWS, SEATS, WAITERS
from leaderboard.log.aliases import is_wallet
from leaderboard.log.erasures import log_erasure
from leaderboard.moderation import review
from leaderboard.moderation.schema import CHALLENGES, MARKS, SESSIONS
from leaderboard.ratings.ladder import HISTORY, RATINGS, Ladder
from leaderboard.ratings.meetings import MEETINGS
from leaderboard.ratings.rebuild import outdated
from leaderboard.storage import Connection, lock, publish
from leaderboard.storage.statements import is_postgres
from leaderboard.web.problems import Problem

WITH_A_STEP = (ENTRIES, PLACES, STANDINGS, RATINGS, HISTORY, ENTRANTS)
OWN_ROWS = (
    *(GUESTS, CARDS, NAMES, passes.CHALLENGES, passes.PASSES, SEATS, INVITATIONS, WAITERS, NO_SHOWS),
    *(TRIES, REMOVED, CHALLENGES, SESSIONS),
)
"""Every other table with a `wallet`. A row of these, such as a card or a pass, is that player's alone."""


class Holdings(NamedTuple):
    """What a site has of a player."""

    player: str
    entries: int
    match_ids: Sequence[str]
    anything: bool


def find_holdings(db: Connection, player: str) -> Holdings:
    """It reads every stored match, so it is kept out of the write that erases."""
    count = db.scalar(select(func.count()).select_from(ENTRIES).where(review.entries_of(player))) or 0
    match_ids = db.scalars(select(MATCHES.c.id).where(_json_names(db, MATCHES.c.state, player))).all()
    columns = [table.c.wallet for table in (*OWN_ROWS, ENTRANTS)]
    columns += [EVENTS.c.maker, TOURNAMENTS.c.maker, REVIEWS.c.subject, REVIEWS.c.moderator, MARKS.c.related]
    found = (db.scalar(select(column).where(column == player).limit(1)) for column in columns)
    return Holdings(player, count, match_ids, bool(count or match_ids or any(found)))


def erase(db: Connection, holdings: Holdings, now_ms: int) -> None:
    player = holdings.player
    lock(db, entries.LOCK)
    erasure = _Erasure(db, player, log_erasure(db, player, now_ms).stand_in)
    erasure.in_competitions()
    lock(db, "match seats")
    if db.scalar(select(SEATS.c.match_id).filter_by(wallet=player).limit(1)):
        raise Problem(409, "This player has a match that is not over. Try again once its result is verified.")
    erasure.in_matches(holdings.match_ids)
    erasure.on_ladders()
    erasure.in_entries()
    erasure.in_moderation()
    for table in OWN_ROWS:
        db.execute(delete(table).where(table.c.wallet == player))
    db.execute(delete(WAITERS).filter_by(inviter=player))


class _Erasure:
    def __init__(self, db: Connection, player: str, stand_in: str) -> None:
        self._db, self._player, self._stand_in = db, player, stand_in

    def in_competitions(self) -> None:
        """What they made goes on without the title that they wrote."""
        db, player = self._db, self._player
        lock(db, f"events by {player}")
        db.execute(update(EVENTS).filter_by(maker=player, kind="community").values(title="An event"))
        self._rename(EVENTS.c.maker)
        entered = select(ENTRANTS.c.tournament).filter_by(wallet=player)
        made = select(TOURNAMENTS.c.id).filter_by(maker=player)
        for tournament_id in sorted(db.scalars(entered.union(made))):
            tournament = tournaments.locked(db, tournament_id)
            self._rename(ENTRANTS.c.wallet, ENTRANTS.c.tournament == tournament_id)
            for seat in (PAIRINGS.c.first, PAIRINGS.c.second):
                self._rename(seat, PAIRINGS.c.tournament == tournament_id)
            theirs = {"maker": self._stand_in, "title": "A tournament"}
            tournaments.change(db, tournament, **theirs if tournament.maker == player else {})
            if tournament.phase in UNFINISHED:
                entering.withdraw(db, self._stand_in, tournament_id)

    def in_matches(self, match_ids: Sequence[str]) -> None:
        """A ticket names both players, and a signature leads to its key."""
        for match_id in match_ids:
            row = self._db.execute(select(MATCHES).filter_by(id=match_id)).one()
            match = matches.decode(row.state)
            for seat, wallet in enumerate(match.wallets):
                named = self._stand_in if wallet == self._player else wallet
                match = match.with_seat(seat, wallet=named, signature=None)
            match = replace(match, ticket=replace(match.ticket, text="", message_template=""), seal=None)
            changed = {"state": msgspec.json.encode(match), "version": row.version + 1}
            self._db.execute(update(MATCHES).filter_by(id=match_id).values(changed))
            publish(self._db, matches.channel(match_id), str(row.version + 1))

    def on_ladders(self) -> None:
        """Every other rating stays as it is."""
        db, own = self._db, review.entries_of(self._player)
        for game in db.scalars(
            select(ENTRIES.c.game).where(own, ENTRIES.c.opponent.is_not(None)).distinct()
        ).all():
            ladder = Ladder(game)
            for table in (RATINGS, HISTORY):
                for edition in self._editions(table.c.edition, ladder):
                    self._rename(table.c.wallet, table.c.edition == edition)
            for edition in self._editions(STANDINGS.c.ranking, ladder):
                Ranking(db, edition).remove(self._player)
            if game in outdated(db):  # A rebuild that is under way has the player in its memory.
                ladder.outdate(db)
        met = MEETINGS.c.entry.in_(select(ENTRIES.c.id).where(own))
        first, second = MEETINGS.c.first, MEETINGS.c.second
        self._rename(first, met)
        self._rename(second, met)
        db.execute(update(MEETINGS).where(met, first > second).values(first=second, second=first))

    def in_entries(self) -> None:
        """Each keeps its row, so that its ticket never counts again and its copies stay copies."""
        db = self._db
        for entry_id in db.scalars(select(ENTRIES.c.id).where(review.entries_of(self._player))).all():
            [text] = entries.find_records(db, [entry_id])
            record = without_player(read_record(text), self._player, self._stand_in)
            db.execute(update(ENTRIES).filter_by(id=entry_id).values(entries.row_of(record)))
        # None of their entries counts now, and any game's boards reconsider a player on all.
        standings.reconsider(db, self._player)
        db.execute(delete(PLACES).filter_by(wallet=self._player))
        db.execute(delete(UNREADABLE).where(_json_names(db, UNREADABLE.c.record, self._player)))

    def in_moderation(self) -> None:
        """What a review has hidden stays hidden."""
        db, player, card = self._db, self._player, CARD_PREFIX + self._player
        for column in (HIDDEN.c.subject, REVIEWS.c.subject, REVIEWS.c.moderator):
            self._rename(column)
        db.execute(delete(HIDDEN).filter_by(subject=card))
        db.execute(update(REVIEWS).filter_by(subject=card).values(subject=CARD_PREFIX + self._stand_in))
        reason = func.replace(REVIEWS.c.reason, player, self._stand_in)
        db.execute(update(REVIEWS).where(self._mentions(REVIEWS.c.reason)).values(reason=reason))
        about = MARKS.c.subject.in_([player, card]), *map(self._mentions, (MARKS.c.source, MARKS.c.detail))
        db.execute(delete(MARKS).where(or_(*about)))
        db.execute(delete(CHALLENGES).where(CHALLENGES.c.message.contains(player, autoescape=True)))

    def _rename(self, column: Column[Any], *conditions: ColumnElement[bool]) -> None:
        table: Table = column.table
        self._db.execute(
            update(table).where(column == self._player, *conditions).values({column: self._stand_in})
        )

    def _mentions(self, text: Column[str]) -> ColumnElement[bool]:
        """One `user:` id may be the start of another."""
        word = self._player if is_wallet(self._player) else f" {self._player} "
        return (" " + text + " ").contains(word, autoescape=True)

    def _editions(self, column: Column[str], ladder: Ladder) -> Iterator[str]:
        """Those that a table holds, each found through its index."""
        edition = ladder.name
        while edition := self._db.scalar(select(func.min(column)).where(column > edition)) or "":
            if not edition.startswith(ladder.name):
                return
            yield edition


def _json_names(db: Connection, document: Column[bytes], player: str) -> ColumnElement[bool]:
    position = func.pg_catalog.position if is_postgres(db) else func.instr
    return position(document, msgspec.json.encode(player)) > 0
