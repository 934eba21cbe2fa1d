"""A duel on the host: its countdown, the timing of flips, outages and the ladder."""

import pytest

from leaderboard.live import sockets
from leaderboard.web.app_keys import OUTAGES
from rules.duel import DUEL
from tests.leaderboard.built_in.duel.duelists import BLUE, CORAL, SLUG, Duel
from tests.leaderboard.full_disk import full_disk
from tests.leaderboard.live.players import a_tick

pytestmark = pytest.mark.usefixtures("stalls_are_no_outage")


@pytest.fixture
async def duel(site):
    return await Duel.start(site, slate_at=await site.twin() if site.database.shared else None)


async def test_a_duel_counts_down_and_is_played_to_a_result_on_a_ladder_of_its_own(site, duel):
    blue = duel.seats[BLUE]
    assert blue.state["clock_ms"] == -3_000
    duel.set_clock(-1)
    early = await blue.refusal("move", **duel.asking(BLUE, 0, duel.open_tile(BLUE, 0)))
    assert early["reason"] == "not_started"
    for step, seat in [(0, BLUE), (0, CORAL), (5, CORAL)]:
        duel.set_clock(100 * step)
        assert (await duel.flip(seat, step))[:2] == [step, seat]

    state = await duel.end()
    result = await site.get(f"/api/{SLUG}/results/{state['ticket']['id']}")
    assert (result["moves"], result["witnessed"]) == (state["moves"], False)
    assert DUEL.replay({"seed": result["seed"]}, result["moves"]).outcome.board == state["outcome"]["board"]
    rows = (await site.get(f"/api/{SLUG}/ladder"))["rows"]
    assert [(row["player"]["wallet"], row["wins"]) for row in rows] == [
        (duel.wallets[CORAL].address, 1),
        (duel.wallets[BLUE].address, 0),
    ]
    assert (await site.get("/api/beads/ladder"))["total"] == 0
    await site.get(f"/api/beads/results/{state['ticket']['id']}", status=404)


async def test_a_draw_is_in_both_histories(site, duel):
    duel.set_clock(0)
    for seat in (BLUE, CORAL):
        await duel.flip(seat, 0)
    await duel.end()
    for wallet in duel.wallets:
        history = await site.get(f"/api/{SLUG}/players/{wallet.address}")
        assert (history["standing"]["draws"], history["rows"][0]["outcome"]["result"]) == (1, "draw")


@pytest.mark.parametrize("seat", [BLUE, CORAL])
async def test_a_duel_in_which_one_player_never_flips_is_unrated(site, duel, seat):
    duel.set_clock(0)
    await duel.flip(seat, 0)
    state = await duel.end()
    assert not (await site.get(f"/api/{SLUG}/results/{state['ticket']['id']}"))["rated"]


async def test_a_page_that_lies_about_its_time_gains_two_steps_at_most(duel):
    duel.set_clock(10_099)
    assert (await duel.flip(BLUE, 0))[0] == 98
    ahead = await duel.seats[BLUE].refusal("move", **duel.asking(BLUE, 103, duel.open_tile(BLUE, 103)))
    assert "cooldown lasts until step 103" in ahead["detail"]


async def test_a_flip_of_the_last_step_may_arrive_two_steps_late_and_no_later(site, duel):
    duel.set_clock(45_199)
    await a_tick(site)
    assert (await duel.flip(CORAL, 449))[0] == 449
    late = duel.asking(BLUE, 449, duel.open_tile(BLUE, 449))
    duel.set_clock(45_200)
    await duel.seats[BLUE].until(status="signing")
    assert (await duel.seats[BLUE].refusal("move", **late))["reason"] == "match_over"


async def test_nothing_that_a_losing_player_does_calls_a_duel_off(site, duel):
    duel.set_clock(0)
    await duel.flip(BLUE, 0)
    coral = duel.seats[CORAL]
    await coral.send("decline")
    await site.post(f"/api/{SLUG}/invitations/{duel.link}/withdrawal", pass_key=duel.passes[BLUE])
    for path in ([], [10**30, 10**30], [0, -1]):
        await coral.refusal("move", index=0, path=path)
    for _ in range(sockets.MESSAGES_PER_MINUTE):
        await coral.send("ping")
    await coral.next("refusal", reason="flooding")
    await duel.seats[BLUE].until(present=[True, False], status="playing")
    duel.set_clock(45_200)
    await duel.sign(BLUE)
    site.clock.advance(30_000)
    assert (await duel.seats[BLUE].until(status="verified"))["outcome"]["result"] == "win"


@pytest.mark.parametrize("down_at_ms", [-2_000, 20_000, 45_100])
async def test_a_restart_calls_a_duel_off_unrated(site, down_at_ms):
    duel = await Duel.start(site)
    duel.set_clock(down_at_ms)
    await site.stop()
    site.clock.advance(500)
    await site.start()
    await duel.rejoin()
    await duel.seats[CORAL].until(status="called_off", interrupted=True, final=True, outcome=None)
    assert (await site.get(f"/api/{SLUG}/matches?wallet={duel.wallets[BLUE].address}"))["total"] == 0
    assert (await site.verifier.get("/v1/accepted"))["records"] == []


async def test_a_full_disk_calls_a_duel_off_though_nobody_flips_again(site):
    duel = await Duel.start(site)
    duel.set_clock(1_000)
    with full_disk(site):
        asked = duel.asking(BLUE, 10, duel.open_tile(BLUE, 10))
        assert (await duel.seats[BLUE].refusal("move", **asked))["reason"] == "storage"
    duel.set_clock(45_200)
    await duel.seats[CORAL].until(status="called_off", interrupted=True, moves=[])


@pytest.mark.databases("sqlite")
async def test_an_outage_that_begins_after_the_last_flip_could_arrive_leaves_the_result(site):
    duel = await Duel.start(site)
    duel.set_clock(0)
    await duel.flip(BLUE, 0)
    async with site.app[OUTAGES]._beating:
        duel.set_clock(45_200)
        await site.app[OUTAGES]._beat()
        site.app[OUTAGES].failed()
        site.clock.advance(1_000)
    await duel.sign(BLUE, CORAL)
    assert (await duel.seats[BLUE].until(status="verified"))["outcome"]["result"] == "win"
