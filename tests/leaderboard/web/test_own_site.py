"""A site with a title, a logo and a look of its own, none of our games, and no wallets."""

import io
import re

import pytest
from PIL import Image
from playwright.async_api import expect

from tests.leaderboard.catalog.games import game_site, golf_round, write
from tests.leaderboard.noku_page import press
from tests.leaderboard.rounds import addresses, posted, standings
from tests.leaderboard.shell.steps import account_button
from tests.leaderboard.site import leaderboard
from tests.support.browser import BrowserWallet
from tests.support.screens import check_screen

TITLE = 'Moth & "Lamp" <b>{root}\\1'
ESCAPED = "Moth &amp; &quot;Lamp&quot; &lt;b&gt;{root}\\1"
NOT_THEIRS = re.compile("noku|beads|duel|wallet|solana|transaction|funds", re.IGNORECASE)
GAME_PAGE = """<!doctype html><html lang="en"><title>Golf</title><main></main>
<script type="module">
  import { connect } from "/sdk.js";
  const game = await connect();
  document.querySelector("main").append(game.menu((round) => (window.round = round)));
</script>"""


@pytest.fixture
def own(tmp_path):
    Image.new("RGB", (96, 64), "teal").save(tmp_path / "Logo.JPG", "PNG")
    looks = {"default_look": ("daylight", "candy")}
    return {"title": TITLE, "logo": tmp_path / "Logo.JPG", "built_in": ("none",), "no_wallets": True, **looks}


async def text_of(site, path, status=200):
    response = await site.http.get(path, headers={"Accept": "text/html"})
    assert response.status == status, path
    return await response.text()


async def test_the_title_and_the_logo_reach_every_tab_and_preview(tmp_path, clock, own):
    async with game_site(tmp_path, clock, **own | {"built_in": ("all",)}) as site:
        pages = {"/": "", "/noku": "Noku · ", "/admin": "Moderators' desk · ", "/gone": "Nothing here · "}
        for path, before in pages.items():
            page = await text_of(site, path, 404 if path == "/gone" else 200)
            assert f"<title>{before}{ESCAPED}</title>" in page
            assert f'<meta property="og:title" content="{before}{ESCAPED}">' in page
            image = re.search(f'og:image" content="{site.url}(.*?)"', page)[1]
            assert f'<link rel="icon" href=".{image}">' in page
        for path in (image, "/favicon.ico"):
            logo = await site.http.get(path)
            assert logo.content_type == "image/png"
            assert Image.open(io.BytesIO(await logo.read())).size == (96, 64)


async def test_games_that_are_not_offered_are_not_served_and_keep_their_data(tmp_path, clock):
    async with game_site(tmp_path, clock) as site:
        entry = (await posted(site, "amber"))["ticket_id"]
        await site.restart(built_in=("none",))
        for path in ("/api/games", "/api/leaders", "/api/events/today", "/api/appearance", "/"):
            assert not re.search("noku|beads|duel", await text_of(site, path), re.IGNORECASE), path
        for path in (
            *("/noku", "/beads", "/duels", "/games/noku/1/boards", "/api/noku/boards/easy"),
            *(f"/api/noku/entries/{entry}", "/api/beads/ladder", "/api/games/noku/1/boards/all"),
            *("/built_in/noku/page/game.js", "/built_in/beads/page/icon.svg", "/rules/noku/round.js"),
        ):
            await text_of(site, path, 404)

        await site.restart(built_in=("noku", "duel"))
        assert await standings(site) == addresses("amber")
        assert (await site.get("/api/appearance"))["pages"] == ["/noku", "/duels"]
        await text_of(site, "/beads", 404)


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({"BUILT_IN": "none"}, "the site has no game"),
        ({"BUILT_IN": "Noku, chess"}, "cannot take 'chess'"),
        ({"BUILT_IN": "none,noku"}, "cannot take 'none'"),
        ({"DEFAULT_LOOK": "dusk"}, "there is no look 'dusk'"),
        ({"DEFAULT_LOOK": "night,forest"}, "takes one arena"),
        ({"LOGO": __file__}, "is no PNG"),
        ({"TITLE": "x" * 61}, "60 is the most"),
    ],
)
def test_a_bad_setting_stops_the_start_and_names_the_cause(tmp_path, variables, cause):
    variables = {f"LEADERBOARD_{name}": value for name, value in variables.items()}
    flags = ("--data", tmp_path, "--verifier", "http://127.0.0.1:1", "--port", 0)
    exit_code = 2 if "LEADERBOARD_TITLE" in variables else 1
    assert cause in leaderboard("serve", *flags, exit_code=exit_code, **variables)


async def test_a_newcomer_posts_under_a_name_and_reads_nothing_of_ours(tmp_path, clock, own, browser):
    async def look():
        await check_screen(page)
        assert not NOT_THEIRS.search(await page.title() + await page.locator("body").aria_snapshot())

    async with game_site(tmp_path, clock, **own) as site:
        write(site.golf / "page/index.html", GAME_PAGE)
        await golf_round(site, "user:kim", [9])
        page = await browser.open(f"{site.url}/games/golf/1/", wallet=BrowserWallet())
        await press(page, "Play ranked")
        await page.wait_for_function("window.round?.status.stage === 'playing'")
        await page.evaluate("round.play(3), round.end()")
        site.clock.advance(5000)
        given = await page.get_by_text("Your name is").locator("strong").inner_text()
        await press(page, "Post score")
        await expect(page.locator(".ranking li").first).to_contain_text(given)
        await expect(page.locator(".sdk").first).to_have_css("color-scheme", "light")

        await press(page, "Change name")
        await expect(page.get_by_role("dialog")).to_contain_text(TITLE)
        assert not NOT_THEIRS.search(await page.locator("body").aria_snapshot())
        await page.get_by_role("textbox", name="Name").fill("李")
        await press(page, "Save")
        await expect(page.locator(".ranking li").first).to_contain_text("李")
        await expect(page.get_by_role("button", name="Change name")).to_be_hidden()

        await page.goto(site.url)
        await expect(page.get_by_text("by 李")).to_be_visible()
        await expect(page.get_by_role("link", name=TITLE)).to_be_visible()
        await expect(page.locator("html")).to_have_attribute("data-skin", "candy")
        await look()
        await account_button(page).click()
        await look()
        await press(page, "Switch")
        await look()
