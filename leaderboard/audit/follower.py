"""Takes the log's leaves in order, each with its record, into the tables that they make."""

import math
from collections import Counter
from collections.abc import Callable

from leaderboard.accepts.access import Access
from leaderboard.audit.boards import GameBoards
from leaderboard.audit.events import Events
from leaderboard.audit.history import History
from leaderboard.audit.ladders import Ladders
from leaderboard.audit.records import Records, fetch_records, title_of
from leaderboard.audit.report import Report
from leaderboard.audit.scratch import Scratch
from leaderboard.audit.standings import Standings
from leaderboard.audit.tournaments import Tournaments
from leaderboard.audit.tree import Tree, wallets_in, with_aliases
from leaderboard.audit.visitor import Visitor
from leaderboard.boards.board import period_at
from leaderboard.catalog import Catalog
from leaderboard.log import leaves
from leaderboard.log.aliases import PUBLIC_SALT, alias_of
from leaderboard.log.records import Served
from verifier.offline import RecordChecker

ASKINGS = 2
"""A review may hide an entry just before its record is asked for, and restore it just after."""


class Follower:
    def __init__(
        self,
        visitor: Visitor,
        tree: Tree,
        scratch: Scratch,
        report: Report,
        checker: RecordChecker,
        catalog: Catalog,
        access: Access,
    ) -> None:
        self._access = access
        self.entries_by_room = Counter[str | None]()
        self._visitor, self._tree, self._scratch, self._report = visitor, tree, scratch, report
        self._followed = 0
        self._format_2_from = math.inf
        self.history = History(scratch, catalog)
        self.standings = Standings(scratch, self.history)
        self.boards = GameBoards(scratch, self.standings, catalog.solo)
        self.events = Events(scratch, self.history, self.standings, catalog.solo, access.events)
        self.ladders = Ladders(scratch, self.history, catalog.matches.values())
        self.tournaments = Tournaments(scratch, self.history, report)
        self._records = Records(checker, self.history, report)
        scratch.create("CREATE TABLE withheld (position INTEGER PRIMARY KEY, reason TEXT)")

    async def catch_up(self, after_each_leaf: Callable[[], None] = lambda: None) -> None:
        """Follow the log to a checkpoint that is fetched now."""
        await self._tree.grow()
        while self._followed < self._tree.size:
            served, end = await fetch_records(self._visitor, self._access, self._followed, self._tree.size)
            for position in range(self._followed, end):
                leaf = self._tree.leaf(position)
                if leaf.format == 2:
                    self._format_2_from = min(self._format_2_from, position)
                for wallet in wallets_in(leaf):
                    self.history.learn_alias(wallet, alias_of(wallet, PUBLIC_SALT))
                self._follow(position, with_aliases(leaf), served.get(position, Served(position)))
                after_each_leaf()
                self._report.progress("Leaves checked", position + 1, self._tree.size)
            self._followed = end

    async def ask_for_withheld_records(self) -> None:
        """Each that no leaf explains is at fault, unless it is served by now."""
        query = "SELECT position FROM withheld WHERE position > ?1 AND position < ?2"
        for (position,) in self._scratch.walk(query, -1, self._followed):
            leaf = with_aliases(self._tree.leaf(position))
            assert isinstance(leaf, leaves.Accept | leaves.EventTerms)
            if not (self._may_withhold(position, leaf) or await self._ask_again(position, leaf)):
                self._scratch.run("DELETE FROM withheld WHERE position = ?", position)
                what = title_of(position, leaf) if isinstance(leaf, leaves.Accept) else f"Leaf {position}"
                self._report.fault(
                    f"{what} has its record withheld, and no review or running event explains it."
                )

    def count_withheld(self, reason: str | None = None) -> int:
        query = "SELECT count(*) FROM withheld JOIN accepts USING (position) WHERE ?1 IS NULL OR reason = ?1"
        return int(self._scratch.value(query, reason))

    async def _ask_again(self, position: int, leaf: leaves.Accept | leaves.EventTerms) -> bool:
        for _ in range(ASKINGS):
            served, _ = await fetch_records(self._visitor, self._access, position, position + 1)
            if position in served and served[position].record is not None:
                self._scratch.run("DELETE FROM withheld WHERE position = ?", position)
                self._take_record(position, leaf, served[position])
                if isinstance(leaf, leaves.Accept):  # Equal ratings stand by their players' names.
                    self.ladders.reconsider(leaf.ticket_id)
                return True
            reason = served[position].withheld if position in served else None
            self._scratch.run("UPDATE withheld SET reason = ? WHERE position = ?", reason, position)
            await self.catch_up()
            if self._may_withhold(position, leaf):
                return True
        return False

    def _may_withhold(self, position: int, leaf: leaves.Accept | leaves.EventTerms) -> bool:
        reason = self._scratch.value("SELECT reason FROM withheld WHERE position = ?", position)
        if isinstance(leaf, leaves.EventTerms):
            return self.events.may_withhold_setup(position, leaf, reason)
        return (
            self.history.hides(leaf.ticket_id, leaf.player, leaf.opponent)
            or self.history.is_erased(leaf.player, leaf.opponent)
            or self.events.may_withhold_try(leaf)
            or self._is_in_another_room(position, leaf, reason)
        )

    def _is_in_another_room(self, position: int, leaf: leaves.Accept, reason: str | None) -> bool:
        """In one whose code the audit lacks. Format 1 does not say, so there the site's word is taken."""
        if not self.history.has_rooms(leaf.game):
            return False
        if leaf.format == 1:
            return reason == "room" and position < self._format_2_from
        return leaf.room is not None and leaf.room not in map(self.history.alias_of, self._access.rooms)

    def _follow(self, position: int, leaf: leaves.Leaf, served: Served) -> None:
        match leaf:
            case leaves.Accept():
                self._follow_accept(position, leaf, served)
            case leaves.Elsewhere():
                self.standings.note_log(position, leaf)
            case leaves.Review():
                self.history.review(leaf)
                self.standings.reconsider(leaf.subject)
                if leaf.action in ("hide", "restore"):
                    self.ladders.reconsider(leaf.subject)
            case leaves.Erasure():
                self.history.erase(leaf.player)
                self.standings.reconsider(leaf.player)
                self.ladders.reconsider(leaf.player)
            case leaves.EventTerms():
                self.events.set_terms(position, leaf)
                self._take_record(position, leaf, served)
            case leaves.Removal():
                self.standings.strike(leaf.context, leaf.player)
            case leaves.Uncounted():
                self.standings.strike(leaf.context, leaf.ticket_id)
                self._report.counts["no tries"] += 1
            case leaves.MeetingRule():
                self.history.begin_meeting_rule(position, leaf)
            case leaves.Rules():
                if not self.history.pin_rules(leaf):
                    self._report.fault(
                        f"Leaf {position} changes the rules of {leaf.game}, which has entries."
                    )
            case leaves.NewLog():
                self._report.remarks.note(
                    f"The site says that it was restored from a backup on {period_at('day', leaf.at)}."
                )
            case _:
                if isinstance(leaf, leaves.TournamentStart):
                    self._records.learn_players(position, leaf.seeds, served.salts)
                self.tournaments.follow(position, leaf)

    def _follow_accept(self, position: int, leaf: leaves.Accept, served: Served) -> None:
        if (first := self.history.add(position, leaf)) != position:
            self._report.fault(f"{title_of(position, leaf)} already counted at leaf {first}.")
            return
        self._report.counts["accepts"] += 1
        if leaf.game not in self.ladders.tables:
            self.standings.note_log(position, leaf)
        self.ladders.add(position, leaf, exempt=self.tournaments.is_operators(leaf.context))
        self.events.enter(position, leaf)
        self._take_record(position, leaf, served)

    def _take_record(self, position: int, leaf: leaves.Accept | leaves.EventTerms, served: Served) -> None:
        if served.record is None:
            self._scratch.run("INSERT INTO withheld VALUES (?, ?)", position, served.withheld)
            if isinstance(leaf, leaves.Accept):
                self._records.learn_players(position, (leaf.player, leaf.opponent), served.salts)
        elif isinstance(leaf, leaves.EventTerms):
            if setup := self._records.check_terms(position, leaf, served):
                self.events.set_setup(position, leaf, setup)
        elif checked := self._records.check_accept(position, leaf, served):
            self.boards.enter(position, leaf, checked.record.fields)
            self.events.note_try(position, leaf, checked)
            if checked.record.room in self._access.rooms:
                self.entries_by_room[checked.record.room] += 1
