"""No clock runs and nothing is rated before both players have answered."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from msgspec.structs import replace

from leaderboard.live.app_keys import REGISTRY
from leaderboard.live.events import Announce, Declined, Ready, Renewed, RenewTicket, Tick
from leaderboard.live.ready_check import CONFIRM_WITHIN_MS, CONFIRMATION_LIFE_MS, READY_WITHIN_MS
from leaderboard.live.step import step, wake_at
from tests.leaderboard.live.players import Game, a_tick, wait_in_lobby
from tests.leaderboard.live.test_step import START_MS, new_match, ticket
from tests.support.games import WIPE_OUT

ANSWERS = [Ready(0), Ready(1)]
HAPPENINGS = st.sampled_from(
    [*ANSWERS * 4, "tick", "tick", "ticket", "ticket", Declined(0), 1000, 3001, 30_000]
)


@pytest.fixture
async def check(site):
    """On PostgreSQL, each player is on a process of their own."""
    return await Game.meet(site, slate_at=await site.twin() if site.database.shared else None)


async def answer(check):
    for seat in check.seats:
        await seat.send("ready")
    for seat in check.seats:
        await seat.until(ready=[True, True])


async def confirm(socket):
    await socket.send("ready")
    await socket.clock_ms()


def is_recent(at_ms, now_ms):
    return at_ms is not None and now_ms - at_ms <= CONFIRMATION_LIFE_MS


def test_a_player_who_answers_and_confirms_at_the_last_moment_starts_the_match():
    match = replace(new_match(), status="ready_check", ready_by=START_MS + READY_WITHIN_MS)
    answered_at = match.ready_by - 1
    confirmed_at = answered_at + CONFIRM_WITHIN_MS - 1
    for event, now_ms in [
        (Ready(0), START_MS),
        (Ready(1), answered_at),
        (Ready(0), confirmed_at - 900),
        (Ready(1), confirmed_at),
        (Tick(confirmed_at), confirmed_at + 250),
        (Renewed("first", (False, False), ticket("fresh", confirmed_at)), confirmed_at + 300),
    ]:
        match, _ = step(match, event, now_ms)
    assert match.status == "playing"


@given(st.lists(HAPPENINGS, max_size=30))
@example([*ANSWERS, Ready(1), "ticket"])
@example([*ANSWERS, *ANSWERS, "tick", 3001, "ticket", "tick", *ANSWERS, "ticket"])
@example([*ANSWERS, 30_000, 30_000, *ANSWERS, "ticket"])
def test_in_any_order_of_events_a_match_starts_only_with_both_there_and_in_time(happenings):
    match = replace(new_match(), status="ready_check", ready_by=START_MS + READY_WITHIN_MS)
    now_ms, answered, confirmed_at, lapses_at = START_MS, set(), {}, match.ready_by
    for happening in happenings:
        if isinstance(happening, int):
            now_ms += happening
            continue
        fresh = Renewed("first", (False, False), ticket("fresh", now_ms))
        event = {"tick": Tick(now_ms), "ticket": fresh}.get(happening, happening)
        before, (match, effects) = match, step(match, event, now_ms)
        starting = all(is_recent(seat.confirmed_at, now_ms) for seat in before.seats)
        off = isinstance(event, Declined) or (now_ms >= lapses_at and not starting)
        if isinstance(event, Ready):
            confirmed_at |= {event.seat: now_ms} if len(answered) == 2 else {}
            if answered == {1 - event.seat}:
                lapses_at = max(lapses_at, now_ms + CONFIRM_WITHIN_MS)
            answered.add(event.seat)
        there = sum(is_recent(at_ms, now_ms) for at_ms in confirmed_at.values()) == 2
        assert match.clock_ms(now_ms) == 0
        assert (match.status == "called_off") == off == (effects == [Announce()])
        assert there or not (match.status == "playing" or RenewTicket() in effects)
        if happening == "tick":
            assert (bool(effects) or match != before) == (wake_at(before) <= now_ms)
        if match.status != "ready_check":
            return


async def test_the_clock_starts_with_the_last_answer_and_the_seal_is_in_time(site, check):
    await check.amber.send("ready")
    site.clock.advance(READY_WITHIN_MS - 1000)
    await a_tick(site)
    assert (await check.amber.refusal("move", index=0, path=[17, 12]))["reason"] == "not_started"
    assert (await check.amber.refusal("sign", signature="x"))["reason"] == "not_over"
    watcher = await check.join()
    assert (await watcher.refusal("ready"))["reason"] == "not_seated"
    await watcher.until(status="ready_check", ready=[True, False], clock_ms=0, ready_within_ms=1000)
    assert (await site.get("/api/beads/matches"))["total"] == 0

    await check.get_ready()
    assert check.amber.state["clock_ms"] == 0
    assert (await check.finish(WIPE_OUT))["witnessed"] is False


async def test_a_check_that_lapses_frees_both_rates_nobody_and_leaves_the_link_good(site, check):
    heard, link = [], check.link
    for place in check.sites:
        place.app[REGISTRY].services.listeners[:] = [lambda _db, match: heard.append(match.ready)]
    await check.slate.send("ready")
    await check.amber.until(ready=[False, True])
    site.clock.advance(READY_WITHIN_MS)
    for seat in check.seats:
        await seat.until(status="called_off", declined_by=None, outcome=None, final=True)
    assert heard == [(False, True)]
    assert (await site.get(f"/api/beads/matches?wallet={check.wallets[0].address}"))["total"] == 0

    for waiting in [await wait_in_lobby(site, key, link) for key in check.passes]:
        check.id = (await waiting.next("found"))["match_id"]
    assert (await site.get(f"/api/beads/invitations/{link}"))["match_id"] == check.id
    await check.rejoin()
    await check.get_ready()
    await check.finish(WIPE_OUT)
    assert len((await site.verifier.get("/v1/accepted"))["records"]) == 1


async def test_an_answer_from_a_page_that_has_gone_silent_starts_nothing(site, check):
    await answer(check)
    await confirm(check.slate)
    await a_tick(site)
    assert (await check.stored()).status == "ready_check"
    await check.slate.send("decline")
    await check.amber.until(status="called_off", declined_by=1)


async def test_a_page_that_goes_out_of_view_takes_back_its_confirmation(site, check):
    await answer(check)
    await confirm(check.amber)
    await check.amber.send("away")
    await check.amber.clock_ms()
    await confirm(check.slate)
    await a_tick(site)
    assert (await check.stored()).status == "ready_check"
    await confirm(check.amber)
    await check.amber.until(status="playing")


async def test_a_match_does_not_start_without_its_players_when_the_verifier_returns(site, check):
    await answer(check)
    await site.stop_verifier()
    for seat in check.seats:
        await confirm(seat)
    await check.amber.until(held_up=True)
    site.clock.advance(CONFIRMATION_LIFE_MS + 1)
    await site.start_verifier()
    await a_tick(site)
    assert (await check.stored()).status == "ready_check"
    await check.get_ready()


@pytest.mark.parametrize(("outage_ms", "status"), [(9_000, "ready_check"), (600_000, "called_off")])
async def test_a_restart_keeps_the_answers_and_starts_nothing_by_itself(site, outage_ms, status):
    check = await Game.meet(site)
    await answer(check)
    await confirm(check.amber)
    await site.stop()
    site.clock.advance(outage_ms)
    await site.start()
    await a_tick(site)
    await check.rejoin()
    await check.amber.until(status=status, ready=[True, True], clock_ms=0)
