"""A game whose rounds stand on boards: Noku, or a game folder."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import msgspec
from aiohttp import web

from leaderboard.accepts.access import NO_EVENT_OF_OURS, WHY_CLOSED, Access, Contexts
from leaderboard.accepts.records import Record
from leaderboard.boards import pages
from leaderboard.boards.board import Best, Board, Period
from leaderboard.boards.standings import Boards
from leaderboard.storage import Connection
from leaderboard.web.problems import Problem


@dataclass(frozen=True, kw_only=True)
class RankedGame:
    name: str
    title: str
    best: Best
    unit: str
    hidden: bool
    options: Mapping[str, Sequence[str]]
    """Each option's words, the default first."""
    setup_fields: Sequence[str]
    """What a replay needs of a verdict."""
    choice_names: Sequence[str]
    choose: Callable[[Mapping[str, str]], dict[str, str]]
    """Turns choices as typed into the whole choice that names a board, or raises `BadSetup`."""
    boards: Mapping[Period, Boards]
    page_path: str
    """Where on the site it is played."""
    daily_choice: Mapping[str, str] = field(default_factory=dict)
    """Where its daily challenge differs from its defaults."""

    def setup_of(self, fields: Mapping[str, Any]) -> str:
        """What the rounds of one board have in common, from a whole choice or a verdict's fields."""
        return self.boards["all"].setup_of(fields)

    def board(self, typed: Mapping[str, str], period: str = "all") -> Board:
        """Raises `BadSetup`."""
        return Board(self.name, self.setup_of(self.choose(typed)), self.best, period)

    def find_entry(self, db: Connection, ticket_id: str) -> dict[str, Any] | None:
        """An entry with all that its replay needs, for the player who has just posted it."""
        found = pages.find_entry(db, self.boards["all"], ticket_id)
        return self._for_replay(*found) if found and found[1].verdict.context is None else None

    def show_entry(
        self, db: Connection, ticket_id: str, contexts: Contexts, access: Access
    ) -> dict[str, Any] | None:
        """The same for any visitor, who is refused a round that is closed to them."""
        if not (found := pages.find_entry(db, self.boards["all"], ticket_id)):
            return None
        entry, record = found
        context = record.verdict.context
        event = None if context is None else contexts.event(db, context)
        if context is not None and event is None:
            raise Problem(403, NO_EVENT_OF_OURS)
        if closed := access.why_closed(record.room, event):
            raise Problem(403, WHY_CLOSED[closed])
        return self._for_replay(entry, record)

    def _for_replay(self, entry: pages.Entry, record: Record) -> dict[str, Any]:
        setup = {name: record.fields.get(name) for name in self.setup_fields}
        return msgspec.structs.asdict(entry) | {"setup": setup, "context": record.verdict.context}


RANKED_GAMES = web.AppKey("ranked games", dict[str, RankedGame])


def find_game(app: web.Application, name: str) -> RankedGame:
    if game := app[RANKED_GAMES].get(name.strip().lower()):
        return game
    raise Problem(404, f"There is no such game here. Choose from {', '.join(app[RANKED_GAMES])}.")
