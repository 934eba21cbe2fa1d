"""The same engine, with a game in which either player may move at any time."""

import asyncio
from functools import partial

import pytest

from leaderboard import built_in
from rules import load_catalog
from tests.leaderboard.live.players import Game, connect, wait_in_lobby
from tests.leaderboard.live.tug import LIVE_TUG, STEP_MS, TUG
from tests.leaderboard.site import Site
from tests.support.service import verifier_in_loop


@pytest.fixture
async def site(tmp_path, clock, database_url, monkeypatch):
    monkeypatch.setattr(built_in, "GAMES", [*built_in.GAMES, LIVE_TUG])
    monkeypatch.setattr("leaderboard.web.pages.add_built_in", lambda *_: None)  # It has no page.
    monkeypatch.setattr(
        "tests.leaderboard.site.verifier_in_loop",
        partial(verifier_in_loop, catalog={**load_catalog(), TUG.name: TUG}),
    )
    async with Site(tmp_path, clock, database=database_url) as running:
        yield running


@pytest.fixture
async def tug(site):
    return await Game.start(site, slate_at=await site.twin() if site.database.shared else None, slug="tug")


async def pull(socket, index, strength):
    await socket.send("move", index=index, path=[strength])


async def test_both_move_at_once_and_the_clock_ends_it_in_a_draw(site, tug):
    await asyncio.gather(pull(tug.amber, 0, 1), pull(tug.slate, 0, 1))
    first = (await tug.amber.until(moves=lambda moves: len(moves) == 2))["moves"]
    assert sorted(first) == [[0, 0, 1], [0, 1, 1]]
    assert "resting" in (await tug.slate.refusal("move", index=1, path=[1]))["detail"]

    tug.set_clock(STEP_MS)
    await pull(tug.slate, 1, 1)
    await pull(tug.slate, 1, 1)
    await tug.slate.until(moves=[*first, [1, 1, 1]])
    tug.set_clock(TUG.clock_ms)
    await tug.sign(0, 1)
    state = await tug.amber.until(status="verified", moves=[*first, [1, 1, 1]], witnessed=False)
    accept = await site.verifier.get(f"/v1/tickets/{state['ticket']['id']}")
    assert (accept["game"], accept["outcome"]["result"]) == ("tug/1", "draw")


async def test_a_lost_ticket_is_replaced_by_one_with_the_same_seed(site, tug):
    await pull(tug.amber, 0, 3)
    await tug.amber.until(moves=[[0, 0, 3]])
    tug.set_clock(3_600_000)
    await tug.sealed()
    await tug.rejoin()
    await tug.sign(0, 1)
    site.clock.advance(TUG.clock_ms)
    state = await tug.amber.until(status="verified", renewed=True)
    accept = await site.verifier.get(f"/v1/tickets/{state['ticket']['id']}")
    assert accept["seed"] == (await tug.stored()).setup["seed"]


async def test_a_match_belongs_to_its_game_and_its_players_wait_with_any_other(site, tug):
    await (await connect(site, f"matches/{tug.id}")).next("refusal", reason="not_found")
    assert [(await site.get(f"/api/{slug}/matches"))["total"] for slug in ("tug", "beads")] == [1, 0]
    assert "another game" in (await (await wait_in_lobby(site, tug.passes[0])).next("refusal"))["detail"]
