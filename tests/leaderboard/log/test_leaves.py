"""What is logged, what a leaf may hold, and which records are withheld."""

import json
from hashlib import sha256

import pytest

from leaderboard.accepts.records import read_record
from leaderboard.log import leaves, records
from leaderboard.log.accepts import leaf_of
from leaderboard.log.aliases import Aliases, alias_of
from tests.leaderboard.catalog.games import game_site, golf_round
from tests.leaderboard.competitions.events.players import players, settle
from tests.leaderboard.log.reading import logged, raw_leaves
from tests.leaderboard.rounds import ROOM, addresses, posted


@pytest.fixture
async def golf(tmp_path, clock, database_url):
    async with game_site(tmp_path, clock, database=database_url) as running:
        yield running


async def withheld(site, query=""):
    return [each["withheld"] for each in (await site.get(f"/log/records{query}"))["records"]]


async def test_a_record_and_its_salts_give_its_leaf_and_no_leaf_names_a_player(golf):
    await golf_round(golf, "user:kim", [1, 2])
    await golf_round(golf, "amber", [3])
    await golf_round(golf, "user:kim", [4])
    accepts = await logged(golf, leaves.Accept)
    for index, leaf in accepts.items():
        served = await golf.get(f"/log/records/{index}")
        assert leaf_of(read_record(served["record"].encode()), Aliases(served["salts"].__getitem__)) == leaf
    first, second, third = accepts.values()
    assert first.player == third.player != second.player
    assert addresses("amber")[0].encode() not in b"".join(await raw_leaves(golf))

    golf.review("hide", "user:kim", "--reason", "a private reason")
    [review] = (await logged(golf, leaves.Review)).values()
    assert (review.action, review.subject) == ("hide", first.player)
    assert await withheld(golf) == ["review", None, "review"]
    public = b"".join(await raw_leaves(golf)).decode() + json.dumps(await golf.get("/log/records"))
    for secret in ("user:", sha256(b"user:kim").hexdigest(), "private"):
        assert secret not in public
    golf.review("restore", "user:kim")
    assert await withheld(golf) == [None] * 3


async def test_another_hosts_round_is_not_published_and_a_game_is_logged_once_it_is_served(golf):
    games = golf.settings.games
    foreign = await golf_round(golf, "amber", [1], context="their cup")
    await golf.restart(games=None)
    ours = await golf_round(golf, "slate", [2])
    assert await logged(golf, leaves.Accept) == {}
    assert len(await logged(golf, leaves.Elsewhere)) == 1
    await golf.get(f"/log/proofs/{foreign}", status=404)

    await golf.restart(games=games)
    later = await golf_round(golf, "slate", [3])
    assert [leaf.ticket_id for leaf in (await logged(golf, leaves.Accept)).values()] == [ours, later]
    assert addresses("amber")[0].encode() not in b"".join(await raw_leaves(golf))


async def test_each_change_of_an_event_is_logged_and_its_records_open_once_it_is_final(site):
    maker, amber = await players(site, "maker", "amber")
    event = await maker.make(listed=False, starts_at=site.clock() + 60_000)
    await maker.post(
        f"/{event['id']}/edits", terms=maker.terms(listed=False, tries=5, options={"room": ROOM})
    )
    await amber.play(event, moves=[])
    for _ in range(2):
        await maker.post(f"/{event['id']}/removals", wallet=amber.address)
    link = f"?event={event['id']}"
    assert await withheld(site, link) == ["event"] * 3
    await maker.post(f"/{event['id']}/cancellation")
    await settle(site, event)

    terms = await logged(site, leaves.EventTerms)
    states = [(each.tries, each.cancelled, each.final) for each in terms.values()]
    assert states == [(3, False, False), (5, False, False), (5, True, False), (5, True, True)]
    [accept], [removal] = [(await logged(site, kind)).values() for kind in (leaves.Accept, leaves.Removal)]
    assert (removal.context, removal.player) == (accept.context, accept.player)
    assert {each.context for each in terms.values()} == {accept.context}
    assert await withheld(site, link) == ["event", None, None, None, None]
    served = await site.get(f"/log/records/{max(terms)}{link}")
    assert json.loads(served["record"])["options"] == {"room": ROOM}
    assert alias_of(served["record"], served["salts"][served["record"]]) == terms[max(terms)].setup
    for secret in (event["id"], "Friday", ROOM, "event:"):
        assert secret.encode() not in b"".join(await raw_leaves(site))


@pytest.mark.databases("sqlite")
async def test_two_events_in_one_room_do_not_show_it(site):
    [maker] = await players(site, "maker")
    for title in ("One", "Two"):
        await maker.make(title=title, options={"room": ROOM})
    assert len({each.setup for each in (await logged(site, leaves.EventTerms)).values()}) == 2


@pytest.mark.databases("sqlite")
async def test_records_come_in_pages_of_a_bounded_size(site, monkeypatch):
    for name in "abc":
        await posted(site, name, moves=[])
    monkeypatch.setattr(records, "PAGE_BYTES", 1)
    pages = [await site.get(f"/log/records?from={start}&to=99") for start in (0, 2, 3, 4)]
    found = [([each["index"] for each in page["records"]], page["next"]) for page in pages]
    assert found == [([1], 2), ([2], 3), ([3], 4), ([], 4)]
