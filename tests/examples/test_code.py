"""The daily code game: its marks, and a day with one secret."""

import json
from itertools import product
from types import SimpleNamespace

import pytest
from playwright.async_api import expect

from leaderboard.competitions.events import dailies
from tests.examples.games import GAMES, example, view_after
from tests.leaderboard.audit.steps import stored_record
from tests.leaderboard.catalog.games import GameSite
from tests.leaderboard.competitions.events.players import daily, read, settle
from tests.leaderboard.noku_page import press
from tests.support.screens import check_screen
from tests.support.wallets import Wallet

SMALL_PHONE = {"width": 320, "height": 568}
KEEP_WHAT_IS_SHARED = "navigator.share = async ({ text }) => void (window.shared = text)"


def marks(guess, code):
    """The rule as people play it: pairs that are in place go first, and each digit is used once."""
    rest = [pair for pair in zip(guess, code, strict=True) if pair[0] != pair[1]]
    unused = [digit for _, digit in rest]
    for digit, _ in rest:
        if digit in unused:
            unused.remove(digit)
    return {"in_place": 4 - len(rest), "elsewhere": len(rest) - len(unused)}


def crack(setup):
    """The guesses of a player who never contradicts a mark."""
    possible, moves = [*product(range(1, 7), repeat=4)], []
    while not moves or possible != [tuple(moves[-1][1:])]:
        moves.append([1000 * len(moves), *possible[len(possible) // 2]])
        told = view_after("code", setup, moves)["guesses"][-1]
        digits = told.pop("digits")
        possible = [code for code in possible if marks(digits, code) == told]
    return moves


@pytest.mark.parametrize("secret", [digit * 64 for digit in "012"])
def test_the_marks_lead_to_the_code_and_fewer_guesses_score_more(secret):
    setup, game = {"secret": secret}, example("code")
    moves = crack(setup)
    assert game.replay(setup, moves).outcome.score == 9 - len(moves)
    assert game.replay(setup, moves[:-1]).outcome.score == 0
    assert game.replay(setup, [moves[0], moves[0]]).rule == "guessed_before"
    assert game.replay(setup, [[0, 1, 2, 3, 7]]).rule == "not_a_code"


@pytest.mark.usefixtures("stalls_are_no_outage")
async def test_a_day_is_lost_and_won_on_one_code_that_no_page_gets_before_it_is_final(
    tmp_path, clock, browser, monkeypatch
):
    heard = []

    async def overhear(route):
        response = await route.fetch()
        heard.append(await response.text())
        await route.fulfill(response=response)

    async def prepare(context):
        await context.add_init_script(KEEP_WHAT_IS_SHARED)
        await context.route("**/api/**", overhear)

    async def wait(page, ms):
        clock.advance(ms)
        await page.clock.fast_forward(ms)

    async def play(guesses, news):
        page = await browser.open(f"{site.url}/games/code/1/", frozen=True, prepare=prepare)
        await page.set_viewport_size(SMALL_PHONE)
        await expect(page.get_by_role("button", name="Guess", exact=True)).to_be_in_viewport(ratio=1)
        await page.get_by_role("link", name="Play today's code").click()
        await expect(page.get_by_text("Everybody has the same secret")).to_be_visible()
        await page.get_by_role("link", name="Play", exact=True).click()
        await press(page, "Play for the event")
        await page.get_by_role("button", name="Play as a guest").click()
        await expect(page.get_by_role("button", name="End this round")).to_be_visible()
        await wait(page, 3000)
        for number, digits in enumerate(guesses, 1):
            await wait(page, 1000)
            await page.keyboard.type(digits[:3])
            await press(page, digits[3])
            await press(page, "Guess")
            await expect(page.locator("#rows").get_by_role("img")).to_have_count(number)
        await expect(page.locator("#news")).to_have_text(news)
        await press(page, "Sign and post")
        await expect(page.get_by_text("Verified:")).to_be_visible()
        await expect(page.get_by_role("button", name="Play for the event")).to_be_disabled()
        await press(page, "Share result")
        return page

    secret = "5" * 64
    monkeypatch.setattr(dailies, "secrets", SimpleNamespace(token_hex=lambda _: secret))
    code = "".join(map(str, crack({"secret": secret})[-1][1:]))
    wrong = [
        each
        for each in ("1234", "5612", "1122", "3344", "5566", "1356", "2461", "6543", "1111")
        if each != code
    ]
    async with GameSite(tmp_path, clock, games=GAMES / "code") as site:
        day = await daily(site, "code/1")
        loser = await play(wrong[:8], "Not cracked.")
        title, *lines, link = (await loser.evaluate("shared")).split("\n")
        assert (title, link) == ("Code X/8", f"{site.url}/games#/event/{day['id']}")
        assert [{"in_place": each.count("🟢"), "elsewhere": each.count("🟡")} for each in lines] == [
            marks(each, code) for each in wrong[:8]
        ]
        await check_screen(loser)
        await loser.get_by_role("link", name="Back to the event").click()
        await press(loser, "Share result")
        assert "0 points (Guesses 8 · In place" in await loser.evaluate("shared")
        first = (await read(site, day, "/board"))["rows"][0]["ticket_id"]
        assert (await stored_record(site, first))["verdict"]["secret"] == secret
        await loser.goto(f"{site.url}/games/code/1/?replay={first}")
        await expect(loser.get_by_text("once its table is final")).to_be_visible()
        assert json.dumps([*map(int, code)], separators=",:") not in "".join(heard)

        winner = await play([wrong[0], code], "Cracked in 2: 7 points")
        assert (await winner.evaluate("shared")).startswith("Code 2/8\n")
        kept = [await page.evaluate("JSON.stringify(localStorage)") for page in (loser, winner)]
        assert secret not in "".join(heard + kept)

        await settle(site, day)
        await loser.reload()
        await loser.get_by_role("slider").press("End")
        await expect(loser.locator("#news")).to_have_text(f"Not cracked. It was {code}.")
        assert secret in "".join(heard)
        await loser.get_by_role("link", name="See the event").click()
        await expect(loser.get_by_role("heading", name="Final table")).to_be_visible()
        await expect(loser.locator(".ranking .rank")).to_have_text(["1", "2"])
        await press(loser, "Your friends")
        await loser.get_by_label("Paste a friend's link").fill(Wallet("absent").address)
        await press(loser, "Follow")
        await expect(loser.get_by_role("button", name="Unfollow")).to_be_visible()
        await press(loser, "Close")
        await press(loser, "Friends only")
        await expect(loser.locator(".ranking .rank")).to_have_text(["2"])
        for page in (loser, winner):
            await page.context.unroute_all(behavior="ignoreErrors")
