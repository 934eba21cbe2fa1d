"""What the ledger does inside a transaction.

A batch takes one statement, not one for each row: SQLite gives up the interpreter lock at every step, and
a busy event loop is slow to give it back.
"""

from collections.abc import Sequence
from contextlib import closing
from functools import cache
from itertools import chain

from verifier.ledger.contract import PAGE_BYTES, Claim, CursorGone, Entry, Page, Played, Take
from verifier.ledger.cursor import Position, write_cursor
from verifier.ledger.sqlite.readers import checksum, is_from_lost_writes, last_trimmed
from verifier.ledger.sqlite.schema import write_history
from verifier.ledger.sqlite.store import Transaction


def find(work: Transaction, ticket_ids: list[str]) -> list[Entry | None]:
    entries = _entries(work, ticket_ids)
    return [entries.get(ticket_id) for ticket_id in ticket_ids]


def claim(work: Transaction, claims: list[Claim]) -> list[Entry | Played | None]:
    entries = _entries(work, [claim.ticket_id for claim in claims])
    logs = _logs(work, [claim.ticket_id for claim in claims if claim.played is not None])
    won, answers = [], list[Entry | Played | None]()
    for claim in claims:
        answer: Entry | Played | None = entries.get(claim.ticket_id)
        if answer is None and (until_ms := work.history.keep_until_ms(claim)) is not None:
            if claim.played is None or claim.played == logs[claim.ticket_id][1]:
                answer = entries[claim.ticket_id] = Entry(claim.claim_id, claim.verdict)
                won.append((claim, until_ms))
            else:
                answer = Played(*logs[claim.ticket_id], closed=False)
        answers.append(answer)
    if won:
        _insert(work, "tickets", [(c.ticket_id, c.claim_id, until_ms, c.verdict) for c, until_ms in won])
        _insert(work, "feed (at_ms, record)", [(work.history.now_ms, c.record) for c, _ in won])
        work.last_number += len(won)
        if work.history.note_use(claim for claim, _ in won):
            write_history(work.database, work.history)
    return answers


def take(work: Transaction, takes: list[Take]) -> list[Played | None]:
    ticket_ids = [take.ticket_id for take in takes]
    closed, logs = _entries(work, ticket_ids), _logs(work, ticket_ids)
    taken, answers = [], list[Played | None]()
    for take in takes:
        is_closed, until_ms = take.ticket_id in closed, work.history.keep_until_ms(take)
        is_open = until_ms is not None and not is_closed
        if is_open and take.count and take.after == logs[take.ticket_id][1]:
            logs[take.ticket_id] = take.count, take.digest
            taken.append((take.ticket_id, take.count, take.digest, until_ms))
            work.history.note_use([take])
        answers.append(Played(*logs[take.ticket_id], is_closed) if is_open or is_closed else None)
    if taken:
        work.history.takes += len(taken)
        _insert(work, "logs", taken, verb="REPLACE")
        write_history(work.database, work.history)
    return answers


def feed(work: Transaction, after: Position | None, limit: int) -> Page:
    trimmed = last_trimmed(work)
    if after and (after.era != work.history.era or is_from_lost_writes(work, after)):
        raise CursorGone
    if after and after.number < trimmed:
        raise CursorGone(missed=trimmed - after.number)
    start = after.number if after else trimmed
    records, size = [], 0
    query = "SELECT record FROM feed WHERE number > ? ORDER BY number LIMIT ?"
    with closing(work.database.execute(query, (start, limit))) as rows:
        for (record,) in rows:
            records.append(record)
            size += len(record)
            if size >= PAGE_BYTES:
                break
    last = checksum(records[-1]) if records else after.at_ms if after else 0
    return Page(records, write_cursor([Position(work.history.era, start + len(records), last)]))


def _entries(work: Transaction, ticket_ids: list[str]) -> dict[str, Entry]:
    query = f"SELECT ticket_id, claim_id, verdict FROM tickets WHERE ticket_id IN {_marks(len(ticket_ids))}"
    return {row[0]: Entry(row[1], row[2]) for row in work.database.execute(query, ticket_ids)}


def _logs(work: Transaction, ticket_ids: list[str]) -> dict[str, tuple[int, str]]:
    """Give each ticket's count of moves and their digest."""
    if not ticket_ids:
        return {}
    query = f"SELECT ticket_id, count, digest FROM logs WHERE ticket_id IN {_marks(len(ticket_ids))}"
    stored = {row[0]: row[1:] for row in work.database.execute(query, ticket_ids)}
    return dict.fromkeys(ticket_ids, (0, "")) | stored


def _insert(work: Transaction, table: str, rows: Sequence[tuple[object, ...]], verb: str = "INSERT") -> None:
    values = ",".join([_marks(len(rows[0]))] * len(rows))
    work.database.execute(f"{verb} INTO {table} VALUES {values}", list(chain.from_iterable(rows)))


@cache
def _marks(count: int) -> str:
    return f"({','.join('?' * count)})"
