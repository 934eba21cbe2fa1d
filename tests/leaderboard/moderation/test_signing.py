"""Who may use the desk, and what a signature there is good for."""

import asyncio
from itertools import product

import pytest

from leaderboard.cli.serve import serve
from leaderboard.identity.player_routes import GUEST_DECLARATION
from leaderboard.moderation.signing import CHALLENGE_LIFE_MS, SESSION_LIFE_MS
from tests.leaderboard.competitions.events.players import players
from tests.leaderboard.live.players import pass_for
from tests.leaderboard.moderation.desk import MODERATOR, Desk, stored
from tests.leaderboard.site import leaderboard
from tests.support.service import AUDIENCE
from tests.support.wallets import Wallet

AMBER, SLATE = Wallet("amber"), Wallet("slate")
READS = {
    "queue": {},
    "history": {},
    "case": {"subject": AMBER.address},
    "search": {"subject": "amber"},
    "entries": {"subject": AMBER.address},
    "proposals": {"action": "hide", "subjects": [AMBER.address], "reason": "a test"},
}

on_sqlite = pytest.mark.databases("sqlite")


async def is_hidden(site):
    return "hidden" in await site.get(f"/api/players/{AMBER.address}")


@on_sqlite
async def test_nobody_but_a_moderator_in_a_session_reads_anything(site, desk):
    assert "not one of" in (await Desk(site, AMBER).sign_in(status=403)).answer["detail"]
    for key in ("", await pass_for(site, MODERATOR)):
        for route, body in READS.items():
            await site.post(f"/api/admin/{route}", session=key, **body, status=401)
    for route, body in READS.items():
        await desk.ask(route, **body)
    site.clock.advance(SESSION_LIFE_MS + 1)
    await desk.ask("queue", status=401)


@on_sqlite
async def test_a_guest_key_cannot_moderate_even_where_it_is_named(site, desk):
    asked = await desk.propose("hide", AMBER.address)
    await site.post("/api/guests", wallet=MODERATOR.address, signature=MODERATOR.sign(GUEST_DECLARATION))
    assert "guest key" in (await site.post("/api/admin/acts", **desk.signed(asked), status=403))["detail"]
    await desk.ask("queue", status=403)
    await Desk(site).sign_in(status=403)
    assert not await is_hidden(site)


@on_sqlite
async def test_a_wallet_that_is_no_longer_named_loses_its_session_and_its_open_challenges(site, desk):
    asked = await desk.propose("hide", AMBER.address)
    await site.restart(moderators=(SLATE.address,))
    await site.post("/api/admin/acts", **desk.signed(asked), status=403)
    await desk.ask("queue", status=403)
    await site.restart(moderators=())
    refusal = await site.post("/api/admin/challenges", wallet=MODERATOR.address, status=403)
    assert "--moderators" in refusal["detail"]


@on_sqlite
async def test_the_message_names_the_site_and_every_subject_and_ends_with_the_reason(site, desk):
    entry = await stored(site, score=23)
    subjects = (
        f"https://play.example/#/replay/{entry}",
        entry,
        f" {AMBER.address}\n",
        f"Card:{SLATE.address}",
    )
    [maker] = await players(site, "maker")
    subjects += (f"https://play.example/#/replay/{entry}/{(await maker.make(listed=False))['id']}",)
    asked = await desk.propose("hide", *subjects, reason="a\r\n\x1b script\u202e ")
    assert asked["message"] == (
        f"Moderate {AUDIENCE}. Hide entry {entry} (score 23 in noku/1), "
        f"wallet {AMBER.address} (all its entries and its card), the card of {SLATE.address}. "
        f"No transaction, no fee. Challenge: {asked['challenge']} Reason: a script"
    )


@on_sqlite
async def test_an_act_takes_the_moderators_fresh_signature_of_its_own_message(site, desk):
    asked, other = [await desk.propose("hide", wallet.address) for wallet in (AMBER, SLATE)]
    sign_in = await site.post("/api/admin/challenges", wallet=MODERATOR.address)
    for signature in (
        None,
        desk.session,
        AMBER.sign(asked["message"]),
        MODERATOR.sign(other["message"]),
        MODERATOR.sign(asked["message"].replace(AUDIENCE, "elsewhere.example")),
    ):
        await site.post("/api/admin/acts", challenge=asked["challenge"], signature=signature, status=403)
    await site.post("/api/admin/acts", **desk.signed(sign_in), status=403)
    for route in ("/api/admin/sessions", "/api/passes"):
        await site.post(route, **desk.signed(asked), status=403)
    site.clock.advance(CHALLENGE_LIFE_MS + 1)
    await site.post("/api/admin/acts", **desk.signed(asked), status=403)
    assert not await is_hidden(site)


async def test_a_signature_acts_once(site, desk):
    signed = desk.signed(await desk.propose("hide", AMBER.address))
    sites = [site, await site.twin()] if site.database.shared else [site]
    answers = await asyncio.gather(*(each.http.post("/api/admin/acts", json=signed) for each in sites * 3))
    assert sorted(answer.status for answer in answers) == [200] + [403] * (len(answers) - 1)
    assert await is_hidden(site)
    await desk.act("restore", AMBER.address)
    await site.post("/api/admin/acts", **signed, status=403)
    assert not await is_hidden(site)


@on_sqlite
async def test_a_mistake_is_named_before_anything_is_signed(desk):
    for action, subjects, reason, status, says in (
        ("hide", [AMBER.address, "typo\0"], "x", 404, "neither an entry's"),
        ("hide", [AMBER.address], " \n", 400, "Give a reason"),
        ("hide", [AMBER.address], "x" * 201, 400, "at most 200"),
        ("hide", [AMBER.address] * 11, "x", 400, "<= 10"),
        ("hide", [], "x", 400, ">= 1"),
        ("delete", [AMBER.address], "x", 400, "action"),
        ("approve", [AMBER.address], "x", 400, "Only an entry"),
    ):
        assert says in (await desk.propose(action, *subjects, reason=reason, status=status))["detail"]


@pytest.mark.slow
async def test_no_field_of_any_route_can_cause_a_server_error(site, desk):
    junk = [
        "",
        "\0",
        "\ud800",
        "card:",
        "card:user:\0",
        "event:%",
        "/" * 999,
        "\u202e",
        -1,
        2**70,
        None,
        [[]],
    ]
    bodies = {f"admin/{route}": {"session": desk.session, "page": 1, **body} for route, body in READS.items()}
    bodies["admin/acts"] = desk.signed(await desk.propose("hide", AMBER.address))
    bodies["reports"] = {
        "pass_key": await pass_for(site, SLATE),
        "subject": "user:1",
        "ground": "other",
        "note": "",
    }
    for route, body in bodies.items():
        for name, value in product(body, junk):
            async with site.http.post(f"/api/{route}", json=body | {name: value}) as answer:
                assert answer.status < 500, (route, name, value)
    assert not await is_hidden(site)


@pytest.mark.parametrize("typed", ["{},{}", " {} , {}, ", "{}\r\n{}\r\n", '["{}", "{}"]', "{};{}"])
def test_moderators_are_read_as_people_list_them(typed, monkeypatch):
    wallets = (AMBER.address, SLATE.address)
    assert (
        serve.make_context("serve", ["--moderators", typed.format(*wallets)]).params["moderators"] == wallets
    )
    monkeypatch.setenv("LEADERBOARD_MODERATORS", typed.format(*wallets))
    assert serve.make_context("serve", []).params["moderators"] == wallets


def test_a_moderator_that_is_no_address_stops_the_start():
    assert "number 2 is not an address" in leaderboard(
        "serve", "--moderators", f"{AMBER.address},me", exit_code=2
    )
