"""Moderators with passkeys, the desk's own host, and what a game can do about either."""

import logging
import sys
from itertools import product

import pytest
from playwright.async_api import expect
from yarl import URL

from leaderboard.moderation.desk_host import desk_url, read_desk_url
from leaderboard.moderation.moderators import INVITATION_LIFE_MS
from leaderboard.runtime.settings import CannotStart, Settings
from tests.leaderboard.catalog.games import GameSite, golf_round, write, write_games
from tests.leaderboard.competitions.tournaments.cup import Cup, address
from tests.leaderboard.moderation.desk import MODERATOR
from tests.leaderboard.moderation.test_pages import replay, shows
from tests.leaderboard.noku_page import press
from tests.leaderboard.rounds import signed_card
from tests.support.browser import BrowserWallet
from tests.support.screens import check_screen

AUTHENTICATOR = {
    "protocol": "ctap2",
    "transport": "internal",
    **dict.fromkeys(("hasResidentKey", "hasUserVerification", "isUserVerified"), True),
}
# What a game's code may try. The virtual authenticator approves whatever the browser lets it ask.
TRIES = """async ([desk, asked]) => {
  const attempt = async (act) => { try { return await act(); } catch (error) { return error.name; } };
  const publicKey = PublicKeyCredential.parseRequestOptionsFromJSON(asked.options);
  return {
    passkey: await attempt(async () => (await navigator.credentials.get({ publicKey })).toJSON()),
    desk: await attempt(() => (parent === window ? desk : parent).document.title),
  };
}"""


@pytest.fixture
async def site(tmp_path, clock, database_url, monkeypatch):
    monkeypatch.setattr(sys.modules["leaderboard.cli.moderators"], "wall_clock", clock)
    golf = write_games(tmp_path / "games")
    write(golf / "page/index.html", "<!doctype html><title>Golf</title>")
    async with GameSite(tmp_path, clock, database=database_url, games=golf.parent) as running:
        await running.restart()  # It now knows its port.
        running.desk = f"desk.localhost:{running.settings.port}"
        yield running


def link_for(site, name):
    return site.command("moderators", "add", name).split()[-1]


async def at_desk(site, route, status=200, host=None, **body):
    answer = await site.http.post(f"/api/admin/{route}", json=body, headers={"Host": host or site.desk})
    assert answer.status == status, await answer.text()
    return await answer.json()


async def enrolled(site, browser, name="Ada"):
    page = await browser.open(link_for(site, name), reduced_motion="reduce")
    devtools = await page.context.new_cdp_session(page)
    await devtools.send("WebAuthn.enable")
    await devtools.send("WebAuthn.addVirtualAuthenticator", {"options": AUTHENTICATOR})
    await press(page, "Make a passkey")
    await expect(page.get_by_role("heading", name="Queue")).to_be_visible()
    return page


async def find(page, typed):
    await page.get_by_role("link", name="Queue").click()
    await page.get_by_label("A name or a link").fill(typed)
    await press(page, "Open")


async def test_a_link_makes_a_moderator_who_acts_until_they_are_removed(site, browser, stalls_are_no_outage):
    cup = await Cup.start(site, ["amber", "slate", "third"])
    await site.post("/api/cards", **await signed_card(site, "slate", "Grace"))
    page = await enrolled(site, browser)
    assert site.command("moderators", "list").split()[-3:] == ["ada", "1", "0"]
    await page.reload()
    await page.get_by_role("button", name="Use my passkey").wait_for()
    await check_screen(page)
    await press(page, "Use my passkey")

    await find(page, "grace")
    await expect(page.get_by_role("heading", level=1)).to_have_text("Player Grace")
    await press(page, "Take out")
    await page.get_by_label("Reason").fill("a script")
    await check_screen(page)
    await press(page, "Confirm")
    await press(page, "Done")
    statuses = {each["player"]["wallet"]: each["status"] for each in (await cup.view())["entrants"]}
    assert statuses[address("slate")] == "removed" != statuses[address("amber")]
    await shows(page, "ada ·")
    await check_screen(page)

    site.command("moderators", "remove", "ADA")
    await page.get_by_role("link", name="History").click()
    await press(page, "Use my passkey")
    await shows(page, "not one of this site's moderators")
    await shows(page, "This site has no moderator")


async def test_a_games_rules_and_pages_can_neither_read_the_desk_nor_open_it(site, browser):
    entry, page = await golf_round(site, "amber", [3, 4]), await enrolled(site, browser)
    asked, port = await at_desk(site, "passkeys/challenges"), site.settings.port
    requests = []
    page.on("request", lambda request: requests.append((request.url, request.frame)))
    await find(page, f"{site.url}/games/golf/1/?replay={entry}")
    await shows(replay(page), "Move 0 of 2")
    [rules_frame] = {frame for url, frame in requests if "/games/golf/1/rules/" in url}
    tried = await rules_frame.evaluate(TRIES, [None, asked])
    assert tried["desk"] == "SecurityError" and tried["passkey"] in ("NotAllowedError", "SecurityError")

    # A link to the game on the desk's host leads off it. Loaded there in any other way, it has no origin.
    answer = await site.http.get("/games/golf/1/", headers={"Host": site.desk})
    assert "sandbox allow-scripts" in answer.headers.getall("Content-Security-Policy")
    await page.goto(f"http://{site.desk}/games/golf/1/")
    assert page.url == f"http://localhost:{port}/games/golf/1/"
    assert (await page.evaluate(TRIES, [None, asked]))["passkey"] in ("NotAllowedError", "SecurityError")

    # The browser gives a subdomain the passkey, and says so in what it signs.
    await page.goto(f"http://game.{site.desk}/games/golf/1/")
    stolen = {
        "challenge": asked["challenge"],
        "credential": (await page.evaluate(TRIES, [None, asked]))["passkey"],
    }
    assert "origin" in (await at_desk(site, "passkeys/sessions", 403, **stolen))["detail"]
    await at_desk(site, "passkeys/sessions", 403, host=f"game.{site.desk}", **stolen)

    await page.goto(f"http://{site.desk}/admin")
    own = stolen | {"credential": (await page.evaluate(TRIES, [None, asked]))["passkey"]}
    session = (await at_desk(site, "passkeys/sessions", **own))["session"]
    await at_desk(site, "passkeys/sessions", 403, **own)
    act = await at_desk(site, "proposals", session=session, action="hide", subjects=[entry], reason="a test")
    await at_desk(site, "acts", 401, challenge=act["challenge"])
    fresh = await at_desk(site, "passkeys/challenges")
    await at_desk(site, "sessions", 401, challenge=fresh["challenge"], session=session)


async def test_a_moderator_keeps_their_wallet_on_a_site_whose_players_have_none(site, browser):
    await site.restart(no_wallets=True, moderators=(MODERATOR.address,))
    wallet = BrowserWallet()
    wallet.key = MODERATOR.key
    page = await browser.open(f"http://{site.desk}/admin", wallet=wallet)
    await press(page, "Connect a wallet")
    await page.get_by_role("button", name="Test Wallet").click()
    await page.get_by_role("main").get_by_role("button", name="Sign in").click()
    await expect(page.get_by_role("heading", name="Queue")).to_be_visible()


async def test_a_link_works_once(site, browser):
    key = link_for(site, "ada").rpartition("/")[2]
    page = await enrolled(site, browser, "ada")
    await at_desk(site, "enrolments/challenges", 403, key=key)
    await page.goto(link := link_for(site, "bo"))
    await press(page, "Make a passkey")
    await expect(page.get_by_role("heading", name="Queue")).to_be_visible()
    await page.goto(link)
    await shows(page, "This link has been used")


async def test_a_link_runs_out_and_no_junk_enrols_or_signs_in(site):
    key = link_for(site, "ada").rpartition("/")[2]
    await at_desk(site, "enrolments/challenges", 403, host=f"localhost:{site.settings.port}", key=key)
    challenge = (await at_desk(site, "enrolments/challenges", key=key))["challenge"]
    fields = ("clientDataJSON", "attestationObject", "authenticatorData", "signature", "transports")
    for junk, route in product(
        ("", "e30", "W10", "oA", "é", "A", 7, None, [[]]), ("enrolments", "passkeys/sessions")
    ):
        whole = {"id": "AA", "rawId": "AA", "type": "public-key", "response": dict.fromkeys(fields, junk)}
        for credential in (whole, dict.fromkeys(whole, junk)):
            link = {"key": key} if route == "enrolments" else {}
            await at_desk(site, route, 403, **link, challenge=challenge, credential=credential)
    site.clock.advance(INVITATION_LIFE_MS + 1)
    await at_desk(site, "enrolments/challenges", 403, key=key)
    assert "No moderator" in site.command("moderators", "list")


@pytest.mark.databases("sqlite")
async def test_a_site_with_no_moderator_says_so_as_it_starts(site, caplog):
    with caplog.at_level(logging.WARNING):
        await site.restart(moderators=(address("amber"),))
        assert "no moderator" not in caplog.text
        await site.restart(moderators=())
    assert "leaderboard moderators add" in caplog.text


def test_the_desk_is_never_on_the_sites_own_origin():
    def desk_of(site, desk=None):
        return str(desk_url(Settings(public_url=site and URL(site), desk_url=desk and read_desk_url(desk))))

    assert desk_of("https://play.example/arcade/") == "https://desk.play.example"
    assert desk_of(None) == desk_of("http://192.168.1.5:8000") == "http://desk.localhost:8000"
    assert desk_of("https://play.example", "Mods.Example/admin") == "https://mods.example"
    for site in (None, "https://play.example/arcade"):
        with pytest.raises(CannotStart, match="another host"):
            desk_of(site, "play.example")
    with pytest.raises(ValueError, match="https"):
        read_desk_url("http://desk.example")
