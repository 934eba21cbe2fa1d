"""Invitations and the lobby."""

import asyncio
from collections import Counter

import pytest
from sqlalchemy import select

from leaderboard.identity import passes
from leaderboard.live import lobby, store
from leaderboard.live.tables import MATCHES
from leaderboard.runtime.settings import Settings
from tests.leaderboard.live.players import Game, connect, pass_for, wait_in_lobby
from tests.support.games import WIPE_OUT
from tests.support.wallets import Wallet

ADA, BEN, CY = Wallet("ada"), Wallet("ben"), Wallet("cy")


async def live_matches(site):
    """The players of each match that is not closed, at its ready check or later."""
    states = await site.database.read(lambda db: db.scalars(select(MATCHES.c.state)).all())
    return [list(match.wallets) for match in map(store.decode, states) if not match.closed]


async def invitation(site, pass_key):
    return (await site.post("/api/beads/invitations", pass_key=pass_key))["id"]


async def test_the_lobby_takes_only_a_pass_that_will_outlast_the_match(site, clock):
    nearly_spent = await pass_for(site, ADA)
    clock.advance(passes.PASS_LIFE_MS - 60_000)
    for key in (None, "made up", nearly_spent):
        await (await connect(site, "lobby", key)).next("refusal", reason="no_pass", final=True)
    await site.post("/api/beads/invitations", pass_key="made up", status=403)


async def test_two_who_look_for_an_opponent_meet_and_nobody_meets_themselves(site):
    ada = await pass_for(site, ADA)
    waiting = [await wait_in_lobby(site, key) for key in (ada, ada, await pass_for(site, BEN))]
    assert len({(await socket.next("found"))["match_id"] for socket in waiting}) == 1
    assert await live_matches(site) == [[ADA.address, BEN.address]]


async def test_one_who_has_left_the_lobby_is_not_paired(site):
    await (await wait_in_lobby(site, await pass_for(site, ADA))).socket.close()
    _ben = await wait_in_lobby(site, await pass_for(site, BEN))
    await (await wait_in_lobby(site, await pass_for(site, CY))).next("found")
    assert await live_matches(site) == [[BEN.address, CY.address]]


async def test_an_invitation_waits_for_its_inviter_and_a_latecomer_gets_to_watch(site):
    ada = await pass_for(site, ADA)
    link = await invitation(site, ada)
    await site.restart()
    assert await invitation(site, ada) == link
    ben, cy = [await wait_in_lobby(site, await pass_for(site, wallet), link) for wallet in (BEN, CY)]
    await cy.clock_ms()
    assert await live_matches(site) == []

    found = await (await wait_in_lobby(site, ada, link)).next("found")
    for socket in (ben, cy):
        await socket.next("found", match_id=found["match_id"])
    assert await live_matches(site) == [[ADA.address, BEN.address]]
    assert (await site.get(f"/api/beads/invitations/{link}"))["inviter"] is None
    assert await invitation(site, ada) != link


async def withdraw(site, link, pass_key, status=200):
    await site.post(f"/api/beads/invitations/{link}/withdrawal", pass_key=pass_key, status=status)


async def test_only_its_inviter_withdraws_an_invitation_and_the_friend_who_waits_is_told(site):
    ada, ben = [await pass_for(site, wallet) for wallet in (ADA, BEN)]
    link = await invitation(site, ada)
    friend = await wait_in_lobby(await site.twin() if site.database.shared else site, ben, link)
    await withdraw(site, link, "made up", status=403)
    await withdraw(site, link, ben)
    assert await invitation(site, ada) == link

    await withdraw(site, link, ada)
    assert "withdrawn" in (await friend.next("refusal", final=True))["detail"]
    await site.get(f"/api/beads/invitations/{link}", status=404)
    second = await invitation(site, ada)
    await withdraw(site, link, ada)
    assert await invitation(site, ada) == second != link


async def test_a_withdrawal_calls_off_a_ready_check_and_never_a_match(site, game):
    checking = await Game.meet(site, "ada", "ben")
    await withdraw(site, checking.link, game.passes[0])
    assert (await checking.stored()).status == "ready_check"
    for each in (game, checking):
        await withdraw(site, each.link, each.passes[0])
    await checking.slate.until(status="called_off", declined_by=0)
    await site.get(f"/api/beads/invitations/{checking.link}", status=404)
    await game.play(WIPE_OUT[:2])
    assert (await site.get(f"/api/beads/invitations/{game.link}"))["match_id"] == game.id


async def test_an_old_invitation_is_refused(site, clock):
    link = await invitation(site, await pass_for(site, ADA))
    clock.advance(25 * 3_600_000)
    assert "run out" in (await site.get(f"/api/beads/invitations/{link}", status=404))["detail"]
    await (await connect(site, f"lobby/{link}", await pass_for(site, BEN))).next(
        "refusal", reason="not_found"
    )


async def test_a_player_in_a_match_is_sent_back_to_it(site, game):
    _ada = await wait_in_lobby(site, await pass_for(site, ADA))
    await (await wait_in_lobby(site, game.passes[1])).next("found", match_id=game.id)
    assert len(await live_matches(site)) == 1


async def test_with_the_verifier_away_a_pair_is_told_and_starts_on_its_return(site):
    keys = [await pass_for(site, wallet) for wallet in (ADA, BEN)]
    await site.stop_verifier()
    ada, _ben = [await wait_in_lobby(site, key) for key in keys]
    await ada.next("refusal", reason="held_up")
    await site.start_verifier()
    await ada.next("found")


@pytest.mark.usefixtures("game")
async def test_a_full_site_says_so(site, monkeypatch):
    monkeypatch.setattr(lobby, "MAX_MATCHES", 1)
    ada, _ben = [await wait_in_lobby(site, await pass_for(site, wallet)) for wallet in (ADA, BEN)]
    assert "Every table is taken" in (await ada.next("refusal"))["detail"]


async def test_a_result_that_waits_to_be_signed_holds_no_table_and_neither_player(site, game, monkeypatch):
    monkeypatch.setattr(lobby, "MAX_MATCHES", 1)
    await game.play(WIPE_OUT)
    rematch = await Game.start(site)
    listed = (await site.get(f"/api/beads/matches?wallet={game.wallets[0].address}"))["matches"]
    assert [(each["id"], each["status"]) for each in listed] == [
        (rematch.id, "playing"),
        (game.id, "signing"),
    ]


async def test_the_list_of_live_matches_leaves_out_a_hidden_wallets(site, game):
    await game.play(WIPE_OUT[:3])
    other = await Game.start(site, "ada", "ben")
    game.set_clock(700)
    site.review("hide", other.wallets[1].address, "--reason", "a test")
    listed = await site.get("/api/beads/matches")
    [match] = listed["matches"]
    assert (listed["total"], match["id"], match["moves"], match["clock_ms"]) == (1, game.id, 3, 700)


@pytest.mark.slow
async def test_120_pupils_behind_one_address_all_get_a_seat(site):
    await site.restart(rate_limit=Settings().rate_limit)

    async def pupil(number):
        key = await pass_for(site, Wallet(number))
        match_id = (await (await wait_in_lobby(site, key)).next("found"))["match_id"]
        await (await connect(site, f"matches/{match_id}", key)).next("state")
        return match_id

    assert set(Counter(await asyncio.gather(*map(pupil, range(120)))).values()) == {2}
