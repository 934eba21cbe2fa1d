"""Resign and Abort in the built-in games, and what the end of a match tells those who stay."""

import json

import pytest

from leaderboard.accepts.feed import FEED
from leaderboard.live.tables import NO_SHOWS
from tests.leaderboard.audit.steps import audit, faults
from tests.leaderboard.competitions.tournaments.cup import Cup
from tests.leaderboard.live.players import Game, Socket, a_tick, connect, pass_for, wait_in_lobby
from tests.leaderboard.live.test_rematch import ask, rematch_of
from tests.support.games import WIPE_OUT
from tests.support.wallets import Wallet

pytestmark = pytest.mark.databases("sqlite")


async def resign(game, seat):
    signature = game.wallets[seat].sign(game.seats[seat].state["resign_message"])
    await game.seats[seat].send("resign", signature=signature)
    return await game.seats[seat].until(status="signing")


async def result_of(game):
    state = await game.amber.until(status="verified")
    await game.site.app[FEED].read_to_the_end()
    return await game.site.get(f"/api/{game.slug}/results/{state['ticket']['id']}")


@pytest.mark.databases("sqlite", "postgres")
async def test_a_resignation_out_of_turn_counts_at_once_on_the_ladder_and_passes_the_audit(site, game):
    await game.play(WIPE_OUT[:3])
    game.set_clock(5000)
    assert (await resign(game, 0))["signed"] == [True, False]
    await game.sign(1)
    result = await result_of(game)
    assert (result["rated"], result["witnessed"], result["moves"]) == (True, False, WIPE_OUT[:3])
    assert [result["outcome"][name] for name in ("result", "ending", "duration_ms")] == [
        "loss",
        "resigned",
        5000,
    ]
    assert (await site.get("/api/beads/ladder"))["rows"][0]["player"]["wallet"] == game.wallets[1].address
    await audit(site.url, rooms=())


async def test_only_its_own_signature_resigns_a_seat(game):
    forged = game.wallets[1].sign(game.amber.state["resign_message"])
    for signature in (None, forged):
        assert (await game.amber.refusal("resign", signature=signature))["reason"] == "bad_signature"
    assert (await (await game.join()).refusal("resign", signature=forged))["reason"] == "not_seated"
    assert (await game.stored()).status == "playing"


async def test_a_resignation_outlives_its_ticket_and_needs_nobody_to_come_back(site, game):
    await game.play(WIPE_OUT[:2])
    await site.stop_verifier()
    first_ticket = (await resign(game, 1))["ticket"]["id"]
    site.clock.advance(3 * 3_600_000)
    await site.start_verifier()
    await game.amber.until(renewed=True)
    site.clock.advance(60_000)
    result = await result_of(game)
    assert (result["outcome"]["result"], result["witnessed"]) == ("win", True)
    assert result["ticket_id"] != first_ticket


async def test_the_audit_finds_a_resignation_that_the_site_has_used_twice(site, game):
    await game.play(WIPE_OUT[:2])
    await resign(game, 1)
    await game.sign(0)
    ticket_id = (await result_of(game))["ticket_id"]
    record = json.loads(await (await site.http.get("/api/beads/ladder/records.jsonl")).read())
    amber, slate = (wallet.address for wallet in game.wallets)
    asked = {"game": "beads/1", "wallet": amber, "opponent": slate, "context": ticket_id}
    issued = await site.verifier.post("/v1/tickets", asked)
    site.clock.advance(1000)
    again = {name: record[name] for name in ("moves", "score", "resignation")} | {"ticket": issued["ticket"]}
    assert (await site.verifier.post("/v1/witness", again))["verdict"] == "accept"
    await site.app[FEED].read_to_the_end()
    [fault] = await faults(site.url)
    assert "resignation that has counted before" in fault


async def test_a_duel_is_resigned_in_the_same_way(site):
    game = await Game.start(site, slug="noku-duel")
    game.set_clock(3000 + 2500)
    await resign(game, 1)
    await game.sign(0)
    outcome = (await result_of(game))["outcome"]
    assert (outcome["result"], outcome["ending"], outcome["duration_ms"]) == ("win", "resigned", 2500)


async def test_a_match_can_be_aborted_until_both_have_moved(site, game):
    await game.play(WIPE_OUT[:1])
    await game.amber.send("abort")
    state = await game.slate.until(status="called_off")
    assert (state["aborted_by"], state["outcome"], state["absent"]) == (0, None, None)

    rematch = await rematch_of(game)
    await rematch.get_ready()
    await rematch.play(WIPE_OUT[:2])
    assert (await rematch.slate.refusal("abort"))["reason"] == "cannot_abort"
    assert (rematch.slate.state["can_abort"], rematch.slate.state["played"]) == (False, True)


async def test_who_aborts_on_a_stranger_instead_of_moving_is_a_no_show(site):
    wallets = [Wallet("ann"), Wallet("bob")]
    passes = [await pass_for(site, wallet) for wallet in wallets]
    waiting = [await wait_in_lobby(site, key) for key in passes]
    game = Game(site, wallets, passes, (await waiting[0].next("found"))["match_id"])
    await game.rejoin()
    await game.get_ready()
    await game.amber.send("abort")
    await game.slate.until(status="called_off")
    rows = await site.database.read(lambda db: db.execute(NO_SHOWS.select()).all())
    assert [row.wallet for row in rows] == [wallets[0].address]


async def stay_at(game, pass_key=None, site=None):
    socket = Socket(await (site or game.site).http.ws_connect(f"/api/beads/matches/{game.id}"))
    await socket.send("hello", pass_key=pass_key, stays=True)
    return socket


@pytest.mark.databases("sqlite", "postgres")
async def test_those_who_stay_hear_of_an_offer_of_a_rival_who_leaves_and_of_the_rematch(
    site, game, database_kind
):
    await game.finish(WIPE_OUT)
    elsewhere = await site.twin() if database_kind == "postgres" else site
    amber, slate = await stay_at(game, game.passes[0], elsewhere), await stay_at(game, game.passes[1])
    watcher = await stay_at(game, site=elsewhere)
    await amber.until(present=[True, True], final=False)
    offer = await ask(game, game.passes[1])
    await amber.next("rematch", waiting=[False, True])
    await offer.socket.close()
    await amber.next("rematch", waiting=[False, False])
    await slate.socket.close()
    await amber.until(present=[True, False])

    rematch = await rematch_of(game)
    await watcher.next("rematch", match_id=rematch.id)
    await rematch.get_ready()
    await rematch.play(WIPE_OUT)
    await watcher.next("rematch", status="signing")
    await (await ask(game, game.passes[0])).next("refusal", reason="rematch_over", final=True)


async def test_a_walkover_says_who_did_not_come(site):
    cup = await Cup.start(site, ["ann", "bob"])
    game = await cup.answer_call("ann")
    await game.amber.send("ready")
    await game.amber.until(ready=[True, False])
    site.clock.advance(120_000)
    await a_tick(site)
    assert (await game.amber.until(status="called_off"))["absent"] == [False, True]


async def test_who_is_online_names_those_who_play_and_only_counts_those_who_wait(site, game):
    ann, bob, cy = [await pass_for(site, Wallet(name)) for name in ("ann", "bob", "cy")]
    link = (await site.post("/api/beads/invitations", pass_key=cy))["id"]
    sockets = [await connect(site, "lobby", ann), await connect(site, "lobby", ann)]
    sockets += [await wait_in_lobby(site, cy, link), await wait_in_lobby(site, bob, slug="noku-duel")]
    while not (online := await site.get("/api/beads/online"))["elsewhere"]:
        await sockets[-1].clock_ms()
    assert (online["waiting"], online["playing"]) == (1, 2)
    assert [each["player"]["wallet"] for each in online["players"]] == [each.address for each in game.wallets]
    assert online["elsewhere"] == [
        {"game": "noku-duel/1", "title": "Duels", "page_path": "/duels", "waiting": 1}
    ]
