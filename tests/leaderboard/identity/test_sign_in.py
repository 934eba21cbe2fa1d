from leaderboard.identity import passes
from tests.leaderboard.live.players import pass_for
from tests.support.wallets import Wallet

ADA, BEN = Wallet("ada"), Wallet("ben")


async def test_nobody_gets_a_pass_in_anothers_name(site):
    asked = await site.post("/api/challenges", wallet=ADA.address)
    assert asked["message"].startswith("Sign in to play.example. No transaction")
    forged = BEN.sign(asked["message"])
    await site.post("/api/passes", challenge=asked["challenge"], signature=forged, status=403)


async def test_a_signed_challenge_works_once_and_not_late(site, clock):
    async def answer():
        asked = await site.post("/api/challenges", wallet=f" {ADA.address}\n")
        return {"challenge": asked["challenge"], "signature": ADA.sign(asked["message"])}

    prompt, late = await answer(), await answer()
    assert (await site.post("/api/passes", **prompt))["wallet"] == ADA.address
    await site.post("/api/passes", **prompt, status=403)
    clock.advance(passes.CHALLENGE_LIFE_MS + 1)
    await site.post("/api/passes", **late, status=403)


async def test_a_challenge_outlives_a_restart_and_a_step_of_the_hosts_clock(site):
    asked = await site.post("/api/challenges", wallet=ADA.address)
    site.steady.step_wall(passes.PASS_LIFE_MS)
    await site.restart()
    await site.post("/api/passes", challenge=asked["challenge"], signature=ADA.sign(asked["message"]))


async def test_a_player_can_sign_in_while_the_verifier_is_away(site, monkeypatch):
    await pass_for(site, ADA)
    await site.stop_verifier()
    monkeypatch.setattr("leaderboard.app.VERIFIER_RETRY_S", 0)
    await site.restart()
    assert "to play.example." in (await site.post("/api/challenges", wallet=ADA.address))["message"]
