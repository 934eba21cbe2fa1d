"""The card editor, and how a card is shown."""

import sys
import unicodedata

import pytest
from playwright.async_api import expect

from tests.leaderboard.noku_page import press
from tests.leaderboard.rounds import ROOM, posted, signed_card
from tests.leaderboard.shell.steps import account_button, card_of, in_account, play_as_guest, sign_card
from tests.support.browser import DESKTOP, PHONE
from tests.support.screens import check_screen
from tests.verifier.test_cards import BAD_TAGS, TAGS
from verifier.core.cards import judge_card
from verifier.protocol.problems import Problem
from verifier.protocol.schema import Card

pytestmark = pytest.mark.slow

MOTTO = "Never flip a tile today that the bot will flip back by noon"


async def test_a_card_in_any_script_is_saved_clean_and_can_be_deleted(site, browser):
    page = await browser.open(site.url)
    address = await play_as_guest(page)
    await sign_card(site, page, " Jose\u0301\u200e ", "\u2066¡Vamos!\u2069")
    await expect(page.get_by_role("dialog")).to_have_count(0)
    assert await card_of(site, address) == {"tag": "José", "colour": "#4da3ff", "motto": "¡Vamos!"}
    await sign_card(site, page, "𐐨𐐩")
    await expect(account_button(page).locator(".avatar")).to_have_text("𐐀")

    await sign_card(site, page, "W" * 16, "W" * 60)
    await expect(page.get_by_role("dialog")).to_have_count(0)
    await account_button(page).click()
    await check_screen(page)
    await press(page, "Edit card")
    await check_screen(page)
    await press(page, "Delete my card")
    await press(page, "Keep it")
    assert await card_of(site, address)
    await press(page, "Delete my card")
    await press(page, "Delete it")
    await expect(page.get_by_role("dialog")).to_have_count(0)
    player = await site.get(f"/api/players/{address}")
    assert player["card"] is None
    await expect(account_button(page)).to_have_text(player["name"])
    await in_account(page, "Make a card")
    await expect(page.get_by_role("button", name="Delete my card")).to_have_count(0)


async def test_the_page_and_the_verifier_take_the_same_tags(site, browser):
    def verifier_takes(tag):
        try:
            return bool(judge_card(Card("1" * 32, tag, "#000000", 0), "", 0))
        except Problem:
            return False

    page = await browser.open(site.url)
    invisible, taken = await page.evaluate(
        """async ([tags, end]) => {
          const { cardFaults, cleanCard } = await import("/static/ui/cards.js");
          const clean = (tag) => cleanCard({ tag, motto: "" });
          const all = Array.from({ length: end }, (_, code) => String.fromCodePoint(code));
          return [
            all.filter((each) => /[\\p{L}\\p{M}]/u.test(each) && !clean(each).tag),
            tags.map((tag) => clean(tag).tag === tag.normalize() && !cardFaults(clean(tag)).tag),
          ];
        }""",
        [TAGS + BAD_TAGS, sys.maxunicode],
    )
    assert taken == [verifier_takes(tag) for tag in TAGS + BAD_TAGS]
    assert "HANGUL FILLER" in [unicodedata.name(each, "") for each in invisible]
    assert [each for each in invisible if verifier_takes(f"ab{each}")] == []


async def test_a_long_motto_is_read_whole_and_a_tag_reorders_nothing_around_it(site, browser):
    await posted(site, "amber")
    await site.post("/api/cards", **await signed_card(site, "amber", "שלום", motto=MOTTO))
    page = await browser.open(
        f"{site.url}/#/room/{ROOM}", device=PHONE | {"viewport": {"width": 320, "height": 568}}
    )
    motto = page.locator(".ranking .player-motto")
    await expect(motto).to_have_text(MOTTO)
    assert await motto.evaluate(
        "(it) => it.scrollWidth <= it.clientWidth && it.scrollHeight <= it.clientHeight"
    )

    name_left, score_left = await page.locator(".ranking .player-line strong").evaluate(
        """(name) => {
          const text = Object.assign(name.firstChild, { data: `${name.textContent} 12` });
          const leftOf = (part) => {
            const range = new Range();
            range.setStart(text, text.data.indexOf(part));
            range.setEnd(text, text.data.indexOf(part) + part.length);
            return range.getBoundingClientRect().left;
          };
          return [leftOf("שלום"), leftOf("12")];
        }"""
    )
    assert name_left < score_left


async def test_by_keyboard_the_focus_comes_back_though_what_had_it_was_redrawn(site, browser):
    page = await browser.open(f"{site.url}/#/profile", device=DESKTOP)

    async def keys(*names):
        for name in names:
            await page.keyboard.press(name)

    await page.get_by_role("button", name="Sign in").press("Enter")
    await keys("Tab", "Tab", "Enter")
    await expect(page.locator("main .panel:focus")).to_contain_text("Make a card")
    await keys("Tab", "Enter", "Tab", "Tab")
    await page.keyboard.type("Иван\n")
    await expect(page.locator("main .panel:focus")).to_contain_text("Иван")

    await account_button(page).press("Enter")
    await page.get_by_role("button", name="Save my key").press("Enter")
    await expect(page.get_by_role("heading", name="Save your guest key")).to_be_focused()
    await keys("Escape")
    await expect(account_button(page)).to_be_focused()
