"""What comes into the queue, and what takes it out."""

import asyncio
import random

import pytest

from leaderboard.moderation import reports, scanner
from leaderboard.moderation.schema import FINGERPRINTS
from leaderboard.ratings.meetings import DAY_MS
from tests.leaderboard.live.players import Game, pass_for
from tests.leaderboard.moderation.desk import stored
from tests.leaderboard.rounds import ROOM_SETUP, addresses, posted, signed_card, standings
from tests.support.games import WIPE_OUT, noku_round
from tests.support.wallets import Wallet

AMBER, SLATE = addresses("amber", "slate")


def some_log(seed):
    chance = random.Random(seed)
    return [[8 * number + chance.randrange(3), chance.randrange(25)] for number in range(50)]


async def reporter(site, name):
    key = await pass_for(site, Wallet(name))

    async def report(subject, ground="script", **more):
        return await site.post("/api/reports", pass_key=key, subject=subject, ground=ground, **more)

    return report


async def test_a_top_place_waits_until_it_is_dealt_with(site, desk):
    first, second, third, fourth = [await stored(site, level="easy", score=score) for score in (9, 8, 7, 6)]
    await stored(site, level="easy", room="N1.DE.0.aaa", score=25)
    queue = await desk.queue()
    assert queue.keys() == {first, second, third}
    assert queue[second][0]["detail"] == "Took place 2 on the board of Noku easy."
    assert first in site.review("queue")

    await desk.act("approve", first)
    await desk.act("hide", second)
    site.review("dismiss", third)
    assert await desk.queue() == {}
    await stored(site, level="easy", score=1)
    assert (await desk.queue()).keys() == {fourth}


async def test_a_site_works_through_its_stored_entries_by_itself(site, desk, monkeypatch):
    await stored(site, level="easy", moves=["no move"])
    best = [await stored(site, level="hard", score=score) for score in range(4)][-1]
    assert (await desk.ask("queue"))["backlog"] == 5
    monkeypatch.setattr(scanner, "POLL_S", 0.01)
    monkeypatch.setattr(scanner, "ENTRIES_A_STEP", 2)
    await site.restart()
    async with asyncio.timeout(60):
        while (queue := await desk.ask("queue"))["backlog"]:
            await asyncio.sleep(0.02)
    assert best in [row["subject"]["name"] for row in queue["rows"]]


async def test_a_near_copy_is_marked_with_its_original(site, desk):
    log, setup = some_log(1), {"level": "easy", "seed": 5}
    original = await stored(site, moves=log, wallet=AMBER, log_hash="same", **setup)
    changed = await stored(site, moves=[*log[:20], [log[20][0], 99], *log[22:]], room="N1.DE.5.aaa", **setup)
    shifted = await stored(site, moves=[[step + 3, tile] for step, tile in log], **setup)
    await stored(site, moves=log, log_hash="same", **setup)
    await stored(site, moves=log, level="easy", seed=6)
    await stored(site, moves=log[:-1], level="easy", seed=7, wallet=SLATE)
    await stored(site, moves=log[1:], level="easy", seed=7, wallet=SLATE)
    await stored(site, moves=some_log(2), **setup)
    queue = await desk.queue("near_copy")
    assert {name: (mark["related"], mark["detail"]) for name, [mark] in queue.items()} == {
        changed: (original, "Differs from an earlier round in 2 of 49 moves."),
        shifted: (original, "Has the 50 moves of an earlier round, at other times."),
    }


async def test_a_round_with_a_seed_of_its_own_costs_one_row_and_is_found_once_it_is_copied(site, desk):
    setup, logs = {"level": "easy", "seed": 5}, [some_log(number) for number in range(3)]
    originals = [await stored(site, moves=logs[0], wallet=AMBER, **setup)]
    assert await desk.queue("near_copy") == {}
    assert len(await site.database.read(lambda db: db.execute(FINGERPRINTS.select()).all())) == 1
    for log in logs[1:]:
        originals.append(await stored(site, moves=log, wallet=AMBER, **setup))
        assert await desk.queue("near_copy") == {}
    copies = [await stored(site, moves=log[:-1], wallet=SLATE, **setup) for log in logs]
    queue = await desk.queue("near_copy")
    assert [queue[copy][0]["related"] for copy in copies] == originals


@pytest.mark.databases("sqlite")
async def test_a_marked_round_keeps_its_place(site, desk):
    moves = noku_round(ROOM_SETUP)[0]
    await posted(site, "amber", moves=moves)
    copy = await posted(site, "slate", moves=moves[:-1])
    assert (await desk.queue("near_copy")).keys() == {copy["ticket_id"]}
    assert sorted(await standings(site)) == sorted([AMBER, SLATE])


@pytest.mark.databases("sqlite")
async def test_odd_timing_is_marked(site, desk):
    instant = await stored(site, level="easy", signals={"flips": 50, "instant_flips_percent": 100})
    even = await stored(site, level="easy", moves=[[7 * number, number] for number in range(25)])
    thinking = {"moves": 40, "thinking_mean_ms": 4000, "thinking_spread_ms": 2000}
    quick = await stored(
        site, game="beads/1", opponent=SLATE, signals=thinking | {"opponent_thinking_mean_ms": 9}
    )
    await stored(site, game="beads/1", opponent=SLATE, signals=thinking)
    await stored(site, level="easy", moves=some_log(1), signals={"flips": 50, "instant_flips_percent": 30})
    queue = await desk.queue("odd_signals")
    assert queue.keys() == {instant, even, quick}
    assert queue[quick][0]["detail"] == "The second player thought for 9 ms a move."


async def test_staged_matches_are_marked_once_even_in_tournaments(site, desk):
    async def play(first, second, results, **more):
        match = {"game": "beads/1", "wallet": first, "opponent": second, **more}
        return [await stored(site, result=result, **match) for result in results]

    await play(SLATE, "user:c", ["win"])
    thrown = await play(AMBER, SLATE, ["win"] * 6)
    traded = await play("user:d", "user:e", ["win", "loss"] * 6, context="tournament:1")
    queue = await desk.queue("staged")
    assert queue.keys() == {thrown[4], traded[9]}
    assert queue[thrown[4]][0]["detail"].startswith(f"{SLATE} lost all 5")

    await desk.act("hide", SLATE)
    assert (await desk.queue("staged")).keys() == {traded[9]}


async def test_a_report_reaches_the_queue_once_and_hides_nothing(site, desk):
    entry, report = await stored(site, level="easy", wallet=AMBER), await reporter(site, "slate")
    await report(entry)
    await report(f"https://play.example/#/replay/{entry}", "copy", note=" of\nmine\x1b ")
    await report(f"card:{AMBER}", "offensive")
    queue = await desk.queue("report")
    assert {name: (mark["detail"], mark["related"]) for name, [mark] in queue.items()} == {
        entry: ("Looks like a copy: “of mine”", SLATE),
        f"card:{AMBER}": ("Offensive.", SLATE),
    }
    assert await standings(site, "easy") == [AMBER]

    await report("typo", status=404)
    await report(entry, note="x" * 201, status=400)
    await site.post("/api/reports", pass_key="none", subject=entry, ground="other", status=401)
    await desk.act("hide", SLATE)
    await report(entry, status=403)


async def test_open_reports_are_limited_for_a_wallet_and_for_a_subject(site, desk, monkeypatch):
    monkeypatch.setattr(reports, "MAX_OPEN_BY_A_WALLET", 2)
    monkeypatch.setattr(reports, "MAX_OPEN_ON_A_SUBJECT", 1)
    first, second = await reporter(site, "amber"), await reporter(site, "slate")
    for subject, status in (("user:1", 200), ("user:2", 200), ("user:2", 200), ("user:3", 409)):
        await first(subject, status=status)
    await second("user:1", status=409)
    await desk.act("dismiss", "user:1")
    await second("user:1")
    await first("user:3")


async def test_two_players_can_learn_beforehand_whether_their_match_is_rated(site, desk):
    async def outlook():
        answer = await site.get(f"/api/beads/outlook/{SLATE}/{AMBER}")
        return answer["meetings"], answer["unverified"], answer["hidden"]

    for _ in range(4):
        await stored(site, game="beads/1", wallet=AMBER, opponent=SLATE)
    game = await Game.start(site)
    await game.play(WIPE_OUT)
    await game.amber.until(status="signing")
    assert await outlook() == (4, 1, [])
    await game.sign(0, 1)
    await game.amber.until(status="verified")
    assert await outlook() == (5, 0, [])
    await desk.act("hide", SLATE)
    site.clock.advance(DAY_MS)
    assert await outlook() == (0, 0, [SLATE])


async def test_the_desk_finds_a_player_by_name_or_by_any_link(site, desk, game):
    async def found(typed):
        return [item["subject"]["name"] for item in await desk.ask("search", subject=typed)]

    amber, slate = AMBER, SLATE
    for name, tag in (("amber", "Adam"), ("slate", "\u0410da")):
        await site.post("/api/cards", **await signed_card(site, name, tag))
    assert await found(" ADA ") == [slate, amber]
    assert await found("100%") == await found("_") == await found("https://play.example/#/nothing") == []
    for typed in (f"Adam ({amber[:4]}…{amber[-4:]})", f"https://play.example/beads#/player/{amber}).", amber):
        assert await found(typed) == [amber]
    assert sorted(await found(f"https://play.example/beads%23%2Fmatch%2F{game.id}")) == sorted([amber, slate])
    site.review("hide", f"card:{amber}", "--reason", "a test")
    assert await found("adam") == [amber]
