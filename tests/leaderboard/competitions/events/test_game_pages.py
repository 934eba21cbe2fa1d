"""A game's own page, opened for an event."""

import pytest
from playwright.async_api import expect

from tests.examples.games import GAMES
from tests.leaderboard.catalog.games import GameSite, write
from tests.leaderboard.competitions.events.players import players
from tests.leaderboard.competitions.events.test_pages import TITLE, visit
from tests.leaderboard.noku_page import press
from tests.support.folders import ADDING, add_game
from tests.support.screens import check_screen

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("stalls_are_no_outage")]

MENU_PAGE = """<!doctype html><html lang="en"><title>Adding</title>
<meta name="viewport" content="width=device-width"><main><h1>Adding</h1><output></output></main>
<script type="module">
  import { connect } from "../../../sdk.js";
  const game = (window.game = await connect());
  const show = (round) => {
    window.round = round;
    document.querySelector("output").value = `${round.kind} ${round.options.size} ${round.event}`;
  };
  document.querySelector("main").append(game.account(), game.menu(show));
</script>"""
PLAY = """async ([moves, event]) => {
  window.round = await game.start({}, { event });
  moves.forEach((move) => round.play(move));
  round.end();
}"""


async def test_an_events_page_shows_its_terms_and_resumes_only_its_own_tries(tmp_path, clock, browser):
    folder = add_game(tmp_path / "games", "adding/1", options={"size": ["small", "large"]})
    write(folder / "page/index.html", MENU_PAGE)
    async with GameSite(tmp_path, clock, games=folder) as site:
        [ann] = await players(site, "ann")
        event = await ann.make(game="adding/1", title=TITLE, options={"size": "large"}, tries=2)
        address = f"{site.url}/games/adding/1/"
        page = await visit(browser, address, "ann")
        shown, card = page.locator("output"), page.get_by_role("group", name="Event")
        await press(page, "Play ranked")
        await expect(shown).to_have_text("ranked small null")

        await page.goto(f"{address}?event={event['id']}")
        await expect(card).to_have_text(f"{TITLE}2 tries left")
        await expect(page.get_by_role("button", name="still running")).to_contain_text("Not a try at this")
        await expect(shown).to_be_empty()
        await check_screen(page)
        await press(page, "Practice")
        await expect(shown).to_have_text("practice large null")
        await press(page, "Play for the event")
        await expect(card).to_contain_text("1 try left")
        await page.evaluate("() => { round.play(7); round.end(); }")

        await page.goto(f"{address}?event={event['id']}")
        await expect(shown).to_have_text(f"ranked large {event['id']}")
        await press(page, "Sign and post")
        await expect(card).to_contain_text("1 try left · To beat: 7 points · Your best: 7 points")
        await press(page, "Play for the event")
        await expect(card).to_contain_text("No tries left")
        practice = page.get_by_role("button", name="Practice", include_hidden=True)
        takes_taps = "(button) => (round.end(), getComputedStyle(button).pointerEvents)"
        assert await practice.evaluate(takes_taps) == "none"
        await expect(page.get_by_role("button", name="Play for the event")).to_be_disabled()


async def test_a_verdict_says_which_table_it_means_and_how_a_challenge_went(tmp_path, clock, browser):
    rules = f"{ADDING}\n    export const stats = (state) => ({{ over: state.total % 10 }});"
    rules = rules.replace("=> state.total;", "=> state.total - (state.total % 10);")
    stats = {"over": {"title": "Spare", "unit": "s", "decimals": 1, "best": "high"}}
    folder = add_game(
        tmp_path / "games", "adding/1", rules, options={"size": ["large"]}, decimals=2, stats=stats
    )
    write(folder / "page/index.html", MENU_PAGE)
    async with GameSite(tmp_path, clock, games=folder) as site:
        ann, bob = await players(site, "ann", "bob")
        pages = {name: await visit(browser, f"{site.url}/games/adding/1/", name) for name in ("ann", "bob")}

        async def verdict(name, moves, event=None, meanwhile=None):
            await pages[name].locator("main > *").nth(3).wait_for()
            await pages[name].evaluate(PLAY, [moves, event and event["id"]])
            if meanwhile:
                await meanwhile
            return await pages[name].evaluate("round.post().then(() => round.status.text)")

        assert await verdict("ann", [125]) == (
            "Verified: 1.20 points (Spare 0.5 s). You are #1 of 1 on the all-time board."
        )
        challenge = await ann.post("/challenges", ticket_id=await pages["ann"].evaluate("round.id"))
        for moves, words in (
            ([90], "falls short of the challenge's 1.20 points."),
            ([120, 5], "ties with the challenge's 1.20 points."),
            ([126], "beats the challenge's 1.20 points, on the tie-break."),
        ):
            assert (await verdict("bob", moves, challenge)).endswith(f"s). That {words}")
        assert await pages["bob"].evaluate("[round.stats, round.verdict.event.challenge]") == [
            {"over": 6},
            "won",
        ]

        event = await ann.make(game="adding/1", tries=3)
        assert (await verdict("bob", [30], event)).endswith("You are #1 of 1 in the event.")
        assert (await verdict("bob", [20], event)).endswith(
            "An earlier round keeps you at #1 of 1 in the event."
        )
        removal = ann.post(f"/{event['id']}/removals", wallet=bob.address)
        assert "But you were removed from the event" in await verdict("bob", [40], event, removal)
        cancellation = ann.post(f"/{event['id']}/cancellation")
        assert "But the event was cancelled" in await verdict("ann", [50], event, cancellation)


async def test_nothing_moves_under_a_finger_and_no_tap_spends_a_try_before_the_post(tmp_path, clock, browser):
    async with GameSite(tmp_path, clock, games=GAMES / "orbit") as site:
        [ann] = await players(site, "ann")
        event = await ann.make(game="orbit/1", tries=3)
        page = await visit(browser, f"{site.url}/games/orbit/1/?event={event['id']}", "ann")
        again, post = (page.get_by_role("button", name=name) for name in ("for the event", "Sign and post"))
        await again.click()
        await expect(page.locator("#banner")).to_have_text("3")
        clock.advance(15_000)
        await page.clock.fast_forward(15_000)
        await expect(post).to_be_visible()
        place = await post.bounding_box()
        await page.clock.fast_forward(2000)
        assert await post.bounding_box() == place

        await again.click()
        await check_screen(page)
        await press(page, "Not yet")
        assert (await ann.part_in(event))["tries_left"] == 2
        await again.click()
        await press(page, "Spend a try")
        await expect(page.get_by_role("group", name="Event")).to_contain_text("1 try left")
