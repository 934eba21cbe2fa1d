"""What a player reads, without `--dev`, when a game's rules or page fail in the browser."""

import pytest
from click.testing import CliRunner
from playwright.async_api import expect

from tests.leaderboard.catalog.games import GameSite, golf_round, write, write_games
from tests.leaderboard.noku_page import press
from verifier.cli import main as verifier

pytestmark = pytest.mark.slow

IN_A_PAGE_ALONE = 'if (typeof window !== "undefined") window.navigator.language;\n'
OF_THE_RULES = "The game's rules have an error, which only its author can mend: TypeError"


async def test_a_page_names_the_cause_and_does_not_stay_on_loading(tmp_path, clock, browser):
    golf = write_games(tmp_path / "games")
    flood = golf.with_name("flood")
    CliRunner().invoke(verifier, ["new", str(flood)])
    for rules in (golf / "rules.js", flood / "rules.js"):
        write(rules, IN_A_PAGE_ALONE + rules.read_text())
    async with GameSite(tmp_path, clock, games=golf.parent) as site:
        page = await browser.open(f"{site.url}/games/flood/1/")
        await expect(page.get_by_role("alert").first).to_contain_text(OF_THE_RULES)
        assert "/rules/rules.js:1:" in browser.errors[0]

        await page.route("**/bundled/frame-*.js", lambda route: route.abort())
        await press(page, "Practice")
        await expect(page.get_by_role("alert").first).to_contain_text("The game could not be loaded")
        await page.unroute_all()

        for script in ("let round = ;", 'import "./missing.js";', "misspelt();"):
            write(flood / "page/main.js", script)
            await page.reload()
            await expect(page.locator("h1")).to_have_text("This page did not load.")

        await page.goto(f"{site.url}/games/golf/1/boards#/replay/{await golf_round(site, 'amber', [3])}")
        await expect(page.get_by_text(OF_THE_RULES)).to_be_visible()
        await press(page, "Check this score")
        await expect(page.get_by_role("dialog")).to_contain_text(OF_THE_RULES)
    browser.errors.clear()
