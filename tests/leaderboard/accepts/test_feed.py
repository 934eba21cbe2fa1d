"""Every accept is stored once, whatever it is, and counts wherever it should."""

import asyncio
import json
from http import HTTPStatus

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import func, select

from leaderboard.accepts import feed, records
from leaderboard.accepts.entries import ENTRIES
from leaderboard.accepts.feed import FEED, UNREADABLE, Feed
from leaderboard.accepts.projections import count_all
from leaderboard.accepts.records import MAX_SCORE, Unreadable, read_record
from leaderboard.boards import pages
from leaderboard.boards.selection import Selection
from leaderboard.boards.standings import Boards
from tests.leaderboard.full_disk import full_disk
from tests.leaderboard.rounds import ROOM, ROUND_MS, addresses, finished, posted, signed, standings
from tests.leaderboard.simulated import record
from tests.support.service import AUDIENCE, verifier_in_loop
from tests.support.wallets import Wallet
from verifier.client import VerifierClient

DAY_MS = 86_400_000
NOON = 1_798_200_000_000
"""On Friday 2026-12-25."""
GOLF = {
    period: Boards("golf/1", lambda fields: fields["course"], "low", period)
    for period in ("all", "week", "day")
}


def golf(number, **fields):
    return record(number, **{"game": "golf/1", "course": "links", "accepted_at": NOON + number} | fields)


@pytest.fixture
async def written():
    """A feed of records that no verifier of ours would write. Append to its `records`."""

    async def get_accepted(request):
        after = int(request.query.get("after", 0))
        page = server.records[after : after + int(request.query["limit"])]
        return web.Response(body=b'{"records":[%b],"cursor":"%d"}' % (b",".join(page), after + len(page)))

    async def get_games(_request):
        return web.json_response({"audience": server.audience, "games": []})

    app = web.Application()
    app.add_routes([web.get("/v1/accepted", get_accepted), web.get("/v1/games", get_games)])
    async with TestServer(app) as server, VerifierClient(str(server.make_url(""))) as server.client:
        server.records, server.audience = [], AUDIENCE
        yield server


async def ranked(database, boards, at_ms=NOON):
    page = await database.read(pages.page_of, boards.board("links", at_ms), Selection(100))
    return [(row.player.wallet, row.score) for row in page.rows]


async def rows(database, table):
    return await database.read(lambda db: db.scalar(select(func.count()).select_from(table)))


async def test_one_accept_counts_for_all_time_its_week_and_its_day_with_any_score(database, written):
    written.records += [
        golf(1, score=MAX_SCORE),
        golf(2, score=-MAX_SCORE),
        golf(3, score=0, accepted_at=NOON + DAY_MS),
        golf(1 + 10, wallet="user:1", score=7, accepted_at=NOON + 3 * DAY_MS),
        golf(4, course="another"),
        golf(5, context="an event", format=2),
    ]
    await Feed(written.client, database, list(GOLF.values())).read_to_the_end()
    assert await ranked(database, GOLF["all"]) == [("user:2", -MAX_SCORE), ("user:3", 0), ("user:1", 7)]
    assert await ranked(database, GOLF["week"]) == [
        ("user:2", -MAX_SCORE),
        ("user:3", 0),
        ("user:1", MAX_SCORE),
    ]
    assert await ranked(database, GOLF["day"]) == [("user:2", -MAX_SCORE), ("user:1", MAX_SCORE)]
    assert await rows(database, ENTRIES) == 6


async def test_accepts_of_a_game_with_no_board_count_once_it_has_one(database, written):
    written.records += [golf(number, score=number) for number in range(25)]
    await Feed(written.client, database, []).read_to_the_end()
    written.records.append(golf(25, score=25))
    await Feed(written.client, database, [GOLF["all"]]).read_to_the_end()
    await count_all(database, [GOLF["all"]])
    assert await ranked(database, GOLF["all"]) == [(f"user:{number}", number) for number in range(26)]


async def test_readers_that_race_count_each_accept_once_and_in_order(database, written, monkeypatch):
    monkeypatch.setattr(feed, "PAGE_RECORDS", 15)
    written.records += [golf(number) for number in range(40)]
    await asyncio.gather(*(Feed(written.client, database, [GOLF["all"]]).read_to_the_end() for _ in range(3)))
    assert len(await ranked(database, GOLF["all"])) == 40
    stored = await database.read(lambda db: db.scalars(select(ENTRIES.c.wallet).order_by(ENTRIES.c.id)).all())
    assert stored == [f"user:{number}" for number in range(40)]


async def test_an_unreadable_record_stops_nothing_and_counts_once_it_can_be_read(
    database, written, monkeypatch
):
    written.records += [b"7", golf(1, score=2**70), golf(2, format=4), golf(3), golf(4, score=4)]

    def older_release(text):
        if b'"user:3"' in text:
            raise Unreadable("too new")
        return read_record(text)

    with monkeypatch.context() as patch:
        patch.setattr(feed, "read_record", older_release)
        await Feed(written.client, database, [GOLF["all"]]).read_to_the_end()
    assert (await ranked(database, GOLF["all"]), await rows(database, UNREADABLE)) == ([("user:4", 4)], 4)

    async with database.connected(), asyncio.timeout(30):
        following = asyncio.create_task(Feed(written.client, database, [GOLF["all"]]).follow())
        while await rows(database, UNREADABLE) == 4:
            await asyncio.sleep(0.02)
        following.cancel()
        await asyncio.wait([following])
    assert await ranked(database, GOLF["all"]) == [("user:3", 0), ("user:4", 4)]


async def test_records_of_several_megabytes_are_downloaded_one_at_a_time(database, written):
    written.records += [golf(number, moves=[[number, *[2**50] * 7]] * 20_000) for number in range(2)]
    await Feed(written.client, database, [GOLF["all"]]).read_to_the_end()
    batches = [batch async for batch in pages.records(database, GOLF["all"].board("links"))]
    assert [[json.loads(text) for text in batch] for batch in batches] == [
        [json.loads(each)] for each in written.records
    ]


async def test_a_renamed_verifier_loses_no_accept_and_its_old_name_then_ends(database, written):
    reader = Feed(written.client, database, [GOLF["all"]])
    for audience, more in [
        (AUDIENCE, [golf(1)]),
        ("new.example", [golf(2), golf(3, audience="new.example")]),
        ("new.example", [golf(4)]),
    ]:
        written.audience = audience
        written.records += more
        await reader.read_to_the_end()
    assert [wallet for wallet, _ in await ranked(database, GOLF["all"])] == ["user:1", "user:2", "user:3"]


async def test_an_accept_for_another_audience_in_the_same_ledger_is_refused(site):
    await site.stop_verifier()
    async with verifier_in_loop(site.folder / "ledger", site.clock, audience="other.example") as other:
        issued = await other.post(
            "/v1/tickets", {"game": "noku/1", "wallet": Wallet("x").address, "room": ROOM}
        )
        site.clock.advance(ROUND_MS)
        body = signed(
            issued | {"setup": {name: issued[name] for name in ("level", "seed", "room")}}, "x", [], None
        )
        assert (await other.post("/v1/verify", body))["verdict"] == "accept"
    await site.start_verifier()
    await posted(site, "amber", moves=[])
    assert len((await site.verifier.get("/v1/accepted"))["records"]) == 2
    assert await standings(site) == addresses("amber")
    assert await rows(site.database, ENTRIES) == 1


async def test_a_hosts_own_user_is_ranked_and_reviewed_and_a_round_with_a_context_is_not_shown(site):
    ticket_ids = []
    for asked in ({"user": "kim/7"}, {"user": "lee", "context": "an event"}):
        issued = await site.verifier.post("/v1/tickets", {"game": "noku/1", "room": ROOM, **asked})
        site.clock.advance(ROUND_MS)
        played = {"ticket": issued["ticket"], "moves": []}
        seal = (await site.verifier.post("/v1/seal", played))["seal"]
        ticket_ids.append(
            (await site.verifier.post("/v1/verify", played | {"score": 0, "seal": seal}))["ticket_id"]
        )
    await site.app[FEED].read_to_the_end()

    assert await standings(site) == ["user:kim/7"]
    assert (await site.get(f"/api/noku/boards/{ROOM}?around=user:kim/7"))["rank"] == 1
    await site.get(f"/api/noku/entries/{ticket_ids[1]}", status=HTTPStatus.FORBIDDEN)
    assert len(site.review("list", "--json").splitlines()) == 2
    site.review("hide", "user:kim/7")
    assert await standings(site) == []


@pytest.mark.databases("postgres")
async def test_a_round_posted_to_a_process_without_the_lease_is_ranked_at_once(site):
    await posted(site, "amber", moves=[])
    twin = await site.twin()
    assert (await posted(twin, "slate", moves=[]))["entry"]["rank"] == 2
    assert (site.database.leases.holds("feed"), twin.database.leases.holds("feed")) == (True, False)


async def test_an_accept_waits_in_the_feed_while_the_disk_is_full(site):
    bodies = [await finished(site, name, every_steps=steps) for name, steps in (("a", 5), ("b", 6), ("c", 7))]
    with full_disk(site):
        for body in bodies:
            await site.verifier.post("/v1/verify", body)
        await site.app[FEED].catch_up()
        assert await standings(site) == []
    await site.app[FEED].catch_up()
    assert len(await standings(site)) == 3


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=4,
)


@given(
    name=st.sampled_from([*records.Verdict.__struct_fields__, "moves", "audience", "format"]), value=ANY_JSON
)
def test_a_record_is_read_whole_or_called_unreadable(name, value):
    try:
        read = read_record(record(1, **{name: value}))
    except Unreadable:
        return
    assert abs(read.verdict.score) <= MAX_SCORE
    assert isinstance(json.loads(bytes(read.moves)), list)
