"""A used ticket never counts again after a loss, even where two times are equal or two workers disagree.

The wall clock stands still unless a test moves it, so it never helps to tell which came first.
"""

import asyncio

import pytest
from msgspec.structs import replace

from tests.ledger.claims import HOUR_MS, entry_of, move, new_claim, rival_of

pytestmark = pytest.mark.usefixtures("no_heartbeat")


@pytest.fixture
def issue(clock):
    """Gives `issue(ledger, ahead_ms)`: a claim whose stamp is that far ahead of the worker's own."""

    def issue_one(ledger=None, ahead_ms=0):
        claim = new_claim(clock, ledger)
        clock.advance(-1)
        if ledger is None:
            return claim
        timeline_id, at_ms = claim.stamp.split(".")
        return replace(claim, stamp=f"{timeline_id}.{int(at_ms) + ahead_ms}")

    return issue_one


@pytest.fixture
def monotonic(monkeypatch):
    """Stops the workers' own timers, as an endlessly quick machine would. `now_ms` moves them."""

    def read():
        return read.now_ms

    read.now_ms = 0
    for module in ("timeline", "redis.part", "sqlite.store"):
        monkeypatch.setattr(f"verifier.ledger.{module}.monotonic_ms", read)
    return read


async def test_a_ticket_stamped_at_the_last_visit_before_a_loss_is_void(
    monotonic, worker, issue, lose_everything
):
    noticing, claimer = await worker(), await worker()
    used = issue(noticing)
    assert await claimer.claim(used) == entry_of(used)
    lose_everything()
    assert await noticing.claim(rival_of(used)) is None


async def test_an_unstamped_ticket_that_is_used_and_lost_within_a_millisecond_is_void(
    ledger, issue, lose_everything
):
    used = issue()
    assert await ledger.claim(used) == entry_of(used)
    await ledger.check()
    lose_everything()
    assert await ledger.claim(rival_of(used)) is None


@pytest.mark.parametrize("noticed_by", ["the claimer", "one that visited since", "one that did not"])
@pytest.mark.parametrize("write", ["accept", "move"])
async def test_a_stamp_that_ran_ahead_of_the_ledger_does_not_outlive_a_loss(
    write, noticed_by, worker, issue, lose_everything
):
    """The ledger's time stands still in an outage, while the stamps of the tickets issued then run on."""
    claimer, other = await worker(), await worker()
    used = issue(claimer, ahead_ms=60_000)
    assert await (claimer.claim(used) if write == "accept" else claimer.take(move(used, "", "a")))
    if noticed_by == "one that visited since":
        await other.check()
    lose_everything()
    if noticed_by == "one that did not":
        await other.check()
        await claimer.check()
    asked = claimer if noticed_by == "the claimer" else other
    assert await asked.claim(rival_of(used)) is None


async def test_a_worker_remembers_how_far_its_own_stamps_ran_ahead(monotonic, worker, issue, lose_everything):
    issuing, claimer = await worker(), await worker()
    monotonic.now_ms += HOUR_MS
    used = issue(issuing)
    await issuing.check()
    assert await claimer.claim(used) == entry_of(used)
    lose_everything()
    assert await issuing.claim(rival_of(used)) is None


async def test_a_command_that_reaches_redis_late_voids_what_was_used_meanwhile(
    monotonic, redis, opened, issue
):
    late, other = await opened(redis.url), await opened(redis.url)
    await asyncio.sleep(0.01)  # `late` read its timer before this, as if its command were on its way
    await other.check()
    used = issue(other)
    assert await other.claim(used) == entry_of(used)
    redis.command("FLUSHALL")
    assert await late.claim(rival_of(used)) is None
