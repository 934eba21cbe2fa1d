import json

import pytest
from click.testing import CliRunner
from sqlalchemy import update

import verifier.cli
from leaderboard.accepts.feed import FEED
from leaderboard.ratings import results
from leaderboard.ratings.ladder import RATINGS
from tests.leaderboard.live.players import Game, connect
from tests.support.games import WIPE_OUT
from tests.support.wallets import Wallet

NAMES = {Wallet(name).address: name for name in ("ada", "ben", "cy")}
ADA, BEN, CY = NAMES


@pytest.fixture
async def played(site):
    """Ada beats Ben and Cy, and then Ben beats Cy. Gives each match's id and ticket id."""
    games = [await _won_by_amber(site, *pair) for pair in (("ada", "ben"), ("ada", "cy"), ("ben", "cy"))]
    return [(game.id, game.amber.state["ticket"]["id"]) for game in games]


async def _won_by_amber(site, amber, slate):
    game = await Game.start(site, amber, slate)
    await game.finish(WIPE_OUT)
    return game


async def ladder(site, query=""):
    rows = (await site.get(f"/api/beads/ladder{query}"))["rows"]
    return [(row["rank"], NAMES[row["player"]["wallet"]], row["wins"], row["losses"]) for row in rows]


async def download(site):
    return await (await site.http.get("/api/beads/ladder/records.jsonl")).read()


async def test_verified_matches_make_the_ladder_the_histories_and_the_replays(site, played, monkeypatch):
    assert await ladder(site) == [(1, "ada", 2, 0), (2, "ben", 1, 1), (3, "cy", 0, 2)]
    history = await site.get(f"/api/beads/players/{BEN}")
    won, lost = history["rows"]
    assert (won["ticket_id"], lost["ticket_id"]) == (played[2][1], played[0][1])
    assert [(seat["rating"], seat["change"]) for seat in lost["seats"]] == [(1138, 138), (927, -73)]
    assert history["standing"]["rating"] == 927 + won["seats"][0]["change"]
    assert history["standing"]["rank"] == 2
    assert await site.get(f"/api/beads/results/{won['ticket_id']}") == won
    assert won["moves"] == WIPE_OUT

    monkeypatch.setattr(results, "PAGE_ROWS", 2)
    assert await ladder(site, "?page=2") == [(3, "cy", 0, 2)]
    for query in ("page=0", "page=x"):
        await site.get(f"/api/beads/ladder?{query}", status=400)
    await site.get("/api/beads/players/nobody", status=400)


@pytest.mark.usefixtures("played")
async def test_the_ladder_can_be_rebuilt_from_stored_results_or_from_the_feed(site):
    routes = ["/api/beads/ladder", f"/api/beads/players/{CY}"]
    before = [await site.get(route) for route in routes]
    await site.database.write(lambda db: db.execute(update(RATINGS).values(mu=0, rating=0)))
    assert "Matches rated: 3" in site.command("rebuild-ladder")
    assert [await site.get(route) for route in routes] == before

    await site.restart(data=site.folder / "empty", database=None)
    await site.app[FEED].catch_up()
    assert [await site.get(route) for route in routes] == before


@pytest.mark.usefixtures("played")
async def test_the_ladders_download_passes_an_audit(site, tmp_path, monkeypatch):
    monkeypatch.setattr(results, "DOWNLOAD_BATCH_RECORDS", 2)
    (file := tmp_path / "ladder.jsonl").write_bytes(await download(site))
    assert [NAMES[json.loads(line)["verdict"]["opponent"]] for line in file.open()] == ["ben", "cy", "cy"]
    audit = CliRunner().invoke(verifier.cli.main, ["audit", str(file)])
    assert audit.exit_code == 0, audit.output


async def test_what_a_review_hides_counts_nowhere_until_it_is_restored(site, played):
    before = await site.get("/api/beads/ladder")
    match_id, ticket_id = played[0]
    site.review("hide", ticket_id)
    assert await ladder(site) == [(1, "ada", 1, 0), (2, "ben", 1, 0), (3, "cy", 0, 2)]
    await site.get(f"/api/beads/results/{ticket_id}", status=404)
    await (await connect(site, f"matches/{match_id}")).next("refusal", reason="not_found")
    site.review("restore", ticket_id)
    assert await site.get("/api/beads/ladder") == before

    site.review("hide", CY)
    game = await Game.start(site, "cy", "ada")
    assert (await site.get("/api/beads/matches"))["total"] == 0
    await game.finish(WIPE_OUT)
    assert await ladder(site) == [(1, "ada", 1, 0), (2, "ben", 0, 1)]
    assert len((await download(site)).splitlines()) == 1
    site.review("restore", CY)
    assert (await site.get(f"/api/beads/players/{CY}"))["total"] == 3
