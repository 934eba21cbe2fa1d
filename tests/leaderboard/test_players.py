from leaderboard.accepts.feed import FEED
from leaderboard.identity.player_routes import GUEST_DECLARATION
from tests.leaderboard.rounds import ROOM, finished, posted, signed_card
from tests.support.wallets import Wallet

AMBER = Wallet("amber")


async def shown(site):
    return (await site.get(f"/api/noku/boards/{ROOM}"))["rows"][0]["player"]


async def signed_deletion(site, signer=AMBER, ahead_ms=0):
    about = await site.get("/api/site")
    signed_at = about["now"] + ahead_ms
    line = f"Delete player card on {about['audience']} at {signed_at}. No transaction, no fee."
    return {"wallet": AMBER.address, "signed_at": signed_at, "signature": signer.sign(line)}


async def test_a_signed_card_stands_beside_the_score(site):
    await posted(site, "amber")
    await site.post("/api/cards", **await signed_card(site, "amber", "Amber_1", "#ff8800", "Café ☕"))
    card = {"tag": "Amber_1", "colour": "#ff8800", "motto": "Café ☕"}
    assert await shown(site) == {"wallet": AMBER.address, "guest": False, "card": card}


async def test_a_card_is_replaced_only_by_a_later_one(site):
    older = await signed_card(site, "amber", "older")
    site.clock.advance(1)
    newer = await signed_card(site, "amber", "newer")
    await site.post("/api/cards", **older)
    await site.post("/api/cards", **newer)
    await site.post("/api/cards", **newer)
    await site.post("/api/cards", **older, status=409)
    assert (await site.get(f"/api/players/{AMBER.address}"))["card"]["tag"] == "newer"


async def test_neither_a_deleted_card_nor_its_deletion_can_be_replayed(site):
    await posted(site, "amber")
    card = await signed_card(site, "amber", "Иван", motto="Regretted")
    await site.post("/api/cards", **card)
    site.clock.advance(1)
    never_sent = await signed_card(site, "amber", "unsent")
    deletion = await signed_deletion(site)
    for _ in range(2):
        assert (await site.post("/api/cards/deletions", **deletion))["card"] is None
    await site.restart()
    for old in (card, never_sent):
        await site.post("/api/cards", **old, status=409)
    assert (await shown(site))["card"] is None

    site.clock.advance(1)
    await site.post("/api/cards", **await signed_card(site, "amber", "fresh"))
    await site.post("/api/cards/deletions", **deletion, status=409)
    assert (await shown(site))["card"]["tag"] == "fresh"


async def test_only_a_fresh_deletion_by_its_wallet_removes_a_card(site):
    card = await signed_card(site, "amber", "amber")
    await site.post("/api/cards", **card)
    site.clock.advance(700_000)
    for deletion in (
        await signed_deletion(site, Wallet("stranger")),
        await signed_deletion(site, ahead_ms=600_001),
        await signed_deletion(site, ahead_ms=-600_001),
        await signed_deletion(site, ahead_ms=2**70),
        await signed_deletion(site) | {"signature": card["signature"]},
    ):
        await site.post("/api/cards/deletions", **deletion, status=403)
    assert (await site.get(f"/api/players/{AMBER.address}"))["card"]["tag"] == "amber"


async def test_nobody_sets_a_card_on_anothers_wallet(site):
    card = await signed_card(site, "stranger", "rude")
    await site.post("/api/cards", **card | {"wallet": AMBER.address}, status=403)
    assert (await site.get(f"/api/players/{AMBER.address}"))["card"] is None


async def test_a_guests_entry_is_marked_when_it_arrives_by_catching_up(site):
    await site.post("/api/guests", wallet=AMBER.address, signature=AMBER.sign(GUEST_DECLARATION))
    body = await finished(site, "amber")
    await site.stop()
    await site.verifier.post("/v1/verify", body)
    await site.start()
    await site.app[FEED].catch_up()
    assert (await shown(site))["guest"]


async def test_nobody_marks_anothers_wallet_as_a_guest(site):
    await posted(site, "amber")
    for signature in (
        Wallet("stranger").sign(GUEST_DECLARATION),
        AMBER.sign("another line"),
        None,
        {"a": []},
    ):
        await site.post("/api/guests", wallet=AMBER.address, signature=signature, status=403)
    assert not (await shown(site))["guest"]
