"""From the start to the podium: calls, walkovers, results and reviews."""

import asyncio

import pytest

from leaderboard.competitions.tournaments.routes import DRIVER
from leaderboard.competitions.tournaments.tournament import CALL_MS
from leaderboard.live.ready_check import CONFIRM_WITHIN_MS
from tests.leaderboard.built_in.duel.duelists import SLUG, Duel
from tests.leaderboard.competitions.tournaments.cup import Cup, address
from tests.leaderboard.live.players import Game
from tests.support.games import WIPE_OUT

one_database = pytest.mark.databases("sqlite")


@pytest.mark.slow
async def test_a_swiss_is_played_to_a_podium_and_its_matches_are_rated(site):
    cup = await Cup.start(site, "abc", by_operator=True)
    assert await cup.boards() == ["a-b", "c first"]
    game = await cup.win("a")
    assert await cup.boards() == ["c-a", "b first"]
    await cup.win("c")

    view = await cup.view("?round=1")
    assert (view["phase"], view["rounds"], view["unverified"]) == ("finished", 2, 0)
    assert view["pairings"][0]["ticket_id"] == game.amber.state["ticket"]["id"]
    assert await cup.table() == [(1, "c", 2), (2, "a", 1), (3, "b", 1)]
    assert [await cup.medals(name) for name in "cab"] == [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
    records = (await site.verifier.get("/v1/accepted"))["records"]
    assert [each["verdict"]["context"] for each in records] == [
        f"tournament:{cup.id}:{n}:1:1" for n in (1, 2)
    ]
    assert (await site.get("/api/beads/ladder"))["total"] == 3
    assert [each["id"] for each in (await site.get("/api/tournaments/past"))["tournaments"]] == [cup.id]


@one_database
async def test_a_knockout_is_seeded_by_rating(site):
    await (await Game.start(site, "c", "a")).finish(WIPE_OUT)
    cup = await Cup.start(site, "abc", format="knockout")
    assert await cup.boards() == ["c first", "a-b"]
    await cup.give_up("b")
    await cup.give_up("c")
    assert await cup.table() == [(1, "a", 2), (2, "c", 1), (3, "b", 0)]
    assert await cup.medals("b") == [0, 0, 0]


@one_database
async def test_a_round_advances_on_a_result_that_nobody_has_signed(site):
    cup = await Cup.start(site, "abc")
    game = await cup.win("a", sign=False)
    view = await cup.view()
    assert (view["round"], view["unverified"]) == (2, 1)

    # Its ticket runs out, and the new one has the same context.
    await cup.wait(3 * 3_600_000)
    await game.rejoin()
    await game.sign(0, 1)
    site.clock.advance(1000)
    assert (await game.amber.until(status="verified"))["renewed"]
    assert (await cup.view())["unverified"] == 0


@one_database
async def test_an_accept_that_is_ahead_of_the_driver_is_tied_to_its_pairing(site, monkeypatch):
    cup = await Cup.start(site, "ab")
    game = await cup.answer_call("a")
    with monkeypatch.context() as patch:
        patch.setattr(site.app[DRIVER], "due_steps", lambda: asyncio.sleep(0, {}))
        await game.get_ready()
        ticket_id = (await game.finish(WIPE_OUT))["ticket"]["id"]
        [pairing] = (await cup.view())["pairings"]
    assert (pairing["result"], pairing["ticket_id"]) == ("first", ticket_id)


@one_database
async def test_whoever_does_not_come_in_two_minutes_loses_unrated_and_is_withdrawn_the_second_time(site):
    cup = await Cup.start(site, "abcd", rounds=3)
    game = await cup.answer_call("a")
    await game.amber.send("ready")
    await game.amber.until(ready=[True, False])
    await cup.wait(CALL_MS - 1)
    assert await cup.boards() == ["a-c", "d-b"]
    await cup.wait(1)
    assert await cup.boards(1) == ["a-c first walkover", "d-b neither walkover"]

    assert await cup.boards(2) == ["b-a", "c-d"]
    await cup.give_up("a")
    await cup.wait(CALL_MS)
    statuses = {cup.names[each["wallet"]]: each["status"] for each in (await cup.view())["entrants"]}
    assert statuses == {"a": "checked_in", "b": "checked_in", "c": "withdrawn", "d": "withdrawn"}
    assert (await site.get("/api/beads/ladder"))["total"] == 0


@one_database
async def test_where_both_answered_the_one_who_stayed_wins(site):
    cup = await Cup.start(site, "ab")
    game = await cup.answer_call("a")
    await game.amber.send("ready")
    await game.amber.until(ready=[True, False])
    site.clock.advance(CALL_MS - 1)
    await game.slate.send("ready")
    await game.slate.until(ready=[True, True])
    await game.slate.send("ready")
    await game.slate.clock_ms()
    await cup.wait(CONFIRM_WITHIN_MS)
    assert await cup.boards() == ["a-b second walkover"]


@one_database
async def test_a_player_in_another_match_has_two_minutes_to_finish_it(site):
    quick, slow = await Game.start(site, "a", "x"), await Game.start(site, "b", "y")
    cup = await Cup.make(site, starts_at=site.clock() + 1)
    for name in "abcd":
        await cup.post(name, "sign-ups")
    await cup.wait(1)
    assert await cup.boards() == ["a-c", "d-b"]
    assert [(await cup.part(name))["pairing"]["stage"] for name in "ab"] == ["waiting", "waiting"]
    await quick.finish([[at_ms + CALL_MS // 2, *path] for at_ms, *path in WIPE_OUT])
    await cup.wait()
    assert await cup.boards() == ["a-c", "d-b"]
    await cup.wait(CALL_MS // 2)
    assert await cup.boards() == ["a-c", "d-b first walkover"]
    assert (await slow.stored()).status == "playing"
    assert (await cup.part("a"))["pairing"]["stage"] == "called"


async def test_a_withdrawal_gives_a_called_opponent_the_game_and_a_match_under_way_goes_on(site):
    cup = await Cup.start(site, "abcd")
    called, playing = await cup.answer_call("a"), await cup.answer_call("d")
    await playing.get_ready()
    await cup.post("a", "withdrawals")
    await cup.post("maker", "removals", wallet=address("d"))
    await cup.wait()
    await called.slate.until(status="called_off")
    await playing.finish(WIPE_OUT)
    await cup.wait()
    assert await cup.boards(1) == ["a-c second walkover", "d-b first"]
    assert await cup.boards(2) == ["b-c"]
    assert await cup.table() == [(1, "c", 1), (2, "a", 0), (2, "b", 0)]


@one_database
async def test_a_cancellation_frees_those_who_were_called_and_gives_no_honours(site):
    cup = await Cup.start(site, "abcd")
    called, playing = await cup.answer_call("a"), await cup.answer_call("d")
    await playing.get_ready()
    await cup.post("maker", "cancellation")
    await cup.wait()
    await called.amber.until(status="called_off")
    await playing.finish(WIPE_OUT)
    view = await cup.wait()
    assert (view["phase"], view["podium"], await cup.boards()) == ("cancelled", [], ["a-c", "d-b"])
    assert await site.app[DRIVER].due_steps() == {}


@one_database
@pytest.mark.slow
async def test_a_drawn_duel_is_played_again_until_the_higher_seed_goes_through(site):
    cup = await Cup.start(site, "ab", format="knockout", game="noku-duel/1")
    for _ in range(3):
        duel = await cup.answer_call("a", Duel, SLUG)
        await duel.get_ready()
        await duel.end()
        await cup.wait()
    assert await cup.boards() == ["a-b draw", "b-a draw", "a-b draw"]
    assert await cup.table() == [(1, "a", 1), (2, "b", 0)]
    assert (await cup.view())["unverified"] == 0


@pytest.mark.slow
async def test_a_review_corrects_the_table_and_the_honours_and_no_pairing(site):
    cup = await Cup.start(site, "abc", by_operator=True)
    ticket_id = (await cup.win("a")).amber.state["ticket"]["id"]
    await cup.win("a")
    boards = [await cup.boards(round) for round in (1, 2)]
    assert await cup.table() == [(1, "a", 2), (2, "b", 1), (2, "c", 1)]

    site.review("hide", ticket_id, "--reason", "a script")
    assert await cup.table() == [(1, "a", 1), (2, "c", 1), (3, "b", 1)]
    site.review("hide", address("a"), "--reason", "a script")
    await cup.wait()
    assert [await cup.medals(name) for name in "abc"] == [[0, 0, 0], [0, 0, 0], [1, 0, 0]]
    assert [await cup.boards(round) for round in (1, 2)] == boards

    for subject in (ticket_id, address("a")):
        site.review("restore", subject, "--reason", "a mistake")
    await cup.wait()
    assert [await cup.medals(name) for name in "abc"] == [[1, 0, 0], [0, 1, 0], [0, 1, 0]]
