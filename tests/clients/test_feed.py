import pytest

from tests.clients.node import with_client
from tests.support.ledger_time import age_sqlite
from tests.support.service import verifier_in_loop
from tests.verifier.rounds import played_match, played_round

FOLLOW = """
    const pages = [];
    const impatient = new client.VerifierClient(url, { token, retryForMs: 0 });
    for await (const page of impatient.follow({ ...options, pauseMs: 1, onAway: () => pages.push("away") })) {
      pages.push(page);
      if (page.records.some(({ verdict }) => verdict.ticket_id === last)) return pages;
    }
"""


@pytest.fixture
async def ids(api, clock):
    """Of a round, a match and a round, accepted in that order."""
    played = [await play(api, clock) for play in (played_round, played_match, played_round)]
    return [(await api.post("/v1/verify", body))["ticket_id"] for _, body in played]


def ids_in(*pages):
    return [record["verdict"]["ticket_id"] for page in pages for record in page["records"]]


async def test_pages_follow_one_another_to_an_empty_one(api, ids):
    reading = """
        const first = await verifier.accepted({ limit: 2 });
        const second = await verifier.accepted({ after: first.cursor });
        return [first, second, await verifier.accepted({ after: second.cursor })];
    """
    assert [ids_in(page) for page in await with_client(api.url, reading)] == [ids[:2], ids[2:], []]


async def test_the_filter_takes_one_game_or_several(api, ids):
    reading = "return Promise.all(filters.map((games) => verifier.accepted({ games })))"
    pages = await with_client(api.url, reading, filters=[["beads/1"], ["beads/1", "noku/1"]])
    assert [ids_in(page) for page in pages] == [ids[1:2], ids]


async def test_an_empty_page_with_more_behind_it_is_not_the_end(relay, faults, ids):
    faults += [lambda page: page | {"records": [], "more": True}] * 2
    assert ids_in(await with_client(relay, "return verifier.accepted({ limit: 1 })")) == ids[2:]


async def test_the_follower_waits_out_an_outage_and_skips_nothing(relay, faults, ids):
    faults += [None, 503, "cut"]
    first, *outage, second, third = await with_client(relay, FOLLOW, options={"limit": 1}, last=ids[2])
    assert (ids_in(first, second, third), outage) == (ids, ["away", "away"])


@pytest.mark.parametrize("fault", [410, None])
async def test_the_follower_starts_again_from_a_cursor_that_is_gone_or_of_another_ledger(
    relay, faults, ids, fault
):
    faults.append(fault)
    (page,) = await with_client(relay, FOLLOW, options={"after": "another-ledgers"}, last=ids[2])
    assert (ids_in(page), page["restarted"], page["missed"]) == (ids, True, None)


async def test_the_feed_waits_a_week_for_the_follower_which_then_learns_what_it_missed(tmp_path, clock):
    async def accept_and_wait(days):
        accept = await api.post("/v1/verify", (await played_match(api, clock))[1])
        for _ in range(2):
            age_sqlite(tmp_path, days * 43_200_000)
            await api.get("/readyz")
        return accept["ticket_id"]

    async with verifier_in_loop(tmp_path, clock) as api:
        (page,) = await with_client(api.url, FOLLOW, options={}, last=await accept_and_wait(days=0))
        for days, missed in [(6, 0), (8, 1)]:
            await accept_and_wait(days)
            last = await accept_and_wait(days=0)
            (page,) = await with_client(api.url, FOLLOW, options={"after": page["cursor"]}, last=last)
            assert (len(page["records"]), page["missed"]) == (2 - missed, missed)


async def test_the_follower_reads_on_past_records_that_it_cannot_read(relay, faults, ids):
    faults.append(
        lambda page: page | {"records": [None, 7, {"format": 1}, page["records"][0] | {"format": 99}]}
    )
    first, *others = await with_client(relay, FOLLOW, options={"limit": 1}, last=ids[2])
    assert (first["records"], len(first["unreadable"]), ids_in(*others)) == ([], 4, ids[1:])


async def test_the_follower_ends_when_told_to_and_throws_what_no_retry_would_mend(api, ids):
    following = """
        const read = async (pages) => { for await (const page of pages) stop.abort(page); };
        const stop = new AbortController();
        await read(verifier.follow({ signal: stop.signal }));
        const { cursor } = stop.signal.reason;
        await read(verifier.follow({ after: cursor, pauseMs: 1e6, signal: AbortSignal.timeout(50) }));
        return thrown(read(verifier.follow({ after: cursor, limit: 0 })));
    """
    assert "`limit`" in (await with_client(api.url, following))["message"]
