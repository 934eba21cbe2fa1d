"""Only the verifier's verdict puts a score on a board, and no accept is lost on the way."""

import asyncio

import pytest

from leaderboard import app
from leaderboard.accepts import entries
from leaderboard.accepts.feed import FEED
from leaderboard.storage import DiskFull
from tests.leaderboard.rounds import ROOM, addresses, finished, posted, standings
from tests.support.wallets import Wallet


async def test_an_accepted_round_is_on_its_board_when_the_post_is_answered(site):
    body = await finished(site, "amber", level="Hard ")
    answer = await site.post("/api/noku/scores", **body)

    assert (answer["verdict"], answer["score"]) == ("accept", body["score"])
    assert (answer["entry"]["rank"], answer["entry"]["moves"]) == (1, body["moves"])
    assert await standings(site, "hard") == addresses("amber")
    assert await standings(site, "easy") == []


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"score": 25}, "bad_signature"),
        ({"ticket": "forged"}, "ticket_invalid"),
        ({"seal": None}, "seal_required"),
    ],
)
async def test_a_reject_puts_nothing_on_the_board(site, change, reason):
    answer = await site.post("/api/noku/scores", **await finished(site, "amber") | change)
    await site.app[FEED].catch_up()
    assert answer["reason"] == reason
    assert await standings(site) == []


async def test_a_round_posted_many_times_at_once_succeeds_each_time_and_counts_once(site):
    body = await finished(site, "amber")
    answers = await asyncio.gather(*(site.post("/api/noku/scores", **body) for _ in range(8)))
    assert [answer["entry"]["rank"] for answer in answers] == [1] * 8
    assert len(site.review("list", "--json").splitlines()) == 1


async def test_the_players_own_earlier_accept_is_a_success(site):
    body = await finished(site, "amber")
    first = await site.verifier.post("/v1/verify", body, key="another key")
    answer = await site.post("/api/noku/scores", **body)
    assert (answer["verdict"], answer["entry"]["ticket_id"]) == ("accept", first["ticket_id"])


async def test_an_accept_that_the_host_did_not_live_to_store_is_caught_up(site):
    body = await finished(site, "amber")
    await site.stop()
    await site.verifier.post("/v1/verify", body)
    await site.start()
    async with asyncio.timeout(30):
        while await standings(site) != addresses("amber"):
            await asyncio.sleep(0.02)


async def test_a_failed_write_does_not_move_the_cursor(site, monkeypatch):
    def disk_full(*_):
        raise DiskFull("database or disk is full")

    with monkeypatch.context() as patch:
        patch.setattr(entries, "add", disk_full)
        assert (await posted(site, "amber"))["entry"] is None
    await site.app[FEED].catch_up()
    assert await standings(site) == addresses("amber")


async def test_a_feed_that_has_lost_our_place_is_read_again_from_its_start(site):
    await posted(site, "amber", moves=[])
    cursor = (await site.verifier.get("/v1/accepted"))["cursor"]
    await site.stop_verifier()
    await site.start_verifier(ledger="empty")
    assert (await site.verifier.send("GET", f"/v1/accepted?after={cursor}")).status == 410

    site.clock.advance(60_000)
    await posted(site, "slate", moves=[])
    assert await standings(site) == addresses("amber", "slate")


async def test_with_the_verifier_away_boards_work_and_posting_says_so(site, monkeypatch):
    monkeypatch.setattr(app, "VERIFIER_RETRY_S", 0)
    await site.restart()
    ticket_id = (await posted(site, "amber"))["ticket_id"]
    body = await finished(site, "slate", every_steps=9)
    await site.stop_verifier()

    assert await standings(site) == addresses("amber")
    assert (await site.get(f"/api/noku/entries/{ticket_id}?room={ROOM}"))["board"] == ROOM
    assert "verifier is away" in (await site.post("/api/noku/scores", **body, status=503))["detail"]

    await site.start_verifier()
    assert (await site.post("/api/noku/scores", **body))["verdict"] == "accept"


async def test_a_wrong_token_is_not_the_players_business(site):
    await site.restart(verifier_token="wrong")
    problem = await site.post("/api/noku/tickets", wallet=Wallet().address, level="easy", status=503)
    assert "token" not in problem["detail"].lower()
