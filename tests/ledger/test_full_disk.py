"""A SQLite ledger that has filled its disk frees itself. A limit on the size of files stands for the disk."""

import asyncio
import resource
from contextlib import suppress

import pytest

from tests.ledger.claims import accept, entry_of, new_claim, rival_of
from tests.support.ledger_time import age_sqlite
from verifier.ledger import LedgerAway

DISK_BYTES = 6_000_000


@pytest.fixture
def small_disk():
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (DISK_BYTES, usual[1]))
    yield
    resource.setrlimit(resource.RLIMIT_FSIZE, usual)


async def fill(ledger, clock):
    """Claim until even a retry after the next heartbeat fails."""
    used = []
    with suppress(LedgerAway):
        while True:
            claims = [new_claim(clock, ledger, record_bytes=9000) for _ in range(10)]
            await ledger.check()
            answers = await asyncio.gather(*map(ledger.claim, claims), return_exceptions=True)
            used += [
                claim for claim, answer in zip(claims, answers, strict=True) if answer == entry_of(claim)
            ]
    assert len(used) * 9000 > DISK_BYTES * 0.7
    return used


@pytest.mark.parametrize("restart", [False, True], ids=["as records age", "with a shorter retention"])
async def test_a_full_ledger_is_not_ready_and_recovers(restart, small_disk, opened, clock, tmp_path):
    ledger = await opened(keep_feed_s=600)
    used = await fill(ledger, clock)
    assert await ledger.find(used[0].ticket_id) == entry_of(used[0])
    assert (await ledger.feed(None, 1)).records == [used[0].record]
    if restart:
        await ledger.close()
        ledger = await opened(keep_feed_s=1)
    age_sqlite(tmp_path / "data", 4000 if restart else 601_000)
    await accept(ledger, clock, record_bytes=90_000)
    assert await ledger.claim(rival_of(used[-1])) == entry_of(used[-1])


async def test_a_ledger_that_is_full_of_unread_records_is_freed_by_their_reader(
    small_disk, opened, clock, tmp_path
):
    ledger = await opened(keep_feed_s=600)
    await ledger.hold("site", None)
    used, read, cursor = await fill(ledger, clock), 0, None
    age_sqlite(tmp_path / "data", 601_000)
    with suppress(LedgerAway):
        await ledger.check()
    while (page := await ledger.feed(cursor, 1000)).records:
        read, cursor = read + len(page.records), page.cursor
    await ledger.hold("site", cursor)
    assert read == len(used)
    await accept(ledger, clock, record_bytes=90_000)
