"""A room, and an unlisted event, are for those who were given their code or their link."""

import pytest
from msgspec.structs import replace
from sqlalchemy import delete

from leaderboard.boards.ranking import STANDINGS
from leaderboard.log import leaves
from tests.leaderboard.audit.proxy import Proxy
from tests.leaderboard.audit.steps import audit, faults, other_hosts_round, rewrite_log, run_sql
from tests.leaderboard.competitions.events.players import listed, players, read, settle
from tests.leaderboard.log.reading import logged
from tests.leaderboard.privacy.crawling import crawl, holding
from tests.leaderboard.rounds import ROOM, ROOM_SETUP, addresses, posted
from tests.leaderboard.stored_site import StoredSite

on_sqlite = pytest.mark.databases("sqlite")

OF_THE_ROOM = (*ROOM.split(".")[2:4], f":{ROOM_SETUP['seed']}", "user:kim")


async def ticket_ids(site):
    return [leaf.ticket_id for leaf in (await logged(site, leaves.Accept)).values()]


async def test_no_route_gives_a_stranger_a_room_or_an_unlisted_event(site):
    ann, bob = await players(site, "ann", "bob")
    public = await posted(site, "ann", level="easy")
    in_room = await posted(site, "ann")
    await other_hosts_round(site, "user:kim", every_steps=11)
    challenge = await ann.post("/challenges", ticket_id=in_room["ticket_id"])
    events = [challenge, await ann.make(options={"room": ROOM}), await ann.make(title="Ours", listed=False)]
    for every_steps, event in enumerate(events, 8):
        await bob.play(event, every_steps=every_steps)
    await settle(site, events[1])
    seed = (await read(site, events[2]))["seed"]

    answers = await crawl(site, [*await ticket_ids(site), ann.address, bob.address])
    assert holding(answers, *OF_THE_ROOM, str(seed), "Ours", *(event["id"] for event in events)) == []
    assert "/log/records" in holding(answers, str(public["entry"]["seed"]))

    output = await audit(site.url, rooms=())
    assert "signed by every player: 1. Sound and witnessed: 0. Withheld: 5." in output
    links = [part for event in events for part in ("--event", f"{site.url}/games#/event/{event['id']}")]
    output = await audit(site.url, *links, rooms=[f"{site.url}/#/room/{ROOM}"])
    assert "signed by every player: 5. Sound and witnessed: 1. Withheld: 0." in output


@on_sqlite
async def test_an_entry_and_its_record_open_with_their_own_code_or_link_alone(site):
    [ann] = await players(site, "ann")
    in_room, event = (await posted(site, "ann"))["ticket_id"], await ann.make(listed=False)
    a_try = (await ann.play(event))["ticket_id"]
    await site.get(f"/api/noku/entries/{a_try}?event={event['id']}", status=403)
    await settle(site, event)
    index_of = {leaf.ticket_id: index for index, leaf in (await logged(site, leaves.Accept)).items()}

    keys = {in_room: f"room={ROOM}", a_try: f"event={event['id']}"}
    for ticket_id, right in keys.items():
        for key in (*keys.values(), "room=N1.DE.0.xkr&event=", ""):
            await site.get(f"/api/noku/entries/{ticket_id}?{key}", status=200 if key == right else 403)
            served = await site.get(f"/log/records/{index_of[ticket_id]}?{key}")
            assert bool(served["record"]) == bool(served["salts"]) == (key == right)


@on_sqlite
async def test_an_event_in_a_room_is_never_listed(site):
    [ann] = await players(site, "ann")
    assert not (await ann.make(options={"room": ROOM}, listed=True))["listed"]
    assert await listed(site) == []

    later = {"title": "Later", "starts_at": site.clock() + 60_000}
    edits = f"/{(await ann.make(**later))['id']}/edits"
    await ann.post(edits, terms=ann.terms(**later, listed=False))
    refusal = await ann.post(edits, terms=ann.terms(**later, options={"room": ROOM}), status=409)
    assert "strangers may have its link" in refusal["detail"]


@on_sqlite
@pytest.mark.slow
async def test_the_rooms_of_a_released_site_are_closed_too(tmp_path, clock):
    async with StoredSite("site-0.2", tmp_path, clock) as site:
        answers = await crawl(site, [*await ticket_ids(site), site.facts["event"], *addresses("ann", "bob")])
        assert holding(answers, *OF_THE_ROOM[:-1]) == [], "the user has played an open game too"
        assert "checks for whoever has the code: 10." in await audit(
            site.url, "--games", site.settings.games, rooms=()
        )
        assert f"Entries in the room {ROOM}: 10." in await audit(site.url, "--games", site.settings.games)


@on_sqlite
async def test_a_false_room_board_is_found_by_whoever_has_the_code(site):
    await posted(site, "ann")
    await posted(site, "bob", every_steps=9)
    await run_sql(site, delete(STANDINGS).filter_by(wallet=addresses("bob")[0]))
    await audit(site.url, rooms=())
    assert "leaves out" in (await faults(site.url))[0]


@on_sqlite
@pytest.mark.parametrize("choice", [{"level": "easy"}, {"room": ROOM}])
async def test_a_room_is_no_excuse_for_an_open_round_or_for_a_room_that_was_given(site, choice):
    await posted(site, "ann")
    ticket_id = (await posted(site, "bob", every_steps=9, **choice))["ticket_id"]
    async with Proxy(site) as proxy:
        proxy.edit("/log/records", lambda page: page["records"][-1].update(record=None, withheld="room"))
        assert f"{ticket_id} (leaf 2) has its record withheld" in (await faults(proxy.url))[0]


@on_sqlite
async def test_an_open_round_that_is_logged_as_a_rooms(site):
    await posted(site, "ann", level="easy")
    await rewrite_log(
        site, lambda logged: [(replace(leaf, room="#0") if about else leaf, about) for leaf, about in logged]
    )
    assert "is logged with the room #0" in (await faults(site.url))[0]


@on_sqlite
async def test_what_is_no_room_or_no_event_is_named(site):
    assert "Invalid value for '--room'" in await audit(site.url, rooms=["easy"], exit_code=2)
    assert "no event with the id abc" in await audit(site.url, "--event", "abc", exit_code=2)
