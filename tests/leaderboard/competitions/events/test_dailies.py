import pytest

from leaderboard.competitions.terms import DAY_MS
from leaderboard.web.app_keys import VERIFIER
from tests.leaderboard.competitions.events.players import daily, players, read, settle, table
from tests.support.wallets import submission


async def test_each_day_has_one_seed_which_is_not_there_before_it_opens(site, clock):
    ann, bob = await players(site, "ann", "bob")
    today, tomorrow = await daily(site), {"id": "daily-2027-01-16-noku-1", "game": "noku/1"}
    assert (today["id"], today["tries"], today["seed"]) == ("daily-2027-01-15-noku-1", 3, None)
    seed = (await ann.ticket(today))["setup"]["seed"]
    assert (await bob.ticket(today))["setup"]["seed"] == seed

    assert (await read(site, tomorrow))["phase"] == "coming"
    await ann.ticket(tomorrow, status=409)
    await ann.ticket(today | {"id": "daily-2027-01-14-noku-1"}, status=409)
    assert site.command("events", "list").count("daily-") == 1

    clock.advance(today["ends_at"] - clock())
    await ann.ticket(today, status=409)
    assert (await ann.ticket(tomorrow))["setup"]["seed"] != seed
    for wrong in ("daily-2027-02-30-noku-1", "daily-2027-01-16-beads-1", "daily", "%00"):
        await read(site, {"id": wrong}, status=404)


async def test_a_streak_counts_the_days_in_a_row_with_a_posted_try_and_past_days_keep_their_tables(
    site, clock
):
    [ann] = await players(site, "ann")
    streaks = []
    for act in (ann.play, ann.play, ann.ticket, ann.play):
        await ann.sign_in()
        today = await daily(site)
        before = (await ann.part_in(today))["streak"]
        await act(today)
        streaks.append((before, (await ann.part_in(today))["streak"]))
        clock.advance(DAY_MS)
    assert streaks == [(0, 1), (1, 2), (2, 2), (0, 1)]

    await settle(site)
    days = (await site.get(f"/api/games/noku/1/dailies?wallet={ann.address}"))["events"]
    assert [(day["id"][6:16], day["phase"], day["you"]["rank"]) for day in days] == [
        ("2027-01-18", "finished", 1),
        ("2027-01-17", "finished", None),
        ("2027-01-16", "finished", 1),
        ("2027-01-15", "finished", 1),
    ]


@pytest.mark.slow
async def test_a_folder_games_daily_follows_its_order_and_a_hidden_one_draws_a_secret_for_each_try(
    folder_site,
):
    site = folder_site
    ann, bob = await players(site, "ann", "bob")
    adding, doors = await daily(site, "adding/1"), await daily(site, "doors/1")
    for player, number in ((ann, 50), (bob, 20)):
        issued, moves = await player.ticket(adding), [[0, number]]
        score = (await site.app[VERIFIER].replay("adding/1", moves, **issued["setup"])).score
        await site.post("/api/games/adding/1/scores", **submission(issued, moves, player.wallet, score))
    assert [wallet for wallet, _ in await table(site, adding)] == [bob.address, ann.address]

    first, second = await ann.ticket(doors), await ann.ticket(doors)
    assert "seed" not in first["setup"]
    assert first["secret_hash"] != second["secret_hash"]
    moves = [[0, 0], [0, 1]]
    for length in (1, 2):
        seen = await site.post("/api/games/doors/1/moves", ticket=first["ticket"], moves=moves[:length])
    await site.post("/api/games/doors/1/scores", **submission(first, moves, ann.wallet, seen["score"]))
    assert await table(site, doors) == [(ann.address, seen["score"])]

    await site.stop_verifier()
    await site.start_verifier(ledger="another")
    await site.post("/api/games/doors/1/moves", ticket=second["ticket"], moves=[])
    assert (await ann.part_in(doors))["tries_left"] == 2
    await settle(site, doors)
    refusal = await ann.post("/challenges", ticket_id=first["ticket_id"], status=409)
    assert "secret" in refusal["detail"]


@pytest.mark.databases("sqlite")
async def test_an_option_called_room_is_no_room(folder_site):
    [ann] = await players(folder_site, "ann")
    event = await read(folder_site, await ann.make(game="doors/1", options={"room": "attic"}))
    assert (event["in_a_room"], event["listed"], event["options"]) == (False, True, {"room": "attic"})
