"""An event's tickets, and what counts for it."""

import asyncio
from collections import Counter

import pytest

from leaderboard.accepts.feed import FEED
from leaderboard.competitions.events.settling import SETTLE_MS
from leaderboard.web.app_keys import OUTAGES, VERIFIER
from tests.leaderboard.competitions.events.players import HOUR_MS, daily, players, read, settle, table
from tests.leaderboard.rounds import ROOM, standings
from tests.support.clock import ManualClock
from verifier.client import VerifierAway

pytestmark = pytest.mark.usefixtures("stalls_are_no_outage")


async def test_a_try_is_spent_by_its_ticket_and_the_best_stands_on_the_events_board_alone(site, clock):
    ann, bob = await players(site, "ann", "bob")
    event = await ann.make(options={"level": "Normal"})
    dropped = await bob.ticket(event)
    clock.advance(1)  # Tries are listed by when they were issued.
    weak, strong = await bob.play(event, every_steps=200), await bob.play(event)
    assert (await bob.ticket(event, status=409))["detail"] == "You have no tries left."
    assert (await ann.ticket(event))["setup"] == dropped["setup"]
    assert dropped["setup"]["level"] == "normal"

    best = max(weak["score"], strong["score"])
    assert await table(site, event) == [(bob.address, best)]
    assert await standings(site, "normal") == []
    assert (strong["entry"]["rank"], strong["entry"]["tries_left"]) == (1, 0)
    part = await bob.part_in(event)
    assert (part["scores"], part["best"]["score"]) == ([None, weak["score"], strong["score"]], best)


async def test_a_ticket_needs_that_wallets_own_pass_and_the_events_own_game(folder_site):
    ann, bob = await players(folder_site, "ann", "bob")
    event = await ann.make()
    asked = bob.ticket_request(event)
    await folder_site.post("/api/noku/tickets", **asked | {"wallet": ann.address}, status=401)
    await folder_site.post("/api/games/adding/1/tickets", **asked, status=409)
    bob.key = "made up"
    await bob.ticket(event, status=401)
    assert [(await each.part_in(event))["tries_left"] for each in (ann, bob)] == [3, 3]


async def test_a_repeated_request_gives_the_same_ticket_even_after_the_end_and_a_restart(site, clock):
    [ann] = await players(site, "ann")
    event = await ann.make(tries=1)
    clock.advance(HOUR_MS - 1)
    first = await ann.ticket(event, "same")
    clock.advance(1000)
    await site.restart()
    assert (await ann.ticket(event, "same"))["ticket"] == first["ticket"]
    clock.advance(HOUR_MS)
    assert "That try is over" in (await ann.ticket(event, "same", status=409))["detail"]


async def test_racing_requests_get_one_seed_and_no_more_than_the_tries(site, database_kind):
    sites = [site, await site.twin() if database_kind == "postgres" else site]
    [ann] = await players(site, "ann")
    event = await daily(site)

    async def ask(number):
        body = ann.ticket_request(event, f"attempt {number // 2}")
        response = await sites[number % 2].http.post("/api/noku/tickets", json=body)
        return response.status, await response.json()

    answers = await asyncio.gather(*map(ask, range(16)))
    given = [answer for status, answer in answers if status == 200]
    assert Counter(status for status, _ in answers) == {200: 6, 409: 10}
    assert list(Counter(each["ticket"] for each in given).values()) == [2, 2, 2]
    assert len({each["setup"]["seed"] for each in given}) == 1


async def test_a_round_counts_by_when_its_ticket_was_issued(site, clock):
    ann, bob = await players(site, "ann", "bob")
    event = await ann.make(starts_at=clock() + HOUR_MS, ends_at=clock() + 2 * HOUR_MS)
    assert "not started" in (await bob.ticket(event, status=409))["detail"]
    clock.advance(2 * HOUR_MS - 1)
    last = await bob.ticket(event)
    clock.advance(1)
    assert "is over" in (await bob.ticket(event, status=409))["detail"]
    too_late = await site.app[VERIFIER].ticket(
        "noku/1", ann.address, context=last["context"], **last["setup"]
    )

    answer = await site.post("/api/noku/scores", **await bob.finish(last))
    clock.advance(too_late.issued_at - clock())
    issued = {name: getattr(too_late, name) for name in ("ticket", "setup", "message_template")}
    assert (await site.post("/api/noku/scores", **await ann.finish(issued, 9)))["verdict"] == "accept"
    assert await table(site, event) == [(bob.address, answer["score"])]


async def test_a_try_that_a_lost_ledger_voided_is_given_back_once_unless_it_had_counted(site):
    [ann] = await players(site, "ann")
    event = await ann.make(tries=2)
    counted = await ann.finish(await ann.ticket(event))
    await site.post("/api/noku/scores", **counted)
    voided = await ann.finish(await ann.ticket(event), 9)
    await site.stop_verifier()
    await site.start_verifier(ledger="another")

    for post in (counted, voided, voided):
        assert (await site.post("/api/noku/scores", **post))["reason"] in ("ticket_void", "ticket_invalid")
    part = await ann.part_in(event)
    assert (part["tries_left"], part["given_back"]) == (1, 1)
    assert (await ann.play(event, every_steps=11))["verdict"] == "accept"
    await ann.ticket(event, status=409)


async def test_a_reject_of_the_players_own_making_gives_nothing_back(site):
    [ann] = await players(site, "ann")
    event = await ann.make(tries=1)
    post = await ann.finish(await ann.ticket(event))
    assert (await site.post("/api/noku/scores", **post | {"signature": ""}))["reason"] == "bad_signature"
    mangled = post | {"ticket": post["ticket"][:-2]}
    assert (await site.post("/api/noku/scores", **mangled))["reason"] == "ticket_invalid"
    assert (await ann.part_in(event))["tries_left"] == 0


@pytest.mark.parametrize(("down", "tries_left"), [(False, 0), (True, 1)])
async def test_a_ticket_that_expires_is_given_back_only_if_we_were_down(site, clock, down, tries_left):
    [ann] = await players(site, "ann")
    event = await ann.make(tries=1)
    issued = await ann.ticket(event)
    await site.app[OUTAGES].beat()
    if down:
        await site.stop()
    clock.advance(issued["expires_at"] + SETTLE_MS + 1 - clock())
    if down:
        await site.start()
    await site.app[OUTAGES].beat()
    await settle(site)
    assert (await ann.part_in(event))["tries_left"] == tries_left


async def test_a_ticket_that_expires_while_the_verifier_is_away_is_given_back(site, clock):
    ann, bob = await players(site, "ann", "bob")
    event = await ann.make(tries=1)
    earlier = await bob.ticket(event)
    clock.advance(60_000)
    later = await ann.ticket(event)
    clock.advance(earlier["expires_at"] + 1 - clock())
    await settle(site)
    clock.advance(SETTLE_MS)
    await settle(site)
    await site.stop_verifier()
    clock.advance(later["expires_at"] + 1 - clock())
    await settle(site)
    assert [(await each.part_in(event))["tries_left"] for each in (ann, bob)] == [1, 0]


@pytest.mark.parametrize("options", [{"level": "hard"}, {"room": ROOM}])
async def test_nothing_shows_a_seed_or_a_move_until_the_last_ticket_has_expired(site, clock, options):
    ann, bob = await players(site, "ann", "bob")
    event = await ann.make(options=options, listed=False)
    ticket_id = (await bob.play(event))["ticket_id"]
    clock.advance(event["ends_at"] - 1 - clock())
    last = await ann.ticket(event)
    entries = [f"/api/{game}/entries/{ticket_id}?event={event['id']}" for game in ("noku", "games/noku/1")]
    records = f"/api/events/{event['id']}/board/records.jsonl"

    clock.advance(last["expires_at"] - clock())
    await settle(site)
    for path in [*entries, records]:
        await site.get(path, status=403)
    await bob.post("/challenges", ticket_id=ticket_id, status=403)
    shown = [await read(site, event), await read(site, event, "/board"), await bob.post("/mine")]
    assert shown[0]["phase"] == "closing"
    assert not any(secret in str(shown) for secret in (str(last["setup"]["seed"]), ROOM))

    await settle(site, event)
    assert (await read(site, event))["phase"] == "finished"
    entry = await site.get(entries[1])
    assert entry["setup"] == last["setup"]
    record = await (await site.http.get(records)).text()
    assert ticket_id in record
    challenge = await bob.post("/challenges", ticket_id=ticket_id)
    assert entry.pop("event") == event["id"]  # Only whoever gave that id is shown this entry.
    assert event["id"] not in str([last, entry, record, challenge])


async def test_a_table_is_not_final_until_the_feed_has_been_read(site, clock, monkeypatch):
    [ann] = await players(site, "ann")
    event = await ann.make()
    post = await ann.finish(await ann.ticket(event))

    async def away():
        raise VerifierAway

    with monkeypatch.context() as patch:
        patch.setattr(site.app[FEED], "_read_pages", away)
        await site.post("/api/noku/scores", **post)
        with pytest.raises(VerifierAway):
            await settle(site, event)
        assert ((await read(site, event))["phase"], await table(site, event)) == ("closing", [])
    await settle(site)
    assert (await read(site, event))["phase"] == "finished"
    assert await table(site, event) == [(ann.address, post["score"])]


@pytest.mark.databases("sqlite")
async def test_a_date_that_jumps_ahead_opens_nothing_while_the_verifier_still_takes_a_ticket(site, clock):
    [ann] = await players(site, "ann")
    event = await ann.make()
    await ann.ticket(event)
    site.clock = ManualClock(clock() + 5 * HOUR_MS)
    await site.restart()
    await settle(site)
    assert (await read(site, event))["phase"] == "closing"
