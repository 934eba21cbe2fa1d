"""The desk, the report button and the notices, in a real browser."""

import pytest
from playwright.async_api import expect

from leaderboard.moderation.routes import SCANNER
from leaderboard.moderation.signing import SESSION_LIFE_MS
from tests.leaderboard.catalog.games import game_site, golf_round
from tests.leaderboard.live.players import Game
from tests.leaderboard.moderation.desk import MODERATOR, stored
from tests.leaderboard.noku_page import press
from tests.leaderboard.rounds import ROOM, ROOM_SETUP, addresses, posted, signed_card, standings
from tests.leaderboard.shell.steps import in_account, play_as_guest, sheet, sign_card
from tests.leaderboard.solo.test_page_posting import finish_and_seal, post_and_read, ranked_round
from tests.support.browser import BrowserWallet
from tests.support.games import WIPE_OUT, noku_round
from tests.support.screens import check_screen
from tests.support.wallets import Wallet

pytestmark = pytest.mark.slow

AMBER, SLATE = addresses("amber", "slate")
MARKUP = "<img src=x onerror=alert(1)>"


async def connected(browser, url, owner):
    wallet = BrowserWallet()
    wallet.key = owner.key
    page = await browser.open(url, wallet=wallet, reduced_motion="reduce")
    await wallet.connect(page)
    return page, wallet


async def at_the_desk(browser, site, fragment=""):
    page, wallet = await connected(browser, f"{site.url}/admin{fragment}", MODERATOR)
    await press(page, "Sign in")
    await expect(page.get_by_role("heading", name="Moderators' desk")).to_have_count(0)
    return page, wallet


def replay(page):
    return page.frame_locator("[title=Replay]")


async def shows(page, text):
    await expect(page.get_by_text(text).first).to_be_visible()


async def test_a_moderator_looks_at_a_near_copy_and_hides_two_rows_with_one_signature(site, browser):
    moves = noku_round(ROOM_SETUP)[0]
    await posted(site, "amber", moves=moves)
    await site.post("/api/cards", **await signed_card(site, "slate", "copycat", motto=MARKUP))
    copies = [await posted(site, name, moves=moves[:-cut]) for name, cut in (("slate", 1), ("third", 2))]
    await site.app[SCANNER].scan()
    page, wallet = await at_the_desk(browser, site)
    await shows(page, "2 waiting")
    await shows(page, MARKUP)

    await page.locator(f"a[href$='{copies[0]['ticket_id']}']").click()
    await expect(page.get_by_role("heading", level=1)).to_contain_text("tiles in noku/1")
    for frame in (replay(page), page.frame_locator("[title='Move times']")):
        await expect(frame.get_by_role("img", name="median 0.7 s")).to_be_visible()
    await expect(replay(page).locator(".tile")).to_have_count(25)
    await expect(page.get_by_role("checkbox")).to_have_count(1)
    await check_screen(page)
    await page.go_back()

    for copy in copies:
        await page.get_by_label(f"Choose {copy['ticket_id']}").check()
    await check_screen(page)
    await press(page, "Hide")
    await page.get_by_label("Reason").fill(MARKUP)
    wallet.declines = True
    await press(page, "Sign")
    await shows(page, "Test Wallet did not sign")
    await check_screen(page)
    wallet.declines, wallet.hardware = False, True
    await press(page, "Sign")
    await press(page, "Done")
    await shows(page, "Nothing is waiting")
    assert await standings(site) == [AMBER]
    assert len(wallet.signed) == 2 and all(copy["ticket_id"] in wallet.signed[1] for copy in copies)

    await page.get_by_role("link", name="History").click()
    await shows(page, MARKUP)
    await check_screen(page)
    await page.get_by_role("link", name=copies[0]["ticket_id"]).click()
    await expect(page.get_by_role("button", name="Restore")).to_be_visible()
    await expect(replay(page).locator(".tile")).to_have_count(25)


async def test_the_desk_opens_for_nobody_else_and_keeps_no_session_in_the_browser(site, browser):
    page, wallet = await connected(browser, f"{site.url}/admin", Wallet("amber"))
    await press(page, "Sign in")
    await shows(page, "not one of this site's moderators")
    await check_screen(page)

    await wallet.switch_account(page, MODERATOR.key)
    await expect(page.get_by_text("not one of this site's moderators")).to_have_count(0)
    async with page.expect_response("**/api/admin/sessions") as answer:
        await press(page, "Sign in")
    session = (await (await answer.value).json())["session"]
    await shows(page, "Nothing is waiting")
    assert session not in await page.evaluate("JSON.stringify([localStorage, sessionStorage, history.state])")
    assert await page.context.cookies() == []

    site.clock.advance(SESSION_LIFE_MS + 1)
    await page.get_by_role("link", name="History").click()
    await press(page, "Sign in")
    await shows(page, "No acts yet")
    await wallet.switch_account(page, Wallet("amber").key)
    await expect(page.get_by_role("button", name="Sign in")).to_be_visible()

    guest = await browser.open(f"{site.url}/admin")
    await play_as_guest(guest)
    await shows(guest, "A guest key cannot moderate")
    await expect(guest.get_by_role("button", name="Sign in")).to_have_count(0)


async def test_a_match_is_replayed_at_the_desk_and_a_lost_answer_is_not_called_a_failure(site, browser):
    game = await Game.start(site)
    match = (await game.finish(WIPE_OUT))["ticket"]["id"]
    duel = await stored(
        site, game="noku-duel/1", wallet="user:a/b?#%", opponent=SLATE, seed=1, moves=[], result="draw"
    )
    page, _ = await at_the_desk(browser, site)
    await page.get_by_label("A name or a link").fill(f"{site.url}/beads#/replay/{match}.")
    await page.route("**/beads/page/game.js", lambda route: route.abort())
    await press(page, "Open")
    await shows(replay(page), "The game's rules did not load")
    await press(replay(page), "Try again")
    await expect(replay(page).locator(".beads-board")).to_be_visible()
    await expect(replay(page).get_by_role("img", name="median")).to_have_count(2)
    await page.get_by_label(f"Choose {duel}").wait_for()
    await check_screen(page)

    async def lose_the_answer(route):
        await route.fetch()
        await route.abort()

    await page.route("**/api/admin/acts", lose_the_answer, times=1)
    await press(page, "Mark as reviewed")
    await press(page, "Sign")
    await shows(page, "it is not known whether this was done")
    await press(page, "Sign")
    await shows(page, "already approved")
    await press(page, "Done")
    await expect(page.get_by_role("button", name="Unmark")).to_be_visible()

    await page.locator(f"a[href$='{duel}']").click()
    await expect(replay(page).locator(".tile")).to_have_count(25)
    # Just after a scroll, Chromium can give a click to the frame that was there.
    await page.get_by_role("link", name="Player").first.press("Enter")
    await shows(page, "user:a/b?#%")


async def test_a_game_folders_round_is_replayed_at_the_desk(tmp_path, clock, browser):
    async with game_site(tmp_path, clock, moderators=(MODERATOR.address,)) as site:
        entry = await golf_round(site, "amber", [3, 4])
        page, _ = await at_the_desk(browser, site, f"#/case/{entry}")
        await press(replay(page), "Next move")
        await shows(replay(page), "Move 1 of 2")
        await expect(replay(page).get_by_role("img", name="median")).to_be_visible()


async def test_a_guest_reports_a_round_and_filters_the_board(site, desk, browser):
    first, second = [
        (await posted(site, name, every_steps=steps))["ticket_id"]
        for name, steps in (("amber", 6), ("slate", 14))
    ]
    await desk.act("approve", second)
    page = await browser.open(f"{site.url}/noku#/replay/{first}/{ROOM}", reduced_motion="reduce")
    await press(page, "Report")
    await page.get_by_label("A script seems").check()
    await page.get_by_label("A note").fill("too quick")
    await check_screen(page)
    await press(page, "Send report")
    await page.get_by_role("button", name="Play as a guest").click()
    await shows(page, "Your report is in")
    assert (await desk.queue("report"))[first][0]["detail"] == "Looks like a script: “too quick”"

    await page.goto(f"{site.url}/noku#/room/{ROOM}")
    rows = page.locator(".ranking li")
    await expect(rows).to_have_count(2)
    await expect(rows.filter(has_text="reviewed")).to_have_count(1)
    await check_screen(page)
    await press(page, "Reviewed only")
    await expect(rows).to_have_count(1)
    await rows.click()
    await page.get_by_role("button", name="Report", exact=True).wait_for()
    await page.go_back()
    await expect(rows).to_have_count(1)


async def test_a_hidden_player_is_told_as_they_post(site, desk, browser):
    wallet = BrowserWallet()
    await desk.act("hide", wallet.address)
    page, round = await ranked_round(site, browser, wallet)
    await finish_and_seal(round)
    await post_and_read(page, "a moderator has hidden this account")


async def test_a_hidden_player_is_not_told_that_their_card_is_saved(site, desk, browser):
    page, _ = await connected(browser, f"{site.url}/noku", Wallet("amber"))
    await desk.act("hide", AMBER)
    await sign_card(site, page, "rude")
    await expect(page.locator(".toast")).to_contain_text("A moderator has hidden this account")
    await in_account(page, "card")
    await expect(sheet(page, "Your player card")).to_contain_text("A moderator has hidden this account")
    await check_screen(page)


async def test_the_ready_check_says_that_a_sixth_meeting_is_unrated(site, browser):
    for _ in range(5):
        await stored(site, game="beads/1", wallet=AMBER, opponent=SLATE)
    game = await Game.meet(site)
    page = await browser.open(f"{site.url}/beads#/match/{game.id}")
    await shows(page, "This match is unrated if it is verified today. Only the first 5")
    await check_screen(page)
