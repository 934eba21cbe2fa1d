"""A game in a portal's frame."""

import json

import pytest
from playwright.async_api import expect

from tests.examples.games import GAMES
from tests.leaderboard.catalog.games import GameSite, write
from tests.leaderboard.portals.stand_in import game_frame, keeper_of, press
from tests.support.browser import ANDROID, BrowserWallet
from tests.support.folders import add_game
from tests.support.webdriver import firefox, webkit

pytestmark = [pytest.mark.slow, pytest.mark.databases("sqlite")]

# Each line of `start` differs between a page's own built-ins and the verifier's, or between two rounds.
RULES = """
    import { draw, starts } from "./parts.js";
    const { random } = Math;
    export function start() {
      const order = [1, 2, 3, 4, 5, 6, 7, 8].sort(() => random() - 0.5);
      const luck = draw() + order[0] + Date.now() + starts.push(1) + "a".localeCompare("B");
      return { total: 0, moves: 0, luck };
    }
    export const play = (state, [, number]) => void (state.total += 1000 * number, state.moves++);
    export const score = (state) => state.total + (state.luck % 1000);
    export const over = (state) => state.moves === 1;
"""
PARTS = "export const starts = []; export const draw = () => Math.floor(Math.random() * 900) + 1;"
PAGE = """<!doctype html><meta name="viewport" content="width=device-width"><body style="margin: 0">
    <div id="stage" tabindex="-1" style="height: 230px">
      <output></output><button onclick="round.play(7)">Seven</button></div>
    <script type="module">
      window.game = await (await import("%s/sdk.js")).connect("luck");
      const draw = ({ kind, score }) => (document.querySelector("output").textContent = `${kind} ${score}`);
      stage.append(game.account());
      const show = (next) => (window.round = next).onChange(draw);
      document.body.append(game.menu(show, { stage, practice: true }));
    </script>"""
# What another game of the portal can do: read all storage, and frame the keeper to ask it anything.
OTHER_GAME = """<body><script>
    const frame = document.body.appendChild(document.createElement("iframe"));
    frame.src = "%s/keeper";
    const ready = new Promise((hear) => addEventListener("message", hear));
    async function ask(request) {
      await ready;
      const { port1, port2 } = new MessageChannel();
      frame.contentWindow.postMessage(request, "*", [port2]);
      const { data } = await new Promise((hear) => (port1.onmessage = hear));
      return data.error ? data.error.message : data.value;
    }
    </script>"""
MATCH_PAGE = """<!doctype html><body><script type="module">
    const game = await (await import("%s/sdk.js")).connectMatches("four");
    document.body.append(game.lobby((match) => {
      const screen = document.createElement("div");
      screen.append(match.controls(), match.result());
      window.match = match;
      return screen;
    }));
    </script>"""
STEPS_PAGE = """<!doctype html><body><script>
    const loading = import("%s/sdk.js").then(({ connect }) => connect("luck"));
    const steps = {
      async play() {
        await (await loading).practice();
        await (window.round = await (await loading).start()).play(7);
        return round.score;
      },
      post: async () => (await round.post()).score,
    };
    onmessage = async ({ data }) =>
      data in steps && parent.postMessage(await steps[data]().catch(String), "*");
    </script>"""
ASK_THE_FRAME = """(step) => new Promise((resolve) => {
    onmessage = ({ data }) => resolve(data);
    frames[0].postMessage(step, "*");
})"""
WHO = "ask({ type: 'guest' }).then(({ wallet }) => wallet)"
REFUSED = "A game on another site may not do that in your name."


@pytest.fixture
async def site(tmp_path, clock, database_url, portal):
    folder = add_game(tmp_path / "games", "luck/1", RULES, title="Luck")
    write(folder / "parts.js", PARTS)
    write(folder / "page/index.html", PAGE % "../../..")
    settings = {"games": folder, "database": database_url, "allow_origin": (portal.games,)}
    async with GameSite(tmp_path, clock, **settings) as running:
        write(portal.uploads / "luck/index.html", PAGE % running.url)
        write(portal.uploads / "other/index.html", OTHER_GAME % running.url)
        yield running


async def opened(page):
    await expect(game_frame(page).locator("output")).to_contain_text("practice")
    return game_frame(page)


async def post_a_round(site, frame, button="Play ranked", *, sign_in=None):
    await press(frame, button)
    if sign_in:
        await frame.get_by_role("button", name=sign_in).click()
    await expect(frame.get_by_role("button", name="End this round")).to_be_visible()
    await press(frame, "Seven")
    site.clock.advance(60_000)
    await press(frame, "Sign and post")
    await expect(frame.get_by_text("Verified: 7,")).to_be_visible()
    return await frame.evaluate("round.score")


async def players(site):
    return [row["player"]["wallet"] for row in (await site.get("/api/games/luck/1/boards/all"))["rows"]]


@pytest.mark.parametrize("way", ["uploaded", "sandboxed", "by address", "sandboxed by address"])
async def test_boards_replays_and_events_open_in_a_small_frame_that_does_not_scroll(
    site, portal, browser, way
):
    sandboxed = "sandboxed" in way
    await site.restart(allow_origin=("*",) if sandboxed else (portal.games, portal.of_author("kim")))
    game = f"{site.url}/games/luck/1/" if "address" in way else "luck"
    page = await browser.open(portal.page(game, sandboxed=sandboxed, size=(360, 260)))
    frame = await opened(page)
    address, output, sheet = frame.url, frame.locator("output"), frame.get_by_role("dialog")
    natives = "[Math.random, Date, Date.now, Array.prototype.sort].every((each) => /native code/.test(each))"
    assert await frame.evaluate(f"{natives} && Date.now() > 0")

    start = frame.get_by_role("button", name="Play ranked")
    await expect(start).not_to_be_in_viewport(ratio=1)
    await press(frame, "Menu")
    await expect(start).to_be_in_viewport(ratio=1)
    await press(frame, "To the game")
    await expect(output).to_be_in_viewport(ratio=1)

    score = await post_a_round(site, frame, sign_in="Play as a guest")
    await frame.get_by_role("link", name="All boards").click()
    await sheet.get_by_role("link", name="Week").click()
    await expect(sheet.get_by_role("link", name="Week", exact=True)).to_have_attribute("aria-current", "page")
    await sheet.get_by_role("link", name=f"{score:,} points").click()
    await expect(output).to_have_text(f"replay {score}")
    await expect(sheet).to_have_count(0)

    await frame.get_by_role("link", name="Daily challenge").click()
    await sheet.get_by_role("link", name="Play").click()
    score = await post_a_round(site, frame, "Play for the event")
    await frame.get_by_role("link", name="Back to the event").click()
    await expect(sheet.get_by_text(f"{score:,} points").last).to_be_visible()
    await expect(sheet.get_by_text("2 tries left")).to_be_visible()
    await press(frame, "Close")
    await press(frame, "Leave the event")
    await frame.get_by_role("link", name="Watch the replay").click()
    await expect(output).to_contain_text("replay")
    assert (frame.url, len(page.context.pages), len(await players(site))) == (address, 1, 1)


async def test_only_an_allowed_site_can_embed_a_game_and_none_the_sites_other_pages(site, portal, browser):
    await site.restart(allow_origin=(portal.of_author("kim"),))
    page = await browser.open(portal.page(f"{site.url}/noku"), device=ANDROID)
    frame = game_frame(page)
    await press(frame, "Connect")
    await page.context.route("https://phantom.app/**", lambda route: route.fulfill(body="The app"))
    async with page.context.expect_page() as outside:
        await frame.get_by_role("link", name="Open in Phantom").click()
    await expect((await outside.value).get_by_text("The app")).to_be_visible()
    await press(frame, "Close")
    async with page.context.expect_page() as outside:
        await frame.get_by_role("link", name="All games").click()
    await expect(await outside.value).to_have_url(f"{site.url}/games")
    assert frame.url.startswith(f"{site.url}/noku")

    for path, author in (("/games/luck/1/", "lee"), ("/noku", "lee"), ("/games", "kim")):
        await page.goto(portal.page(site.url + path, author))
        assert game_frame(page).url.startswith("chrome-error:")
    browser.errors[:] = [error for error in browser.errors if "frame-ancestors" not in error]


async def test_a_stored_key_carries_over_and_another_game_gets_neither_it_nor_the_pass(site, portal, browser):
    player = BrowserWallet()
    seed, wallet = bytes(player.key).hex(), player.address
    stored = {
        "guest-key": seed,
        "account": {"guest": True},
        "beads-pass": {"wallet": wallet, "key": "old-pass"},
    }
    page = await browser.open(portal.page("other"))
    entries = {name: json.dumps({"version": 1, "value": value}) for name, value in stored.items()}
    await game_frame(page).evaluate("(entries) => void Object.assign(localStorage, entries)", entries)

    await page.goto(portal.page("luck"))
    frame = await opened(page)
    await post_a_round(site, frame)
    await frame.get_by_role("link", name="Daily challenge").click()
    await frame.get_by_role("link", name="Play", exact=True).click()
    async with page.expect_response("**/api/passes") as granted:
        await post_a_round(site, frame, "Play for the event")
    pass_key = (await (await granted.value).json())["key"]
    assert await players(site) == [wallet]

    await page.goto(portal.page("other", "lee"))
    assert await game_frame(page).evaluate(WHO) not in (wallet, None)

    # Where all games stand on one page, the keeper cannot tell them apart.
    await page.goto(portal.page("other"))
    other = game_frame(page)
    readable = await other.evaluate(
        "async () => JSON.stringify([localStorage, sessionStorage, await indexedDB.databases()])"
    )
    assert "account" in readable and not any(secret in readable for secret in (seed, pass_key, "old-pass"))
    audience = (await site.get("/api/site"))["audience"]
    round_at = f"Post score 1 in luck/1 to %s. No transaction, no fee. Round: {'0' * 64}"
    texts = [
        round_at % "another.site",
        f"{round_at % audience}\nand more",
        (await site.post("/api/challenges", wallet=wallet))["message"],
        f"Delete all my data on {audience} at 1. This cannot be undone. No transaction, no fee.",
        f"Set player card on {audience} at 1. No transaction, no fee. Tag: Bad Colour: #000000 Motto: ",
    ]
    requests = [{"type": "sign", "wallet": wallet, "text": text} for text in texts]
    paths = (
        "/api/events/mine",
        "/api/games/luck/1/tickets/../../../../events/mine",
        "//x.localhost/api/reports",
    )
    requests += [{"type": "post", "path": path, "fields": {"pass": f"kept:{wallet}"}} for path in paths]
    requests += [
        {"type": "socket", "path": "/elsewhere"},
        {"type": "show", "sheet": "constructor"},
        {"type": "seed"},
    ]
    assert await other.evaluate("(all) => Promise.all(all.map(ask))", requests) == [REFUSED] * len(requests)
    assert await other.evaluate("ask({ type: 'carry over', seed: 'ab'.repeat(32) })") is False
    assert await other.evaluate(WHO) == wallet


async def test_a_wallets_pass_stays_with_the_keeper_too(site, portal, browser):
    wallet = BrowserWallet()
    frame = await opened(await browser.open(portal.page("luck"), wallet=wallet))
    await frame.get_by_role("link", name="Daily challenge").click()
    await frame.get_by_role("link", name="Play", exact=True).click()
    await post_a_round(site, frame, "Play for the event", sign_in="Test Wallet")
    stored = json.loads(await frame.evaluate("localStorage['beads-pass']"))
    assert stored["value"]["key"] == f"kept:{wallet.address}"


async def test_a_guest_saves_deletes_and_brings_the_key_on_the_keepers_own_sheets(site, portal, browser):
    page = await browser.open(portal.page("luck"))
    frame = await opened(page)
    keeper, account = keeper_of(frame), frame.locator("button.account")
    await post_a_round(site, frame, sign_in="Play as a guest")
    (wallet,) = await players(site)
    await account.click()
    await press(frame, "Save my key")
    code = await keeper.get_by_label("Or keep this code").input_value()
    await press(keeper, "Close")

    await account.click()
    await press(frame, "Delete my data")
    await keeper.get_by_role("checkbox").check()
    await press(keeper, "Delete my data for good")
    async with page.expect_event("framenavigated", lambda navigated: navigated == frame):
        await press(keeper, "Done")
    assert await players(site) == []

    await press(await opened(page), "Connect")
    await press(frame, "Bring a saved guest key")
    await keeper.get_by_label("Or paste the code").fill(code)
    await press(keeper, "Use this key")
    await expect(frame.get_by_role("dialog")).to_have_count(0)
    await page.reload()
    frame = await opened(page)
    await frame.locator("button.account").click()
    await expect(frame.get_by_role("dialog")).to_contain_text(wallet)


@pytest.mark.usefixtures("stalls_are_no_outage")
async def test_a_match_is_played_through_the_keeper(tmp_path, clock, portal, browser):
    settings = {"games": GAMES / "four", "no_wallets": True, "allow_origin": (portal.games,)}
    async with GameSite(tmp_path / "site", clock, **settings) as site:
        write(portal.uploads / "four/index.html", MATCH_PAGE % site.url)
        seats = [game_frame(await browser.open(portal.page("four", size=(360, 300)))) for _ in range(2)]
        for step in ("Find an opponent", "I'm ready"):
            for seat in seats:
                await seat.get_by_role("button", name=step).click()
        for seat in seats:
            await expect(
                seat.get_by_role("button", name="Abort").or_(seat.get_by_text("Resign"))
            ).to_be_visible()
        for _ in range(7):
            mover = seats[0] if await seats[0].evaluate("match.myTurn") else seats[1]
            await mover.wait_for_function("match.myTurn")
            await mover.evaluate("match.play([match.seat + 1])")
            await mover.wait_for_function("!match.myTurn")
            await seats[mover is seats[0]].wait_for_function("match.myTurn || match.outcome")
        await expect(seats[0].locator(".ending")).to_contain_text("Verified, with both")
        assert "kept:" in await seats[0].evaluate("localStorage['beads-pass']")


@pytest.mark.parametrize("launch", [firefox, webkit])
async def test_other_browsers_post_from_both_kinds_of_frame(site, portal, tmp_path, launch):
    await site.restart(allow_origin=("*",), no_wallets=True)
    write(portal.uploads / "steps/index.html", STEPS_PAGE % site.url)
    async with launch(tmp_path) as driver:
        for sandboxed in (False, True):
            page = await driver.open(portal.page("steps", sandboxed=sandboxed))
            score = await page.run(ASK_THE_FRAME, "play")
            site.clock.advance(60_000)
            assert await page.run(ASK_THE_FRAME, "post") == score > 7000
    assert len(await players(site)) == 2
