"""Our own games are games like any other."""

from pathlib import Path

import pytest

from leaderboard import built_in
from rules import load_catalog
from rules.manifest import read_manifest
from tests.leaderboard.rounds import ROOM, ROUND_MS, addresses, posted, signed
from tests.leaderboard.stored_site import StoredSite
from tests.support.wallets import Wallet

NOKU = "/api/games/noku/1"


@pytest.mark.parametrize("game", built_in.GAMES, ids=lambda game: game.name)
def test_a_manifest_agrees_with_the_rules_that_the_verifier_runs(game):
    rules = load_catalog()[game.name]
    assert (game.players, game.clock_ms) == (rules.players, rules.clock_ms)
    if game.players == 1:
        assert set(game.setup_fields) == {field.name for field in rules.setup_fields}
        read_manifest((Path(built_in.__file__).parent / game.built_in / "game.json").read_bytes())


@pytest.mark.databases("sqlite")
@pytest.mark.parametrize(
    ("options", "board"), [({}, "easy"), ({"level": "Hard"}, "hard"), ({"room": ROOM}, ROOM)]
)
async def test_noku_is_played_through_a_folder_games_routes(site, options, board):
    issued = await site.post(f"{NOKU}/tickets", wallet=Wallet("ada").address, options=options)
    site.clock.advance(ROUND_MS)
    seals = await site.post(f"{NOKU}/seals", ticket=issued["ticket"], moves=[])
    entry = (await site.post(f"{NOKU}/scores", **signed(issued, "ada", [], seals["seal"])))["entry"]
    assert (entry["board"], entry["rank"], entry["setup"]) == (board, 1, issued["setup"])
    assert await site.get(f"/api/noku/entries/{entry['ticket_id']}?room={ROOM}") == entry


@pytest.mark.slow
@pytest.mark.usefixtures("stalls_are_no_outage")
@pytest.mark.parametrize("release", ["site-0.1", "site-0.2"])
async def test_a_new_round_of_noku_is_ranked_among_those_with_no_rules_hash(release, tmp_path, clock):
    async with StoredSite(release, tmp_path, clock) as site:
        board = f"{NOKU}/boards/all?room={ROOM}"
        old = [row["player"]["wallet"] for row in (await site.get(board))["rows"]]
        assert old
        rank = (await posted(site, "newcomer", every_steps=23))["entry"]["rank"]
        old.insert(rank - 1, *addresses("newcomer"))
        assert [row["player"]["wallet"] for row in (await site.get(board))["rows"]] == old


@pytest.mark.databases("sqlite")
async def test_each_two_player_game_is_listed_with_its_page_and_its_ladder(site):
    listed = (await site.get("/api/games"))["matches"]
    assert [(game["name"], game["page_path"]) for game in listed] == [
        ("beads/1", "/beads"),
        ("noku-duel/1", "/duels"),
    ]
    for game in listed:
        assert (await site.get(f"/api/games/{game['name']}/ladder"))["total"] == 0
