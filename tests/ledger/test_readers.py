"""The feed waits for a named reader, within a bound, and then says how much that reader missed."""

import pytest

from tests.ledger.claims import HOUR_MS, accept, end_of_feed, retried, whole_feed
from verifier.ledger import CursorGone
from verifier.ledger.retention import MOST_READERS

DAY_MS = 24 * HOUR_MS


async def records(ledger, clock, count):
    return sorted([(await accept(ledger, clock)).record for _ in range(count)])


async def test_unread_records_are_kept_through_a_restart_and_go_once_all_have_read_them(worker, clock, age):
    ledger = await worker()
    await records(ledger, clock, 3)
    cursor = await end_of_feed(ledger)
    for name in ("quick", "slow"):
        await retried(ledger.hold, name, cursor)
    unread = await records(ledger, clock, 5)
    await retried(ledger.hold, "quick", await end_of_feed(ledger))
    await ledger.close()

    ledger = await worker()
    await age(ledger, 6 * DAY_MS)
    assert sorted(await whole_feed(ledger, cursor)) == sorted(await whole_feed(ledger)) == unread
    for name in ("quick", "slow"):
        await retried(ledger.hold, name, await end_of_feed(ledger))
        await age(ledger, 0)
        if name == "quick":
            assert sorted(await whole_feed(ledger)) == unread
    assert await whole_feed(ledger) == []


async def test_a_reader_that_starts_with_no_cursor_is_waited_for(ledger, clock, age):
    unread = await records(ledger, clock, 2)
    await retried(ledger.hold, "site", None)
    await age(ledger, 6 * DAY_MS)
    assert sorted(await whole_feed(ledger)) == unread


@pytest.mark.parametrize("still_asks", [False, True], ids=["silent", "stuck"])
async def test_past_the_bound_records_go_and_are_counted(still_asks, ledger, clock, age):
    cursor = await end_of_feed(ledger)
    await retried(ledger.hold, "site", cursor)
    await records(ledger, clock, 5)
    await age(ledger, 4 * DAY_MS)
    later = await records(ledger, clock, 2)
    if still_asks:
        await retried(ledger.hold, "site", cursor)
    await age(ledger, 4 * DAY_MS)
    with pytest.raises(CursorGone) as gone:
        await ledger.feed(cursor, 10)
    assert (gone.value.missed, sorted(await whole_feed(ledger))) == ((5, later) if still_asks else (7, []))


async def test_one_reader_too_many_takes_the_place_of_the_quietest(ledger, clock, age):
    await retried(ledger.hold, "quietest", None)
    unread = await records(ledger, clock, 1)
    await age(ledger, 1000)
    for number in range(MOST_READERS):
        assert await whole_feed(ledger) == unread
        await retried(ledger.hold, f"reader-{number}", await end_of_feed(ledger))
        if number == 0:
            await age(ledger, DAY_MS)
    await age(ledger, 0)
    assert await whole_feed(ledger) == []
