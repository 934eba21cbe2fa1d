"""Holds a leaf's record to the leaf, and an accept's record to the decision that a verifier makes."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import NamedTuple

import msgspec

from leaderboard.accepts.access import Access
from leaderboard.accepts.records import Record, Unreadable, read_record
from leaderboard.audit.history import History
from leaderboard.audit.report import Report
from leaderboard.audit.visitor import BadAnswer, Query, Visitor
from leaderboard.log import leaves
from leaderboard.log.accepts import leaf_of
from leaderboard.log.aliases import PUBLIC_SALT, Aliases, alias_of, is_wallet
from leaderboard.log.records import Page, Served
from verifier.offline import BadRecord, RecordChecker, RulesMissing

MAX_PAGE_BYTES = 64 * 1024 * 1024


class Checked(NamedTuple):
    record: Record
    issued_at: int | None
    """None unless the record was replayed and found sound."""


async def fetch_records(
    visitor: Visitor, access: Access, start: int, end: int
) -> tuple[dict[int, Served], int]:
    """What is given for some leaves from `start` on, and where those leaves end."""
    query: Query = {"from": start, "to": end, "room": sorted(access.rooms), "event": sorted(access.events)}
    page = await visitor.read("log/records", Page, query, MAX_PAGE_BYTES)
    if not start < page.next <= end:
        raise BadAnswer(
            f"Asked for the records from leaf {start} on, the site gives those up to {page.next}."
        )
    return {each.index: each for each in page.records}, page.next


def title_of(position: int, leaf: leaves.Accept) -> str:
    return f"The entry {leaf.ticket_id} (leaf {position})"


class Records:
    def __init__(self, checker: RecordChecker, history: History, report: Report) -> None:
        self._checker, self._history, self._report = checker, history, report

    def check_accept(self, position: int, leaf: leaves.Accept, served: Served) -> Checked | None:
        """One that is at fault is still given if it can be read, so that its table is not blamed too."""
        title = title_of(position, leaf)
        try:
            record = read_record((served.record or "").encode())
        except Unreadable as error:
            self._report.fault(f"{title} has a record that cannot be read: {error}")
            return None
        self._history.note_rules_of(record)
        if mismatch := self._mismatch(position, leaf, record, served):
            self._report.fault(f"{title} {mismatch}.")
        try:
            issued_at = self._checker.check(record.text)
        except BadRecord as error:
            self._report.fault(f"{title} has a bad record. {error}")
        except RulesMissing:
            self._report.missing_rules.note(leaf.game)
            self._history.lacks_rules(leaf.game)
        else:
            self._report.counts["witnessed" if record.verdict.witnessed else "signed"] += 1
            self._report.audiences.note(record.audience)
            if self._history.repeats_a_resignation(record):
                self._report.fault(f"{title} uses a resignation that has counted before.")
            return Checked(record, issued_at)
        return Checked(record, None)

    def check_terms(self, position: int, leaf: leaves.EventTerms, served: Served) -> str | None:
        """Gives the event's setup, as JSON."""
        text = served.record or ""
        try:
            if alias_of(text, served.salts[text]) == leaf.setup:
                return text
        except (KeyError, ValueError):
            pass
        self._report.fault(f"The record of leaf {position} is not the setup that the event's terms name.")
        return None

    def learn_players(self, position: int, players: Collection[str | None], salts: Mapping[str, str]) -> None:
        """Who these aliases are, where a table shows them and no record does."""
        for name, salt in salts.items():
            with suppress(ValueError):
                if (alias := alias_of(name, salt)) in players and not self._history.learn_alias(name, alias):
                    self._report.fault(
                        f"Leaf {position} gives {name} another alias than an earlier leaf does."
                    )

    def _mismatch(self, position: int, leaf: leaves.Accept, record: Record, served: Served) -> str | None:
        used: dict[str, str] = {}
        players = filter(is_wallet, (record.verdict.wallet, record.verdict.opponent or ""))
        # Format 1 holds its wallets as they are, and says nothing of a room.
        unsalted = dict.fromkeys(players, PUBLIC_SALT) if leaf.format == 1 else {}
        salts = served.salts | unsalted
        try:
            due = leaf_of(record, Aliases(lambda name: used.setdefault(name, salts[name])))
        except (KeyError, ValueError, RecursionError):
            return "comes without the salts that tie its record to its leaf"
        if leaf.format == 1:
            due = msgspec.structs.replace(due, format=1, room=None)
        if self._history.meeting_rule_at(position) < 2:
            due = msgspec.structs.replace(due, unplayed=leaf.unplayed)
        renamed = [
            name for name, salt in used.items() if not self._history.learn_alias(name, alias_of(name, salt))
        ]
        if due != leaf:
            logged, recorded = msgspec.structs.asdict(leaf), msgspec.structs.asdict(due)
            name = next(name for name in logged if logged[name] != recorded[name])
            if name == "record":
                return "has another record than the one that was logged"
            return f"is logged with the {name} {logged[name]}, and its record has {recorded[name]}"
        return f"gives {renamed[0]} another alias than an earlier leaf does" if renamed else None
