"""Our trouble costs no player a game, and no step is taken twice."""

import asyncio

import pytest

from leaderboard.competitions.tournaments.routes import DRIVER
from leaderboard.competitions.tournaments.tournament import CALL_MS
from tests.leaderboard.built_in.duel.duelists import SLUG, Duel
from tests.leaderboard.competitions.tournaments.cup import HOUR_MS, Cup
from tests.leaderboard.live.players import a_tick
from tests.support.games import WIPE_OUT

one_database = pytest.mark.databases("sqlite")


async def be_down(site, ms):
    await site.stop()
    site.clock.advance(ms)
    await site.start()


@one_database
async def test_an_outage_over_the_start_leaves_two_minutes_to_check_in(site):
    cup = await Cup.make(site)
    for name in "ab":
        await cup.post(name, "sign-ups")
    await be_down(site, 2 * HOUR_MS)
    assert (await cup.wait(CALL_MS - 1))["phase"] == "coming"
    for name in "ab":
        await cup.post(name, "check-ins")
    assert (await cup.wait(1))["phase"] == "running"


async def test_a_call_that_an_outage_overlapped_is_made_again(site):
    cup = await Cup.start(site, "ab")
    first_call = (await cup.part("a"))["pairing"]["match_id"]
    await be_down(site, CALL_MS)
    await cup.wait()
    assert (await cup.part("a"))["pairing"]["match_id"] not in (None, first_call)
    await cup.wait(CALL_MS)
    assert await cup.boards() == ["a-b neither walkover"]


@one_database
async def test_a_duel_that_an_outage_called_off_is_played_again(site):
    cup = await Cup.start(site, "ab", game="noku-duel/1")
    duel = await cup.answer_call("a", Duel, SLUG)
    await duel.get_ready()
    await cup.wait(5_000)
    await be_down(site, 5_000)
    await cup.wait(45_000)
    again = await cup.answer_call("a", Duel, SLUG)
    assert again.id != duel.id
    await again.get_ready()
    await again.end()
    assert ((await cup.wait())["unverified"], await cup.boards()) == (0, ["a-b draw"])


@one_database
@pytest.mark.slow
async def test_a_ready_check_that_the_verifier_held_up_is_no_walkover(site, monkeypatch):
    monkeypatch.setattr("leaderboard.app.VERIFIER_RETRY_S", 0)
    await site.restart()
    cup = await Cup.start(site, "ab")
    game = await cup.answer_call("a")
    await site.stop_verifier()
    for _ in range(2):
        for seat in game.seats:
            await seat.send("ready")
            await seat.clock_ms()
    await game.amber.until(held_up=True)
    site.clock.advance(CALL_MS)
    await game.amber.until(status="called_off")
    await site.start_verifier()
    await cup.wait()
    assert (await cup.part("a"))["pairing"]["match_id"] not in (None, game.id)


@one_database
@pytest.mark.slow
async def test_a_restart_between_any_two_steps_changes_nothing(site, monkeypatch):
    monkeypatch.setattr("leaderboard.competitions.tournaments.driver.POLL_S", 3600)
    cup = await Cup.make(site, starts_at=site.clock() + 1, format="knockout", by_operator=True)
    for name in "abc":
        await cup.post(name, "sign-ups")

    async def step_by_step():
        await a_tick(site)
        while steps := await site.app[DRIVER].due_steps():
            await next(iter(steps.values()))()
            await site.restart()

    site.clock.advance(1)
    for name in "ba":
        await step_by_step()
        game = await cup.answer_call(name)
        await game.get_ready()
        await step_by_step()
        await game.rejoin()
        await game.finish(WIPE_OUT)
    await step_by_step()
    assert [await cup.boards(round) for round in (1, 2)] == [["a first", "c-b first"], ["a-c first"]]
    assert await cup.medals("a") == [1, 0, 0]


@pytest.mark.databases("postgres")
@pytest.mark.slow
async def test_two_drivers_at_once_take_each_step_once(site):
    twin, cup = await site.twin(), await Cup.make(site, starts_at=site.clock() + 1, format="knockout")
    for name in "abcdefgh":
        await cup.post(name, "sign-ups")
    site.clock.advance(1)
    for _ in range(4):
        await asyncio.gather(a_tick(site), a_tick(twin))
        await asyncio.gather(cup.wait(), Cup(twin, cup.id).wait())
    assert await cup.boards() == ["a-h", "e-d", "b-g", "f-c"]
    for name in "abcdefgh":
        matches = (
            await site.get(f"/api/beads/matches?wallet={(await cup.part(name))['opponent']['wallet']}")
        )["matches"]
        assert [each["id"] for each in matches] == [(await cup.part(name))["pairing"]["match_id"]]
