"""How a match ends, and how its result reaches the verifier."""

import asyncio
import json

import pytest

from leaderboard.live import step
from leaderboard.live.app_keys import REGISTRY
from leaderboard.live.errands import Errands
from leaderboard.live.match import Origin
from leaderboard.live.step import SECOND_SIGNATURE_WAIT_MS, SIGNING_WAIT_MS
from tests.leaderboard.live.players import Game, a_tick, pass_for, shortest_match
from tests.support.games import WIPE_OUT
from tests.support.service import verifier_in_loop

TICKET_LIFE_MS = 1_200_000


async def ladder_size(site):
    return (await site.get("/api/beads/ladder"))["total"]


@pytest.mark.parametrize(
    "ending", ["wipe_out", "blocked", "forfeit", "points", "beads", "last_capture", "no_capture"]
)
async def test_each_ending_is_named_alike_by_both_players_a_watcher_and_the_verifier(site, game, ending):
    vector, watcher = shortest_match(ending), await game.join()
    await game.play(vector["moves"])
    game.set_clock(vector["outcome"]["duration_ms"])
    await game.sign(0, 1)
    for each in (game.amber, game.slate, watcher):
        state = await each.until(status="verified", outcome=vector["outcome"], witnessed=False, final=True)
    accept = await site.verifier.get(f"/v1/tickets/{state['ticket']['id']}")
    assert accept["outcome"] == vector["outcome"]


async def test_a_move_counts_until_the_last_millisecond_before_a_forfeit(game):
    await game.play([[179_999, 17, 12]])
    game.set_clock(179_999 + 180_000)
    assert (await game.slate.refusal("move", index=1, path=[7, 17]))["reason"] == "match_over"
    outcome = (await game.slate.until(status="signing"))["outcome"]
    assert (outcome["ending"], outcome["score"], outcome["opponent_score"]) == ("forfeit", 22, -2)


async def test_players_may_take_minutes_to_sign_a_match_that_was_sealed_as_it_ended(site, game, monkeypatch):
    monkeypatch.setattr(step, "SECOND_SIGNATURE_WAIT_MS", TICKET_LIFE_MS)
    await game.play(WIPE_OUT)
    await game.sealed()
    site.clock.advance(300_000)
    await game.sign(0, 1)
    await game.amber.until(status="verified", witnessed=False)


async def test_the_hosts_clock_need_not_agree_with_the_verifiers(site, clock):
    await site.stop()
    site.clock = lambda: clock() - 3_600_000
    await site.start()
    site.clock = clock
    assert (await (await Game.start(site)).finish(WIPE_OUT))["witnessed"] is False


async def test_with_a_verifier_that_witnesses_nothing_a_match_waits_for_both_signatures(site, tmp_path):
    async with verifier_in_loop(tmp_path / "open", site.clock, token=None) as tokenless:
        await site.restart(verifier=tokenless.url, verifier_token=None)
        game = await Game.start(site)
        await game.play(WIPE_OUT)
        site.clock.advance(SECOND_SIGNATURE_WAIT_MS)
        await game.sign(0)
        await game.slate.until(held_up=True)
        await game.sign(1)
        await game.slate.until(status="verified", witnessed=False)


async def test_with_such_a_verifier_a_seal_that_our_outage_made_late_is_mended_by_a_new_ticket(
    site, tmp_path
):
    async with verifier_in_loop(tmp_path / "open", site.clock, token=None, seal_within_s=10) as tokenless:
        await site.restart(verifier=tokenless.url, verifier_token=None)
        game = await Game.start(site)
        await site.stop()
        site.clock.advance(60_000)
        await site.start()
        await game.rejoin()
        game.started_at += 60_000
        await game.play(WIPE_OUT)
        for seat in (0, 1):
            await game.seats[seat].until(status="signing")
            await game.seats[seat].send("sign", signature=game.signature(seat))
        for seat in game.seats:
            await seat.until(renewed=True)
        site.clock.advance(WIPE_OUT[-1][0])
        await game.sign(0, 1)
        await game.slate.until(status="verified", witnessed=False)


async def test_a_loser_who_never_signs_loses_all_the_same(site, game):
    await game.play(WIPE_OUT)
    await game.slate.socket.close()
    await game.sign(0)
    site.clock.advance(SECOND_SIGNATURE_WAIT_MS - 1)
    await a_tick(site)
    assert await ladder_size(site) == 0
    site.clock.advance(1)
    await game.amber.until(status="verified", witnessed=True)
    assert (await site.get(f"/api/beads/players/{game.wallets[1].address}"))["standing"]["losses"] == 1


async def test_a_wrong_signature_is_refused_and_cannot_hold_up_the_result(site, game):
    await game.play(WIPE_OUT)
    await game.sign(0)
    assert (await game.slate.refusal("sign", signature=game.signature(0)))["reason"] == "bad_signature"
    site.clock.advance(SECOND_SIGNATURE_WAIT_MS)
    await game.slate.until(status="verified", witnessed=True)


async def test_a_loser_cannot_spoil_the_result_with_a_right_signature_in_a_deep_wrapping(game):
    await game.play(WIPE_OUT)
    await game.slate.until(status="signing")
    answer = {"signature": game.signature(1), "account": {"chains": ["solana:mainnet"]}}
    deep = answer | {"more": json.loads("[" * 300 + "]" * 300)}
    assert "nested" in (await game.slate.refusal("sign", signature=deep))["detail"]
    await game.slate.send("sign", signature=answer)
    await game.sign(0)
    await game.amber.until(status="verified", witnessed=False)


async def test_a_match_that_nobody_signs_in_a_week_is_kept_but_not_rated(site, game):
    game.set_clock(180_000 + SIGNING_WAIT_MS - 1)
    await game.sealed()
    await a_tick(site)
    assert (await game.stored()).status == "signing"
    site.clock.advance(1)
    await game.amber.until(status="unrecorded", final=True)
    await site.restart()
    assert (await game.join()).state["outcome"]["ending"] == "forfeit"
    assert (await site.get(f"/api/beads/matches?wallet={game.wallets[0].address}"))["total"] == 0
    assert await ladder_size(site) == 0


async def test_a_winner_who_comes_back_after_six_days_signs_once_and_wins(site, game):
    await game.play(WIPE_OUT[:2])
    game.set_clock(6 * 24 * 3_600_000)
    await game.sealed()
    game.seats[1] = await game.join(await pass_for(site, game.wallets[1]))
    await game.sign(1)
    site.clock.advance(181_000)
    await game.slate.until(status="verified", witnessed=True)
    assert (await site.get(f"/api/beads/players/{game.wallets[1].address}"))["standing"]["wins"] == 1


@pytest.mark.parametrize("moves", [0, 1, 2])
async def test_a_forfeit_is_rated_only_once_both_have_moved(site, game, moves):
    await game.play(WIPE_OUT[:moves])
    game.set_clock(181_000)
    await game.sign(0, 1)
    state = await game.amber.until(status="verified")
    result = await site.get(f"/api/beads/results/{state['ticket']['id']}")
    assert [result["rated"], *(seat["change"] != 0 for seat in result["seats"])] == [moves == 2] * 3
    assert await ladder_size(site) == (2 if moves == 2 else 0)


async def test_the_end_and_the_verdict_are_announced_once_each_with_the_origin(site, game):
    heard = []
    site.app[REGISTRY].services.listeners.append(
        lambda _db, match: heard.append((match.status, match.origin))
    )
    await game.finish(WIPE_OUT)
    assert heard == [(status, Origin("invitation", game.link)) for status in ("signing", "verified")]


async def test_a_result_outlives_a_verifier_outage_and_a_restart_of_the_host(site, game):
    await site.stop_verifier()
    await game.play(WIPE_OUT)
    await game.sign(0, 1)
    await game.amber.until(held_up=True)
    site.clock.advance(120_000)
    await site.restart()
    await site.start_verifier()
    await (await game.join()).until(status="verified", witnessed=True)
    assert await ladder_size(site) == 2


@pytest.mark.parametrize("ledger", ["ledger", "an empty ledger"])
async def test_an_accept_that_the_host_never_noted_counts_once(site, game, monkeypatch, ledger):
    accepted, verdict = asyncio.Event(), Errands._verdict

    async def never_returns(errands, *result):
        await verdict(errands, *result)
        await errands._feed.catch_up()
        accepted.set()
        await asyncio.Future()

    with monkeypatch.context() as patched:
        patched.setattr(Errands, "_verdict", never_returns)
        await game.play(WIPE_OUT)
        await game.sign(0, 1)
        await accepted.wait()
    await site.stop()
    await site.stop_verifier()
    site.clock.advance(TICKET_LIFE_MS)
    await site.start_verifier(ledger)
    await site.start()
    await (await game.join()).until(status="verified", renewed=False)
    assert (await site.get(f"/api/beads/players/{game.wallets[0].address}"))["total"] == 1


async def verifier_outage(site, game):
    await site.stop_verifier()
    await game.play(WIPE_OUT)
    await game.sign(0, 1)
    site.clock.advance(TICKET_LIFE_MS)
    await site.start_verifier()


async def lost_ledger(site, game):
    await game.play(WIPE_OUT)
    await site.stop_verifier()
    await site.start_verifier("an empty ledger")
    await game.sign(0, 1)


async def host_outage(site, game):
    await game.play(WIPE_OUT)
    await site.stop()
    site.clock.advance(TICKET_LIFE_MS)
    await site.start()
    await game.rejoin()


@pytest.mark.parametrize("mishap", [verifier_outage, lost_ledger, host_outage])
async def test_where_the_ticket_is_lost_the_players_sign_a_new_one(site, game, mishap):
    await mishap(site, game)
    for seat in game.seats:
        await seat.until(renewed=True, signed=[False, False])
    waiting = await site.get(f"/api/beads/matches?wallet={game.wallets[0].address}")
    assert [match["status"] for match in waiting["matches"]] == ["signing"]

    await game.sign(0, 1)
    site.clock.advance(WIPE_OUT[-1][0])
    await game.amber.until(status="verified", moves=WIPE_OUT)
    assert await ladder_size(site) == 2
