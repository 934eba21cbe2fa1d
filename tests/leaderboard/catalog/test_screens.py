"""The front page, a game folder's boards and replays, and its own page."""

import json
import shutil

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from playwright.async_api import expect

from leaderboard.accepts.access import CONTEXTS, EventFacts
from leaderboard.accepts.feed import FEED
from leaderboard.built_in import GAMES as GAMES_BUILT_IN
from tests.examples.games import GAMES, kept_logs
from tests.leaderboard.catalog.games import GameSite, golf_round, write, write_games
from tests.leaderboard.noku_page import press
from tests.leaderboard.rounds import ROOM, posted
from tests.leaderboard.web.test_sub_path import proxy_url  # noqa: F401
from tests.support.folders import add_game
from tests.support.screens import check_screen

pytestmark = pytest.mark.slow

ORDINARY_PAGE = """<!doctype html><title>Golf</title><style>h1 { color: rgb(1, 2, 3) }</style>
<h1 onclick="new Audio('data:audio/wav;base64,')">Golf</h1><img src="icon.svg">
<script type="module">
  import { connect } from "../../../sdk.js";
  const round = await (await connect("golf/1")).resume();
  document.querySelector("h1").append(`: a ${round.kind}`);
</script>"""
ICON = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'
RACER = """
    export const start = () => ({ speed: 1, metres: 0 });
    export const play = (state) => void state.speed++;
    export const tick = (state) => void (state.metres += state.speed);
    export const score = (state) => state.metres;
"""


@pytest.fixture
async def site(tmp_path, clock):
    golf = write_games(tmp_path / "games")
    shutil.copytree(GAMES / "reversi", golf.parent / "reversi", ignore=shutil.ignore_patterns("page"))
    add_game(golf.parent, "racer/1", RACER, real_time=True, ticks_per_s=10, clock_ms=2000)
    async with GameSite(tmp_path, clock, games=golf.parent) as running:
        running.golf = golf
        yield running


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


async def test_from_the_front_page_to_a_board_and_its_replay_under_a_sub_path(site, browser, proxy_url):  # noqa: F811
    await golf_round(site, "user:kim", [1, 2, 3])
    await golf_round(site, "user:" + "W" * 128, [2**53 - 1])
    await golf_round(site, "amber", [40], size="large")
    noku_entry = (await posted(site, "amber", moves=[]))["ticket_id"]
    page = await browser.open(f"{proxy_url}/play/", reduced_motion="reduce")

    await expect(page.get_by_role("heading", level=2)).to_contain_text(["Golf", "Noku", "Beads", "Duels"])
    await expect(page.get_by_text("Best on small: 6 strokes, by kim")).to_be_visible()
    await check_screen(page)
    await link(page, "Boards of Golf").click()
    await link(page, "large").click()
    await expect(page.locator(".points")).to_contain_text(["40 strokes"])
    await link(page, "Day").click()
    await link(page, "The day before").click()
    await expect(page.get_by_text("This board has closed")).to_be_visible()
    await link(page, "The day after").click()
    await link(page, "small").click()
    await expect(page.locator(".player strong")).to_have_text(["kim", "WWWWWWWWWW…WWWWWW"])
    await check_screen(page)
    download = await page.request.get(await page.locator("a[download]").get_attribute("href"))
    assert len((await download.text()).splitlines()) == 2

    await page.locator("[data-rank='1'] a").click()
    for _ in range(3):
        await press(page, "Next move")
    await expect(page.locator(".view td")).to_have_text([*"123000000"])
    await press(page, "Previous move")
    await expect(page.locator(".view td")).to_have_text([*"120000000"])
    await expect(page.locator(".view")).to_contain_text("<img src=x>")
    await check_screen(page)

    write(site.golf / "page/index.html", ORDINARY_PAGE)
    write(site.golf / "page/icon.svg", ICON)
    await page.reload()
    await link(page, "Watch it").click()
    await expect(page.locator("h1")).to_have_text("Golf: a replay")
    await expect(page.locator("h1")).to_have_css("color", "rgb(1, 2, 3)")
    await expect(page.locator("img")).to_have_js_property("naturalWidth", 9)

    await page.goto(f"{proxy_url}/play/no/such/page")
    await check_screen(page)
    await link(page, "See the games").click()
    await expect(link(page, "Play Golf")).to_be_visible()
    for released, text in {f"room/{ROOM}": "Friday duel", f"replay/{noku_entry}.": "Verified"}.items():
        await page.goto(f"{proxy_url}/play/#/{released}")
        await expect(page.locator("main")).to_contain_text(text)


async def test_a_webassembly_game_with_no_page_is_replayed_from_its_views_with_the_verifier_away(
    site, browser
):
    kept = kept_logs("reversi")[0]
    asked = {
        "game": "reversi/1",
        "user": "kim",
        "context": "kept",
        "seed": kept["seed"],
        "level": kept["level"],
    }
    issued = await site.verifier.post("/v1/tickets", asked)
    site.clock.advance(kept["moves"][-1][0])
    played = {"ticket": issued["ticket"], "moves": kept["moves"], "score": kept["score"]}
    accept = await site.verifier.post("/v1/verify", played)
    await site.app[FEED].read_to_the_end()
    await site.stop_verifier()
    event = EventFacts("", is_open_to_view=True, unlisted_id=None, room=None)
    site.app._state[CONTEXTS] = site.app[CONTEXTS]._replace(event=lambda *_: event)

    page = await browser.open(
        f"{site.url}/games/reversi/1?replay={accept['ticket_id']}.", reduced_motion="reduce"
    )
    await page.get_by_label("Time").press("End")
    await expect(page.locator(".panel:has(.view) strong")).to_have_text(f"{kept['score']} discs")
    await expect(page.locator(".view table").first.locator("td")).to_have_count(64)
    await check_screen(page)


async def test_a_world_that_moves_is_replayed_by_time_and_a_hidden_game_by_its_secret(site, browser):
    async def open_replay(game, moves, score):
        ticket = (await site.verifier.post("/v1/tickets", {"game": game, "user": "kim"}))["ticket"]
        played = {"ticket": ticket, "moves": moves}
        site.clock.advance(2000)
        if score:
            played |= {"score": score, "seal": (await site.verifier.post("/v1/seal", played))["seal"]}
        else:
            await site.verifier.post("/v1/moves", {"ticket": ticket, "moves": moves[:1]})
            played["score"] = (await site.verifier.post("/v1/moves", played))["score"]
        accept = await site.verifier.post("/v1/verify", played)
        await site.app[FEED].read_to_the_end()
        await page.goto(f"{site.url}/games/{game}/boards#/replay/{accept['ticket_id']}")
        return accept

    page = await browser.open("about:blank", frozen=True)
    score = page.locator(".panel:has(.view) strong")
    await open_replay("racer/1", [[10]], 30)
    await expect(score).to_have_text("0 points")
    await page.clock.run_for(1500)
    await expect(score).to_have_text("20 points")
    await page.clock.run_for(1000)
    await expect(score).to_have_text("30 points")

    accept = await open_replay("doors/1", [[0, 1], [0, 3]], None)
    await page.get_by_label("Time").press("End")
    await expect(score).to_have_text(f"{accept['score']:,} points")


async def test_a_page_on_an_allowed_site_plays_and_posts_with_the_sdk(site, browser):
    async def other_page(_request):
        script = f"""
            import {{ connect }} from "{site.url}/sdk.js";
            const round = await (await connect("golf/1")).start();
            await round.play(7);
            round.end();
            document.title = "Played";
            document.title = `Rank ${{(await round.post()).rank}}`;"""
        return web.Response(text=f'<body><script type="module">{script}</script>', content_type="text/html")

    other = web.Application()
    other.router.add_get("/", other_page)
    async with TestServer(other) as server:
        await site.restart(allow_origin=(str(server.make_url("/").origin()),))
        page = await browser.open(str(server.make_url("/")))
        await page.get_by_role("button", name="guest").first.click()
        await expect(page).to_have_title("Played")
        site.clock.advance(60_000)
        await expect(page).to_have_title("Rank 1")


async def test_each_built_in_games_script_agrees_with_its_game_json(site, browser):
    page = await browser.open(site.url)
    for game in GAMES_BUILT_IN:
        script = f"/built_in/{game.built_in}/page/game.js"
        manifest = await page.evaluate("async (file) => (await import(file)).GAME.manifest", script)
        assert manifest == json.loads(json.dumps({field: getattr(game, field) for field in manifest}))
