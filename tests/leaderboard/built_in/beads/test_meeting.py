"""From an invitation to the first move, for people who look away, lose their network or change their mind."""

import re

import pytest
from playwright.async_api import expect

from leaderboard.live import store
from leaderboard.live.ready_check import READY_WITHIN_MS
from tests.leaderboard.built_in.beads.steps import button, get_ready, make_move, take_over
from tests.leaderboard.live.players import Game, a_tick, connect, pass_for, wait_in_lobby
from tests.leaderboard.shell.steps import in_account
from tests.support.browser import DESKTOP, PATIENCE_MS
from tests.support.proxy import Proxy
from tests.support.screens import check_screen
from tests.support.wallets import Wallet

pytestmark = pytest.mark.usefixtures("stalls_are_no_outage")

OUT_OF_SIGHT = """() => {
  window.calls = [];
  document.hasFocus = () => false;
  navigator.vibrate = () => calls.push("vibration");
  const start = OscillatorNode.prototype.start;
  OscillatorNode.prototype.start = function (at) { calls.push("sound"); start.call(this, at); };
}"""
SET_HIDDEN = """(hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""
NOTIFICATIONS = """async () => {
  const [worker] = await navigator.serviceWorker.getRegistrations();
  return worker?.active && (await worker.getNotifications()).map(({ title }) => title);
}"""


async def as_guest(page, action):
    await button(page, action).click()
    await button(page, "Play as a guest").click()


async def invitation_link(page):
    return await page.locator("main code").inner_text()


async def eventually(page, function, expected):
    """`wait_for_function` takes any promise for a yes."""
    await page.evaluate(
        f"""async (expected) => {{
          const pause = () => new Promise((go) => setTimeout(go, 50));
          for (const end = Date.now() + {PATIENCE_MS}; Date.now() < end; await pause())
            if (JSON.stringify(await ({function})()) === JSON.stringify(expected)) return;
          throw new Error(`never ${{JSON.stringify(expected)}}`);
        }}""",
        expected,
    )


async def test_an_inviter_who_has_left_the_tab_is_called_and_loses_nothing(site, browser):
    inviter = await browser.open(f"{site.url}/beads", permissions=["notifications"])
    await as_guest(inviter, "Invite a friend")
    link = await invitation_link(inviter)
    await check_screen(inviter)
    await eventually(inviter, NOTIFICATIONS, [])
    await inviter.evaluate(OUT_OF_SIGHT)

    friend = await browser.open(link + ").", device=DESKTOP)
    await expect(button(friend, "Take the seat")).to_be_visible()
    await check_screen(friend)
    await as_guest(friend, "Take the seat")
    await button(friend, "I'm ready").press("Enter")
    await expect(inviter).to_have_title("Ready to play? · Beads")
    await expect(button(inviter, "I'm ready")).to_be_in_viewport()
    await expect(inviter.locator(".ready-mark")).to_have_text(["Not yet", "Ready"])
    await eventually(inviter, NOTIFICATIONS, ["Ready to play?"])
    assert set(await inviter.evaluate("calls")) == {"vibration", "sound"}
    await check_screen(inviter)

    site.clock.advance(READY_WITHIN_MS + 180_000)
    await expect(inviter.get_by_text("You did not answer in time. Nothing was rated.")).to_be_visible()
    await expect(inviter).to_have_title("Beads")
    await eventually(inviter, NOTIFICATIONS, [])
    await check_screen(inviter)
    await expect(friend.get_by_role("heading")).to_contain_text("Waiting for")
    await expect(friend.get_by_text("did not answer in time")).to_be_visible()
    assert (await site.verifier.get("/v1/accepted"))["records"] == []

    await button(inviter, "Back to the invitation").tap()
    await get_ready(inviter)
    await button(friend, "I'm ready").press("Enter")
    await expect(friend.locator(".point:focus")).to_be_visible()
    await expect(inviter.get_by_role("timer")).to_have_text(re.compile("10:00|9:5"))
    await make_move(inviter, [17, 12])
    latecomer = await browser.open(link)
    await expect(latecomer.get_by_text("You are watching.")).to_be_visible()


async def test_a_match_starts_only_once_a_page_that_answered_is_back_in_view(site, browser):
    game = await Game.meet(site)
    page = await take_over(browser, game, 0)
    await get_ready(page)
    await game.slate.until(ready=[True, False])
    await check_screen(page)
    await page.evaluate(SET_HIDDEN, True)
    for _ in ("answer", "confirm"):
        await game.slate.send("ready")
    await expect(page).to_have_title("Come back to start · Beads")
    await game.slate.clock_ms()
    await a_tick(site)
    match = await game.stored()
    assert (match.status, match.seats[0].confirmed_at) == ("ready_check", None)

    await page.evaluate(SET_HIDDEN, False)
    await game.slate.until(status="playing")
    await expect(page).not_to_have_title(re.compile("Come back"))


async def test_cancel_withdraws_an_invitation_and_starts_nothing_though_the_network_is_down(site, browser):
    with Proxy(site.settings.port) as proxy:
        page = await browser.open(f"http://127.0.0.1:{proxy.port}/beads")
        await as_guest(page, "Invite a friend")
        first = await invitation_link(page)
        await button(page, "Cancel").tap()
        await expect(page.get_by_text("Your invitation is withdrawn.")).to_be_visible()
        await page.goto(first)
        await expect(page.get_by_role("heading")).to_have_text("No invitation here")
        await page.get_by_role("link", name="Play Beads").tap()
        await button(page, "Invite a friend").tap()
        second = (await invitation_link(page)).rpartition("/")[2]
        assert not first.endswith(second)

        key = await pass_for(site, Wallet("friend"))
        found = await (await wait_in_lobby(site, key, second)).next("found")
        friend = await connect(site, f"matches/{found['match_id']}", key)
        await get_ready(page)
        await friend.until(ready=[True, False])
        proxy.go_silent()
        await page.context.set_offline(True)
        await expect(page.get_by_text("No connection to the site")).to_be_visible()
        await button(page, "Cancel").tap()
        await expect(page.get_by_text("will be withdrawn as soon as the site answers")).to_be_visible()
        await expect(page.get_by_text("cannot tell whether you have a match")).to_be_visible()
        for _ in range(2):
            await friend.send("ready")
        await friend.clock_ms()
        await a_tick(site)
        match = (await site.database.read(store.read, found["match_id"])).match
        assert (match.ready, match.status) == ((True, True), "ready_check")

    with Proxy(site.settings.port, port=proxy.port):
        await page.context.set_offline(False)
        await friend.until(status="called_off", declined_by=0)
    await site.get(f"/api/beads/invitations/{second}", status=404)


async def test_a_stranger_who_declines_or_disconnects_leaves_the_other_looking(site, browser):
    page = await browser.open(f"{site.url}/beads")
    await as_guest(page, "Find an opponent")
    key = await pass_for(site, Wallet("stranger"))
    match_id = (await (await wait_in_lobby(site, key)).next("found"))["match_id"]
    stranger = await connect(site, f"matches/{match_id}", key)
    await get_ready(page)
    await stranger.until(ready=any)
    await stranger.send("decline")
    await expect(page.get_by_role("heading")).to_have_text("Looking for an opponent")
    await expect(page.get_by_text("cancelled. Nothing was rated.")).to_be_visible()
    await check_screen(page)

    other_tab = await page.context.new_page()
    await other_tab.goto(f"{site.url}/beads#/help")
    await in_account(other_tab, "Disconnect")
    await expect(page.get_by_role("heading")).to_have_text("Ready for a match?")
