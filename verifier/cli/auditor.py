"""Holds each record of a file to the decision that a verifier makes, and to the records before it."""

import sqlite3

from verifier.core.audit import BadRecord, check_record
from verifier.crypto.tickets import read_unchecked
from verifier.engines.catalog import Catalog
from verifier.protocol.messages import NO_AUDIENCE
from verifier.protocol.problems import excerpt
from verifier.protocol.schema import Accept, Record

_MOST_AUDIENCES = 20


class Auditor:
    def __init__(self, catalog: Catalog, *audiences: str) -> None:
        """With no `audiences`, all records must come from a verifier with the audience of the first."""
        self._catalog = catalog
        self.audiences = list(audiences)
        """Those that were given, or else those that the sound records name."""
        self._learns_audiences = not audiences
        self._verifier: str | None = None
        # A database with no name lives in a temporary file, so memory stays flat however many tickets come.
        self._seen = sqlite3.connect("")
        self._seen.execute("CREATE TABLE seen (ticket_id TEXT PRIMARY KEY, line INTEGER) WITHOUT ROWID")

    def check(self, line: bytes, number: int) -> Accept:
        record, accept = check_record(line, self._catalog)
        if record.audience not in self.audiences:
            if not (self._learns_audiences and self._is_same_site(record)):
                expected = " or ".join(map(excerpt, self.audiences))
                raise BadRecord(f"It was signed for {excerpt(record.audience)}, not for {expected}.")
            self.audiences.append(record.audience)
        if not self._seen.execute(
            "INSERT OR IGNORE INTO seen VALUES (?, ?)", (accept.ticket_id, number)
        ).rowcount:
            [first] = self._seen.execute(
                "SELECT line FROM seen WHERE ticket_id = ?", (accept.ticket_id,)
            ).fetchone()
            raise BadRecord(f"Its ticket already counted on line {first}.")
        return accept

    def _is_same_site(self, record: Record) -> bool:
        """A host names its site for a verifier that has no audience, and may rename it."""
        ticket = read_unchecked(record.ticket)
        verifier = NO_AUDIENCE if ticket and ticket.audience else record.audience
        self._verifier = self._verifier or verifier
        return verifier == self._verifier and len(self.audiences) < _MOST_AUDIENCES

    def close(self) -> None:
        self._seen.close()
