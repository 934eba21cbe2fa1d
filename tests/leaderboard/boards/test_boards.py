import json

import pytest
from click.testing import CliRunner

from leaderboard.accepts.feed import FEED
from leaderboard.boards import pages
from leaderboard.boards.standings import boards_of
from leaderboard.built_in import noku
from rules.noku.room import make_room
from tests.leaderboard.rounds import ROOM, ROOM_SETUP, addresses, finished, posted, score_of, standings
from tests.support.games import noku_round
from tests.support.wallets import Wallet
from verifier.cli import main as verifier_command

STRONG, FAIR, WEAK = LOGS = [noku_round(ROOM_SETUP, every_steps)[0] for every_steps in (6, 8, 14)]
BOARD = f"/api/noku/boards/{ROOM}"

BOARDS = boards_of(noku.GAME)["all"]


def test_the_logs_are_as_named():
    strong, fair, weak = (score_of(ROOM_SETUP, moves) for moves in LOGS)
    assert strong > fair > weak


async def test_a_wallet_stands_once_with_its_best(site):
    await posted(site, "amber", moves=WEAK)
    best = await posted(site, "amber", moves=STRONG)
    worse = await posted(site, "amber", moves=FAIR)

    board = await site.get(BOARD)
    assert [(row["ticket_id"], row["score"]) for row in board["rows"]] == [(best["ticket_id"], best["score"])]
    assert (board["total"], worse["entry"]["best"], worse["entry"]["rank"]) == (1, False, 1)


async def test_the_earlier_of_equal_scores_is_first_and_keeps_its_place_when_repeated(site):
    for name in ("c", "a", "b", "c"):
        await posted(site, name, moves=[])
    await posted(site, "top", moves=STRONG)
    assert await standings(site) == addresses("top", "c", "a", "b")


async def test_each_room_has_its_own_board_however_its_code_is_typed(site):
    await posted(site, "amber", room=f"Join https://play.example/#/room/{ROOM}!")
    assert await standings(site, ROOM.replace("N1.DN", "n1.dn")) == addresses("amber")
    assert await standings(site, "normal") == await standings(site, make_room("normal", 123456789).code) == []


async def test_pages_and_around_me(site):
    for number in range(1, 8):
        await posted(site, number, moves=[])

    async def ranks(query):
        board = await site.get(f"{BOARD}?size=3&{query}")
        assert all(row["player"]["wallet"] == Wallet(row["rank"]).address for row in board["rows"])
        return board["rank"], [row["rank"] for row in board["rows"]]

    assert [await ranks(f"page={page}") for page in (2, 3, 4)] == [(None, [4, 5, 6]), (None, [7]), (None, [])]
    assert await ranks(f"around={Wallet(1).address}") == (1, [1, 2, 3])
    assert await ranks(f"around={Wallet(4).address}") == (4, [3, 4, 5])
    assert await ranks(f"around={Wallet(7).address}") == (7, [5, 6, 7])
    assert await ranks(f"around={Wallet('stranger').address}") == (None, [1, 2, 3])


@pytest.mark.parametrize("title", ["Friday duel", "The same seed by another name"])
async def test_a_later_copy_is_marked_and_ranked_nowhere(site, title):
    room = make_room("normal", 123456789, title).code
    original = await posted(site, "amber", moves=STRONG)
    copy = (await posted(site, "copier", moves=STRONG, room=room))["entry"]

    assert (copy["copy"], copy["original"], copy["rank"]) == (True, original["ticket_id"], None)
    assert not (await site.get(f"/api/noku/entries/{original['ticket_id']}?room={ROOM}"))["copy"]
    assert Wallet("copier").address not in await standings(site, room)


@pytest.mark.parametrize(
    ("flips", "copy"), [(BOARDS.fewest_moves_to_copy - 1, False), (BOARDS.fewest_moves_to_copy, True)]
)
async def test_a_log_too_short_to_be_anyones_own_is_no_copy(site, flips, copy):
    await posted(site, "amber", moves=STRONG[:flips])
    assert (await posted(site, "slate", moves=STRONG[:flips]))["entry"]["copy"] is copy


async def test_an_original_that_arrives_after_its_copies_takes_their_place(site):
    original = await finished(site, "amber", moves=STRONG)
    accepted_at = site.clock()
    copies = [await posted(site, name, moves=STRONG) for name in ("copier", "another")]
    site.clock.now_ms = accepted_at
    ticket_id = (await site.post("/api/noku/scores", **original))["ticket_id"]

    assert await standings(site) == addresses("amber")
    for copy in copies:
        assert (await site.get(f"/api/noku/entries/{copy['ticket_id']}?room={ROOM}"))["original"] == ticket_id


async def test_a_downloaded_board_passes_an_audit_and_a_doctored_one_fails(site, monkeypatch):
    monkeypatch.setattr(pages, "DOWNLOAD_BATCH_RECORDS", 2)
    for name, moves in zip(("b", "a", "c"), (FAIR, STRONG, WEAK), strict=True):
        await site.verifier.post("/v1/verify", await finished(site, name, moves=moves))
    await site.app[FEED].catch_up()
    download = await (await site.http.get(f"{BOARD}/records.jsonl")).read()

    records = [json.loads(line) for line in download.splitlines()]
    assert [record["verdict"]["wallet"] for record in records] == addresses("a", "b", "c")
    assert CliRunner().invoke(verifier_command, ["audit"], input=download).exit_code == 0
    records[0]["verdict"]["score"] = 25
    assert CliRunner().invoke(verifier_command, ["audit"], input=json.dumps(records[0])).exit_code == 1
