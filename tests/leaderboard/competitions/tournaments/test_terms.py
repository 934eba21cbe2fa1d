"""Making, joining and managing a tournament, by its routes and by the operator's commands."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from leaderboard.competitions.tournaments.tournament import CHECK_IN_MS
from tests.leaderboard.competitions.tournaments.cup import HOUR_MS, Cup, address, terms

one_database = pytest.mark.databases("sqlite")


async def statuses(cup):
    return {cup.names[each["wallet"]]: each["status"] for each in (await cup.view())["entrants"]}


async def test_only_those_who_check_in_are_seeded(site):
    cup = await Cup.make(site, capacity=3)
    for name in "abcc":
        await cup.post(name, "sign-ups")
    assert "3 places are taken" in (await cup.post("d", "sign-ups", status=409))["detail"]
    assert "15 minutes before" in (await cup.post("a", "check-ins", status=409))["detail"]
    await cup.post("c", "withdrawals")
    await cup.wait(HOUR_MS - CHECK_IN_MS)
    await cup.post("b", "check-ins")
    await cup.post("d", "sign-ups")
    assert await statuses(cup) == {"a": "signed_up", "b": "checked_in", "d": "checked_in"}

    assert (await cup.wait(CHECK_IN_MS - 1))["phase"] == "coming"
    assert (await cup.wait(1))["players"] == 2
    assert (await cup.boards(), await cup.part("a")) == (["b-d"], None)
    assert "has started" in (await cup.post("a", "check-ins", status=409))["detail"]
    await cup.post("b", "check-ins")


@one_database
async def test_with_one_player_checked_in_it_does_not_start(site):
    cup = await Cup.start(site, "a")
    assert (await cup.view())["phase"] == "too_few"
    assert (await site.get("/api/tournaments/open"))["total"] == 0
    assert (await site.get(f"/api/tournaments/players/{address('a')}"))["total"] == 1


@one_database
async def test_bad_terms_are_refused_by_their_cause(site):
    signed_in = await Cup(site).signed_in("maker")
    for changes, cause in [
        ({"title": " \n"}, "title"),
        ({"title": "a\u202eb"}, "U+202E"),
        ({"game": "noku/1"}, "beads/1 or noku-duel/1"),
        ({"format": "league"}, "swiss or knockout"),
        ({"starts_at": site.clock()}, "future"),
        ({"starts_at": 10**30}, "90 days"),
        ({"capacity": 1}, "2 to 256"),
        ({"capacity": 257}, "2 to 256"),
        ({"rounds": 0}, "1 to 12"),
        ({"rounds": 3, "format": "knockout"}, "knockout's rounds"),
        ({"prize": 5}, "prize"),
    ]:
        refusal = await site.post("/api/tournaments", terms=terms(site, **changes), status=400, **signed_in)
        assert cause in refusal["detail"]
    await site.post("/api/tournaments", terms=terms(site), status=401, **{"pass": "lapsed"})
    await site.get("/api/tournaments/0123456789abcde%00", status=404)

    typed = terms(site, title="  Friday   cup ", game=" Beads/1", format="Swiss ", capacity="8")
    made = await site.post("/api/tournaments", terms=typed, **signed_in)
    assert [made[name] for name in ("title", "game", "format", "capacity")] == [
        "Friday cup",
        "beads/1",
        "swiss",
        8,
    ]
    assert (await site.get(f"/api/tournaments/{made['id'].upper()})."))["id"] == made["id"]


async def test_a_repeated_request_makes_one_tournament_and_a_maker_has_limits(site):
    cups = [await Cup.make(site, title=f"Cup {number}") for number in (1, 1, 2, 3, 4, 5)]
    assert cups[0].id == cups[1].id
    signed_in = await cups[0].signed_in("maker")
    refusal = await site.post("/api/tournaments", terms=terms(site), status=409, **signed_in)
    assert "5 tournaments" in refusal["detail"]
    for cup in cups[1:]:
        await cup.post("maker", "cancellation")
        await (await Cup.make(site)).post("maker", "cancellation")
    refusal = await site.post("/api/tournaments", terms=terms(site), status=409, **signed_in)
    assert "24 hours" in refusal["detail"]


@one_database
async def test_only_its_maker_edits_cancels_and_removes(site):
    cup = await Cup.make(site, starts_at=site.clock() + 1)
    for name in "abcd":
        await cup.post(name, "sign-ups")
    for path, body in {
        "edits": {"terms": terms(site)},
        "cancellation": {},
        "removals": {"wallet": address("b")},
    }.items():
        await cup.post("a", path, status=403, **body)
    await cup.post("maker", "removals", wallet=address("d"))
    await cup.post("d", "withdrawals")
    assert "removed" in (await cup.post("d", "sign-ups", status=403))["detail"]
    assert (
        "3 players" in (await cup.post("maker", "edits", terms=terms(site, capacity=2), status=409))["detail"]
    )

    await cup.post("maker", "edits", terms=terms(site))
    assert await statuses(cup) == {"a": "signed_up", "b": "signed_up", "c": "signed_up", "d": "removed"}
    await cup.wait(HOUR_MS)
    await cup.post("maker", "edits", terms=terms(site), status=409)


@one_database
async def test_a_page_that_knows_the_stamp_is_sent_nothing_until_there_is_a_change(site):
    cup = await Cup.make(site)
    known = f"?known={(await cup.view())['stamp']}"
    assert set(await cup.view(known)) == {"stamp", "now"}
    await cup.post("a", "sign-ups")
    assert (await cup.view(known))["players"] == 1


async def test_a_hidden_tournament_loses_its_title_its_listing_and_its_honours(site):
    cup = await Cup.start(site, "ab", by_operator=True)
    await cup.win("a")
    assert await cup.medals("a") == [1, 0, 0]
    assert "Friday cup" in site.review(
        "hide", f"{site.url}/games#/tournament/{cup.id}", "--reason", "its title"
    )
    view = await cup.wait()
    assert (view["title"], view["podium"], await cup.medals("a")) == (None, [], [0, 0, 0])
    assert (await site.get("/api/tournaments/past"))["total"] == 0


@one_database
async def test_an_operator_makes_edits_shows_and_cancels(site):
    site.clock.now_ms = int(datetime.now(UTC).timestamp() * 1000)
    starts = (datetime.now(UTC) + timedelta(days=1)).isoformat()
    make = ("tournaments", "make", "--title", "Open", "--starts", starts, "--rounds", 3, "--game")
    assert "beads/1 or" in site.command(*make, "chess", exit_code=1)
    link = site.command(*make, "beads/1").split()[-1]
    cup = Cup(site, link.rpartition("/")[2])
    await cup.post("a", "sign-ups")
    await cup.post("a", "cancellation", status=403)

    site.command("tournaments", "edit", link, "--format", "knockout")
    assert f"{address('a')}  signed_up" in site.command("tournaments", "show", link)
    site.command("tournaments", "remove", cup.id, address("a"))
    site.command("tournaments", "cancel", f"tournament:{cup.id}")
    shown = json.loads(site.command("tournaments", "show", link, "--json"))
    assert [shown[name] for name in ("title", "format", "rounds", "players")] == ["Open", "knockout", None, 0]
    assert f"{cup.id}  beads/1  knockout  cancelled" in site.command("tournaments", "list")
    assert "No tournament" in site.command("tournaments", "show", "nothing", exit_code=1)
