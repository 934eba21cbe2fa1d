"""Making and managing events, as a player, as a reviewer and as the operator."""

import asyncio
import json
from importlib import import_module

import pytest

from leaderboard.competitions.events.makers import MAX_EDITS
from leaderboard.competitions.makers import MAX_A_DAY, MAX_UNFINISHED
from leaderboard.competitions.terms import DAY_MS
from leaderboard.web import budgets
from tests.leaderboard.competitions.events.players import HOUR_MS, listed, players, read, settle, table
from tests.leaderboard.rounds import ROOM, posted


@pytest.fixture
def operator(site, clock, monkeypatch):
    monkeypatch.setattr(import_module("leaderboard.cli.events"), "wall_clock", clock)
    return lambda *arguments, **how: site.command("events", *arguments, **how)


async def test_only_its_maker_edits_an_event_and_only_before_the_start(site, clock):
    ann, bob = await players(site, "ann", "bob")
    times = {"starts_at": clock() + HOUR_MS, "ends_at": clock() + 2 * HOUR_MS}
    event = await ann.make(title="  Cafe\u0301 \n <b>cup</b> ", listed=False, **times)
    assert (event["title"], event["phase"]) == ("Café <b>cup</b>", "coming")
    path, terms = f"/{event['id']}/edits", ann.terms(tries=1, options={"room": ROOM}, **times)
    await bob.post(path, terms=terms, status=403)
    await ann.post(path, terms=terms)
    assert [(await each.post(f"/{event['id']}/terms"))["options"] for each in (ann, bob)] == [
        {"room": ROOM},
        {},
    ]

    clock.advance(HOUR_MS)
    await ann.post(path, terms=terms, status=409)
    assert (await bob.ticket(event))["setup"]["room"] == ROOM
    await bob.ticket(event, status=409)


async def test_a_maker_has_only_so_many_edits_and_can_still_cancel(site, clock, operator):
    [ann] = await players(site, "ann")
    times = {"starts_at": clock() + HOUR_MS, "ends_at": clock() + 2 * HOUR_MS}
    event = await ann.make(**times)
    path, body = f"/api/events/{event['id']}/edits", {"terms": ann.terms(**times), "pass": ann.key}
    answers = await asyncio.gather(*(site.http.post(path, json=body) for _ in range(MAX_EDITS + 3)))
    assert sorted(answer.status for answer in answers) == [200] * MAX_EDITS + [409] * 3
    operator("edit", event["id"], "--title", "Mended")
    assert (await ann.post(f"/{event['id']}/cancellation"))["phase"] == "cancelled"


@pytest.mark.databases("sqlite")
async def test_new_keys_give_an_address_no_more_events(site, monkeypatch):
    monkeypatch.setitem(budgets.MOST_A_DAY, "/api/events", 2)
    await site.restart(rate_limit=None)
    ann, bob, cy = await players(site, "ann", "bob", "cy")
    await ann.make(tries=0, status=400)
    for maker in (ann, bob):
        await maker.make()
    assert "2 of these in a day" in (await cy.make(status=429))["detail"]
    site.clock.advance(DAY_MS // 2)
    await cy.make()


@pytest.mark.databases("sqlite")
async def test_terms_that_cannot_be_are_refused_with_their_cause(site, clock):
    [ann] = await players(site, "ann")
    for terms, cause in [
        ({"title": " \u200b "}, "title"),
        ({"title": "x" * 61}, "title"),
        ({"title": "cup\u202e"}, "U+202E"),
        ({"tries": 0}, "tries"),
        ({"tries": 10**30}, "tries"),
        ({"ends_at": clock() + 1000}, "The end"),
        ({"ends_at": 10**30}, "The end"),
        ({"starts_at": clock() - DAY_MS}, "The start"),
        ({"starts_at": clock() + 91 * DAY_MS, "ends_at": clock() + 92 * DAY_MS}, "The start"),
        ({"options": {"level": "brutal"}}, "level"),
        ({"options": {"seed": "1"}}, "are: level, room"),
        ({"options": {"room": "N1.DN"}}, "room"),
        ({"featured": True}, "featured"),
    ]:
        assert cause in (await ann.make(**terms, status=400))["detail"]
    await ann.make(game="beads/1", status=400)
    await site.post("/api/events", terms=ann.terms(), status=401, **{"pass": "made up"})
    assert await listed(site) == []


async def test_an_unlisted_event_is_found_by_its_link_and_by_those_who_made_or_joined_it(site):
    ann, bob, eve = await players(site, "ann", "bob", "eve")
    await ann.make(title="Open")
    secret = await ann.make(title="Secret", listed=False)
    context = (await bob.ticket(secret))["context"]
    assert await listed(site) == ["Open"]
    mine = [{each["title"] for each in (await player.post("/mine"))["events"]} for player in (ann, bob, eve)]
    assert mine == [{"Open", "Secret"}, {"Secret"}, set()]
    assert (await read(site, {"id": secret["id"].upper() + "."}))["title"] == "Secret"
    for guess in (context, context.partition(":")[2]):
        await read(site, {"id": guess}, status=404)
    await settle(site, secret)
    assert (await listed(site), await listed(site, "past")) == ([], ["Open"])


async def test_a_wallet_makes_a_limited_number_however_it_races_and_a_repeat_makes_none(site, database_kind):
    sites = [site, await site.twin() if database_kind == "postgres" else site]
    [ann] = await players(site, "ann")
    first = await ann.make()
    site.clock.advance(1000)
    assert (await ann.make(ends_at=first["ends_at"]))["id"] == first["id"]

    bodies = [{"pass": ann.key, "terms": ann.terms(title=f"Cup {number}")} for number in range(12)]
    await asyncio.gather(
        *(sites[at % 2].http.post("/api/events", json=body) for at, body in enumerate(bodies))
    )
    made = (await ann.post("/mine"))["events"]
    assert len(made) == MAX_UNFINISHED
    for number in range(MAX_A_DAY - MAX_UNFINISHED):
        await ann.post(f"/{made[number]['id']}/cancellation")
        latest = await ann.make(title=f"Again {number}")
    await ann.post(f"/{latest['id']}/cancellation")
    assert "24 hours" in (await ann.make(status=409))["detail"]


async def test_a_maker_removes_a_participant_and_cancels_but_cannot_touch_a_final_table(site):
    ann, bob, eve = await players(site, "ann", "bob", "eve")
    event, other = await ann.make(), await ann.make(title="Other")
    score = (await bob.play(event))["score"]
    await eve.play(event, every_steps=9)
    under_way = await eve.finish(await eve.ticket(event), 11)
    await bob.post(f"/{event['id']}/removals", wallet=eve.address, status=403)
    await ann.post(f"/{event['id']}/removals", wallet=eve.address)
    await site.post("/api/noku/scores", **under_way)
    await eve.ticket(event, status=403)
    site.review("hide", eve.address)
    site.review("restore", eve.address)
    assert await table(site, event) == [(bob.address, score)]

    await bob.post(f"/{other['id']}/cancellation", status=403)
    assert (await ann.post(f"/{other['id']}/cancellation"))["phase"] == "cancelled"
    assert "cancelled" in (await bob.ticket(other, status=409))["detail"]
    assert await listed(site) == ["Friday cup"]

    await settle(site, event)
    await ann.post(f"/{event['id']}/removals", wallet=bob.address, status=409)
    await ann.post(f"/{event['id']}/cancellation", status=409)


async def test_a_review_hides_an_event_its_maker_or_one_of_its_rounds(site):
    ann, bob = await players(site, "ann", "bob")
    event = await ann.make()
    answer = await bob.play(event)
    for subject in (f"https://example.org/play/games#/event/{event['id']}", ann.address):
        site.review("hide", subject)
        assert await listed(site) == []
        await read(site, event, status=404)
        await read(site, event, "/board", status=404)
        await bob.ticket(event, status=404)
        site.review("restore", subject)
        assert await table(site, event) == [(bob.address, answer["score"])]
    assert event["id"] not in site.review("history")
    site.review("hide", answer["ticket_id"])
    assert await table(site, event) == []


async def test_a_challenge_is_played_on_its_entrys_seed_and_its_answer_is_open_at_once(site):
    ann, bob = await players(site, "ann", "bob")
    entry = await site.get(f"/api/noku/entries/{(await posted(site, 'ann', level='hard'))['ticket_id']}")
    await bob.post("/challenges", ticket_id=entry["ticket_id"], status=403)
    challenge = await ann.post("/challenges", ticket_id=entry["ticket_id"])
    assert (await ann.post("/challenges", ticket_id=entry["ticket_id"]))["id"] == challenge["id"]
    assert (challenge["to_beat"]["score"], await listed(site)) == (entry["score"], [])
    await ann.ticket(challenge, status=403)

    assert (await bob.play(challenge, moves=entry["moves"]))["entry"]["copy"]
    answer = await bob.play(challenge, every_steps=9)
    assert await table(site, challenge) == [(bob.address, answer["score"])]
    setup = (await site.get(f"/api/games/noku/1/entries/{answer['ticket_id']}?event={challenge['id']}"))[
        "setup"
    ]
    assert (setup["level"], setup["seed"]) == ("hard", entry["seed"])

    site.review("hide", entry["ticket_id"])
    await read(site, challenge, status=404)


async def test_an_operator_makes_edits_features_and_cancels(site, clock, operator):
    [bob] = await players(site, "bob")
    times = ["--starts", "2027-01-15T10:00+01:00", "--ends", "2027-01-16 09:00"]
    assert "Give --title, --game and --ends" in operator("make", "--title", "Cup", exit_code=2)
    assert "--games that" in operator("make", "--title", "Cup", "--game", "golf/1", *times, exit_code=1)
    assert "NAME=WORD" in operator("make", "--option", "hard", exit_code=2)
    link = operator("make", "--title", "Cup", "--game", "noku/1", *times).split()[-1]
    event = {"id": link.rpartition("/")[2], "game": "noku/1"}
    operator("edit", link, "--option", "level=hard", "--tries", "1")
    operator("feature", link)
    [featured] = (await site.get("/api/events/today"))["featured"]
    assert (featured["title"], featured["options"], featured["tries"]) == ("Cup", {"level": "hard"}, 1)
    assert (featured["starts_at"], featured["ends_at"]) == (clock() + HOUR_MS, clock() + DAY_MS + HOUR_MS)
    operator("edit", link, "--unlisted")
    assert (await site.get("/api/events/today"))["featured"] == []
    assert "listed" in operator("feature", link, exit_code=1)

    clock.advance(HOUR_MS)
    answer = await bob.play(event)
    assert json.loads(operator("show", link, "--json"))["score"] == answer["score"]
    assert "before it starts" in operator("edit", link, "--tries", "2", exit_code=1)
    operator("remove", link, bob.address)
    assert bob.address not in operator("show", link)
    operator("cancel", link)
    assert "cancelled" in operator("list")
    await settle(site, event)
    challenge = {"id": operator("challenge", answer["ticket_id"]).rpartition("/")[2].strip()}
    assert (await read(site, challenge))["to_beat"]["player"]["wallet"] == bob.address
    assert "No event" in operator("cancel", "nothing", exit_code=1)
    assert "noku/1" in operator("make", "--title", "x", "--game", "chess/1", *times, exit_code=1)
