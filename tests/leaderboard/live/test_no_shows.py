"""Who is kept from strangers in the lobby, and for how long."""

import pytest
from sqlalchemy import select

from leaderboard.live import no_shows, store
from leaderboard.live.ready_check import READY_WITHIN_MS
from leaderboard.live.tables import NO_SHOWS
from leaderboard.moderation import review
from tests.leaderboard.live.players import Game, a_tick, connect, pass_for, wait_in_lobby
from tests.support.games import WIPE_OUT
from tests.support.wallets import Wallet

one_database = pytest.mark.databases("sqlite")


async def counts(site):
    names = {Wallet(name).address: name for name in ("ada", "ben", "cy")}
    rows = await site.database.read(lambda db: db.execute(select(NO_SHOWS.c.wallet, NO_SHOWS.c.count)).all())
    return {names[wallet]: count for wallet, count in rows}


async def forfeit(site, amber, slate, moves):
    game = await Game.start(site, amber, slate)
    await game.play(WIPE_OUT[:moves])
    game.set_clock(181_000)
    await game.amber.until(status="signing")


async def queue(site, name):
    return await wait_in_lobby(site, await pass_for(site, Wallet(name)))


async def called_from_the_queue(site):
    """Ada's socket at a ready check with Ben, once she has answered."""
    waiting = [await queue(site, name) for name in ("ada", "ben")]
    [match_id] = {(await socket.next("found"))["match_id"] for socket in waiting}
    ada = await connect(site, f"matches/{match_id}", await pass_for(site, Wallet("ada")))
    await ada.send("ready")
    await ada.until(ready=any)
    return ada


def test_the_first_is_free_and_each_further_one_doubles_the_wait_up_to_half_an_hour():
    assert [no_shows.wait_ms(count) // 60_000 for count in range(1, 9)] == [0, 1, 2, 4, 8, 16, 30, 30]


async def test_after_a_second_no_show_a_player_waits_while_others_are_paired(site):
    await forfeit(site, "ben", "cy", moves=0)
    ada = await called_from_the_queue(site)
    site.clock.advance(READY_WITHIN_MS)
    await ada.until(status="called_off")
    assert await counts(site) == {"ben": 2}

    ben = await queue(site, "ben")
    assert "in 1 min" in (await ben.next("refusal", reason="held_up"))["detail"]
    others = [await queue(site, name) for name in ("ada", "cy")]
    assert await others[0].next("found") == await others[1].next("found")
    site.clock.advance(no_shows.FIRST_WAIT_MS)
    await ben.next("welcome")
    assert await (await queue(site, "dee")).next("found") == await ben.next("found")


@one_database
@pytest.mark.slow
async def test_only_whoever_owed_a_first_move_is_blamed_and_for_a_day(site):
    await forfeit(site, "ada", "ben", moves=2)
    assert await counts(site) == {}
    for _ in range(3):  # A link works during the wait.
        await forfeit(site, "ada", "ben", moves=1)
    assert await counts(site) == {"ben": 3}
    site.clock.advance(no_shows.FORGET_AFTER_MS)
    await forfeit(site, "ada", "ben", moves=1)
    assert await counts(site) == {"ben": 1}


@one_database
async def test_a_check_that_lapses_in_our_outage_is_nobodys_no_show(site):
    await called_from_the_queue(site)
    await site.stop()
    site.clock.advance(READY_WITHIN_MS)
    await site.start()
    await a_tick(site)
    assert (await site.database.read(store.count_playing), await counts(site)) == (0, {})


@one_database
async def test_a_hidden_wallet_is_paired_with_no_stranger(site):
    ada = await queue(site, "ada")
    await site.database.write(review.decide, Wallet("ada").address, "hide", "a script", site.clock())
    assert "hidden" in (await ada.next("refusal", reason="held_up"))["detail"]
    ben, cy = [await queue(site, name) for name in ("ben", "cy")]
    assert await ben.next("found") == await cy.next("found")
