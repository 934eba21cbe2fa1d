"""The site's clock, and the outages that are measured on it."""

import asyncio

import pytest

from leaderboard.accepts.feed import FEED
from leaderboard.runtime import outages, site_clock
from leaderboard.storage import StorageError
from leaderboard.web.app_keys import OUTAGES, SITE_CLOCK
from tests.leaderboard.full_disk import full_disk, full_postgres
from tests.leaderboard.steady_clock import SteadyClock
from tests.support.clock import ManualClock
from tests.support.wallets import Wallet

STEPS = pytest.mark.parametrize("step_ms", [240_000, -240_000])


def now(site):
    return site.app[SITE_CLOCK]()


def excused(site, since_ms):
    return site.app[OUTAGES].excused_ms(since_ms, now(site))


async def beat(*sites):
    for site in sites:
        await site.app[OUTAGES].beat()


@pytest.fixture(autouse=True)
def a_slow_test_is_no_outage(monkeypatch):
    monkeypatch.setattr(outages, "SILENCE_S", 600)


@pytest.fixture
def another_boot(tmp_path, monkeypatch):
    return lambda: monkeypatch.setattr(site_clock, "BOOT_ID_FILE", tmp_path / "none")


@STEPS
async def test_a_restart_excuses_its_own_length_whatever_the_wall_clock_does(site, step_ms):
    began_ms = now(site)
    site.steady.step_wall(step_ms)
    site.clock.advance(64_000)
    await site.stop()
    site.steady.step_wall(step_ms)
    site.clock.advance(9000)
    await site.start()
    site.clock.advance(1000)
    await site.restart()
    assert (now(site) - began_ms, excused(site, began_ms)) == (74_000, 9000)
    assert excused(site, began_ms + 70_000) == 3000


@pytest.mark.parametrize(("wall_moves_ms", "gap_ms"), [(90_000, 90_000), (-90_000, 1000)])
async def test_after_a_reboot_the_clock_goes_on_by_the_date_and_never_back(
    site, another_boot, wall_moves_ms, gap_ms, monkeypatch
):
    began_ms = now(site)
    await site.stop()
    another_boot()
    site.steady.step_wall(wall_moves_ms)
    with monkeypatch.context() as patch:
        patch.setattr(outages, "SILENCE_S", 0.1)
        await site.start()
    assert now(site) - began_ms == excused(site, began_ms) == gap_ms


async def test_a_full_disk_is_excused_while_it_lasts_and_after(site):
    site.clock.advance(10_000)
    await beat(site)
    began_ms = now(site)
    with full_disk(site):
        with pytest.raises(StorageError):
            await beat(site)
        site.clock.advance(185_000)
        assert (excused(site, 0), site.app[OUTAGES].known_until_ms) == (185_000, began_ms)
        assert (await site.get("/readyz"))["writable"] is False
    async with asyncio.timeout(30):  # A background write may still be on its way to failing.
        while not (await site.get("/readyz"))["writable"]:
            await asyncio.sleep(0.1)
    site.clock.advance(5000)
    assert 185_000 <= excused(site, 0) <= 185_000 + outages.RESEND_MS


@pytest.mark.databases("postgres")
async def test_a_write_that_fails_is_an_outage_though_heartbeats_are_stored(site):
    await site.app[FEED].read_to_the_end()  # or its first write could fail at any moment
    began_ms = now(site)
    with full_postgres(site.settings.database, spared=("heartbeats", "outages", "interruptions")):
        for _ in range(3):
            await site.post("/api/noku/tickets", wallet=Wallet().address, level="easy", status=503)
            await beat(site)
            site.clock.advance(outages.RESEND_MS)
    await beat(site)
    site.clock.advance(60_000)
    await beat(site)
    # Other background work may have failed after the last step.
    assert excused(site, began_ms) in (3 * outages.RESEND_MS, 4 * outages.RESEND_MS)


async def test_a_process_that_stalls_records_it(site, monkeypatch):
    began_ms = now(site)
    with monkeypatch.context() as patch:
        patch.setattr(outages, "SILENCE_S", 0)
        site.clock.advance(20_000)
        await beat(site)
    site.clock.advance(20_000)
    assert excused(site, began_ms) == 20_000


@pytest.mark.databases("postgres")
@STEPS
async def test_a_machine_with_another_date_takes_the_time_from_one_that_runs(site, another_boot, step_ms):
    another_boot()
    its_clock = ManualClock(site.clock() + step_ms)
    twin = await site.twin(clock=its_clock, steady=SteadyClock(its_clock))
    assert now(twin) == now(site)

    its_clock.advance(40)  # It runs fast.
    await beat(twin, site)
    assert now(twin) == now(site)
    assert excused(site, 0) == 0


@pytest.mark.databases("postgres")
async def test_it_waits_for_one_that_is_slow_to_beat(site, another_boot, monkeypatch):
    another_boot()
    monkeypatch.setattr(outages, "SILENCE_S", 0)
    its_clock = ManualClock(site.clock() + 240_000)
    assert now(await site.twin(clock=its_clock, steady=SteadyClock(its_clock))) == now(site)


@pytest.mark.databases("postgres")
async def test_a_process_that_ends_is_excused_until_another_notices(site, monkeypatch):
    monkeypatch.setattr(outages, "BEAT_S", 600)
    await site.restart()
    twin = await site.twin()
    await beat(site)
    began_ms = now(site)
    await twin.stop()
    site.clock.advance(1000)
    async with asyncio.timeout(30):
        while site.app[OUTAGES].known_until_ms == began_ms:
            await beat(site)
    site.clock.advance(60_000)
    await beat(site)
    assert excused(site, began_ms) == 1000


@pytest.mark.databases("postgres")
async def test_a_process_that_hangs_is_waited_for_and_then_given_up(site, monkeypatch):
    monkeypatch.setattr(outages, "BEAT_S", 600)
    real = ManualClock(0)
    monkeypatch.setattr(outages, "monotonic", lambda: real() / 1000)
    monkeypatch.setattr(outages, "SILENCE_S", 3)
    await site.restart()
    await site.twin()
    await beat(site)
    began_ms, seen = now(site), []
    for _ in range(10):
        real.advance(2000)
        site.clock.advance(2000)
        await beat(site)
        seen.append((excused(site, began_ms) // 1000, (site.app[OUTAGES].known_until_ms - began_ms) // 1000))
    assert seen == [(0, 0), *((s, 0) for s in range(4, 16, 2)), (16, 16), (16, 18), (16, 20)]
