"""What the log has said so far of accepts, of reviews and of who is who. Every table rests on this."""

import msgspec

from leaderboard.accepts.records import Record
from leaderboard.audit.scratch import Scratch
from leaderboard.catalog import Catalog
from leaderboard.log import leaves
from leaderboard.log.aliases import is_wallet
from leaderboard.log.erasures import stand_in_for

NOT_HIDDEN = """NOT EXISTS (
    SELECT 1 FROM hidden WHERE subject IN (accepts.ticket_id, accepts.player, accepts.opponent))"""
"""Holds for a row of `accepts` unless a review hides it or one of its players."""
VISIBLE = f"({NOT_HIDDEN} AND (accepts.opponent IS NOT NULL OR accepts.player NOT IN erased))"
"""The same, but not for a solo round of a player who was erased."""
NAMED = "(accepts.ticket_id = ?1 OR accepts.player = ?1 OR accepts.opponent = ?1)"
"""Holds for the rows of `accepts` that a review's subject names."""

_MARKS = {"hide": "hidden", "approve": "approved"}
_UNMARKS = {"restore": "hidden", "unapprove": "approved"}


class History:
    def __init__(self, scratch: Scratch, catalog: Catalog) -> None:
        self._scratch, self._catalog = scratch, catalog
        self._with_rules = set(catalog.games)
        self._meeting_rules: dict[int, int] = {}
        """The leaf at which each version began."""
        self.latest_ms = 0
        """When the latest round was accepted. The audit knows no other time."""
        scratch.create("""
            CREATE TABLE accepts (position INTEGER PRIMARY KEY, ticket_id TEXT UNIQUE, game TEXT, player TEXT,
                opponent TEXT, context TEXT, score INTEGER, result TEXT, accepted_at INTEGER, log TEXT,
                stats BLOB);
            CREATE INDEX accepts_by_player ON accepts (player);
            CREATE INDEX accepts_by_opponent ON accepts (opponent) WHERE opponent IS NOT NULL;
            CREATE INDEX accepts_by_context ON accepts (context) WHERE context IS NOT NULL;
            CREATE TABLE resignations (match TEXT PRIMARY KEY) WITHOUT ROWID;
            CREATE TABLE pins (game TEXT PRIMARY KEY, rules_hash TEXT, is_played INTEGER) WITHOUT ROWID;
            CREATE TABLE hidden (subject TEXT PRIMARY KEY);
            CREATE TABLE approved (subject TEXT PRIMARY KEY);
            CREATE TABLE erased (player TEXT PRIMARY KEY);
            CREATE TABLE aliases (name TEXT PRIMARY KEY, alias TEXT) WITHOUT ROWID;
            CREATE TABLE players (alias TEXT PRIMARY KEY, name TEXT) WITHOUT ROWID""")

    def add(self, position: int, leaf: leaves.Accept) -> int:
        """Gives the position of the ticket's first leaf, which alone is kept."""
        self.latest_ms = max(self.latest_ms, leaf.accepted_at)
        who = leaf.ticket_id, leaf.game, leaf.player, leaf.opponent, leaf.context
        what = leaf.score, leaf.result, leaf.accepted_at, leaf.log, msgspec.json.encode(leaf.stats or None)
        statement = "INSERT OR IGNORE INTO accepts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        if self._scratch.run(statement, position, *who, *what).rowcount:
            return position
        return int(self._scratch.value("SELECT position FROM accepts WHERE ticket_id = ?", leaf.ticket_id))

    def repeats_a_resignation(self, record: Record) -> bool:
        """A signed one holds for every ticket of its two players that has its match's name."""
        verdict = record.verdict
        if verdict.outcome.ending != "resigned" or verdict.game not in self._catalog.built_in:
            return False
        match = f"{verdict.wallet} {verdict.opponent} {verdict.context or verdict.ticket_id}"
        return not self._scratch.run("INSERT OR IGNORE INTO resignations VALUES (?)", match).rowcount

    def pin_rules(self, leaf: leaves.Rules) -> bool:
        """False where they replace others, by which an entry was played."""
        known = self._scratch.run("SELECT rules_hash, is_played FROM pins WHERE game = ?", leaf.game)
        earlier, is_played = known.fetchone() or (None, False)
        if earlier != leaf.rules_hash:
            self._scratch.run("REPLACE INTO pins VALUES (?, ?, FALSE)", leaf.game, leaf.rules_hash)
        return earlier == leaf.rules_hash or not is_played

    def note_rules_of(self, record: Record) -> None:
        if isinstance(rules_hash := record.fields.get("rules_hash"), str):
            statement = "UPDATE pins SET is_played = TRUE WHERE game = ? AND rules_hash = ?"
            self._scratch.run(statement, record.verdict.game, rules_hash)

    def review(self, leaf: leaves.Review) -> None:
        if table := _MARKS.get(leaf.action):
            self._scratch.run(f"INSERT OR IGNORE INTO {table} VALUES (?)", leaf.subject)
        elif table := _UNMARKS.get(leaf.action):
            self._scratch.run(f"DELETE FROM {table} WHERE subject = ?", leaf.subject)

    def begin_meeting_rule(self, position: int, leaf: leaves.MeetingRule) -> None:
        self._meeting_rules.setdefault(leaf.version, position)

    def meeting_rule_at(self, position: int) -> int:
        return max((version for version, at in self._meeting_rules.items() if at < position), default=0)

    def hides(self, *subjects: str | None) -> bool:
        return any(self._scratch.value("SELECT 1 FROM hidden WHERE subject = ?", each) for each in subjects)

    def lacks_rules(self, game: str) -> None:
        """Which entries a folder game's boards take depends on its rules, so they cannot be worked out."""
        if game not in self._catalog.built_in:
            self._with_rules.discard(game)

    def has_rules(self, game: str) -> bool:
        return game in self._with_rules

    def has_rooms(self, game: str) -> bool:
        return game in self._catalog.solo and self._catalog.solo[game].has_rooms

    def learn_alias(self, name: str, alias: str) -> bool:
        """False where the name has another already, by which a copy or a hidden player could pass for new."""
        if self._scratch.run("INSERT OR IGNORE INTO aliases VALUES (?, ?)", name, alias).rowcount:
            if is_wallet(name) or name.startswith("user:"):
                self._scratch.run("INSERT OR IGNORE INTO players VALUES (?, ?)", alias, name)
            return True
        return self.alias_of(name) == alias

    def alias_of(self, name: str) -> str | None:
        found: str | None = self._scratch.value("SELECT alias FROM aliases WHERE name = ?", name)
        return found

    def erase(self, player: str) -> None:
        """Whoever had this alias may come back under another."""
        self._scratch.run("INSERT OR IGNORE INTO erased VALUES (?)", player)
        self._scratch.run("DELETE FROM aliases WHERE name = ?", self.name_of(player))
        self._scratch.run("REPLACE INTO players VALUES (?, ?)", player, stand_in_for(player))

    def is_erased(self, *players: str | None) -> bool:
        return any(self._scratch.value("SELECT 1 FROM erased WHERE player = ?", each) for each in players)

    def name_of(self, player: str) -> str:
        """As a table shows a leaf's player."""
        return str(self._scratch.value("SELECT name FROM players WHERE alias = ?", player) or player)

    def count_hidden(self) -> int:
        return int(self._scratch.value(f"SELECT count(*) FROM accepts WHERE NOT ({NOT_HIDDEN})"))

    def count_erased(self) -> int:
        return int(self._scratch.value("SELECT count(*) FROM erased"))

    def count_erased_matches(self) -> int:
        theirs = "opponent IS NOT NULL AND (player IN erased OR opponent IN erased)"
        return int(self._scratch.value(f"SELECT count(*) FROM accepts WHERE {theirs} AND {NOT_HIDDEN}"))
