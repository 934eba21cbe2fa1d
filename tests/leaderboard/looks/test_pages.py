"""Choosing a look, and what it shows, in real Chromium."""

import io
import json
from itertools import product
from math import prod

import pytest
from PIL import Image
from playwright.async_api import expect

from leaderboard.looks import catalog
from leaderboard.looks.colours import Colour, contrast
from leaderboard.looks.look import BADGES
from tests.leaderboard.noku_page import FrozenRound
from tests.leaderboard.shell.test_guest_keys import RECORD, SEED, stored
from tests.support.screens import axe_violations, check_screen

pytestmark = pytest.mark.slow

LOOKS = {look.id: look for look in catalog.load()}
ARENAS, SKINS = ([each for each in LOOKS if LOOKS[each].kind == kind] for kind in ("arena", "skin"))
CELL = 80
PIECES = ("blue", "coral", "guarded blue", "guarded coral", "empty", "open empty", "open coral", "A", "S")
DRAW_PIECES = """async ([pieces, cell]) => {
  const { h } = await import("/static/ui/dom.js");
  const { bead } = await import("/built_in/beads/page/board.js");
  const piece = (name) => {
    const element = name.length === 1 ? bead(name) : h("span", { class: `tile ${name}` });
    element.dataset.owner = name.split(" ").at(-1);
    element.style.cssText = `width: 60px; height: 60px; --size: 60px; margin: ${(cell - 60) / 2}px`;
    return element;
  };
  const style = { display: "flex", gap: 0, padding: 0, "border-radius": 0 };
  const styles = document.body.querySelectorAll("link, style");
  document.body.replaceChildren(...styles, h("div", { class: "tiles", style }, pieces.map(piece)));
}"""
NOTE_FIRST_BODY = """new MutationObserver((_, watching) => {
  if (!document.body) return;
  window.firstColour = getComputedStyle(document.documentElement).getPropertyValue("--page");
  watching.disconnect();
}).observe(document, { childList: true, subtree: true })"""


def option(page, name):
    return page.get_by_role("radio", name=name)


async def expect_arena(page, arena):
    red, green, blue, _ = LOOKS[arena].colour("page")
    await expect(page.locator("body")).to_have_css("background-color", f"rgb({red}, {green}, {blue})")


async def try_on(page, arena, skin):
    choice = {"arena": arena, "skin": skin}
    await page.evaluate("(detail) => dispatchEvent(new CustomEvent('lookchoice', { detail }))", choice)


async def open_profile(site, browser, kept=None, **options):
    state = stored(site.url, kept or {})
    return await browser.open(f"{site.url}/noku#/profile/looks", storage_state=state, **options)


async def test_a_choice_reaches_other_tabs_and_is_there_before_a_page_is_drawn(site, browser):
    page = await browser.open(f"{site.url}/beads")
    other = await page.context.new_page()
    await other.add_init_script(NOTE_FIRST_BODY)
    await other.goto(f"{site.url}/noku#/profile")
    await expect(option(other, "Night")).to_be_checked()

    await page.get_by_role("link", name="Change the look").tap()
    await expect(option(page, "Daylight")).to_be_in_viewport()
    await option(page, "Daylight").tap()
    await option(page, "Bold").tap()
    for tab in (page, other):
        await expect_arena(tab, "daylight")
        await expect(tab.locator("html")).to_have_css("color-scheme", "light")
        await expect(option(tab, "Daylight")).to_be_checked()
        await expect(option(tab, "Bold")).to_be_checked()
    await check_screen(page)

    for path in ("/beads", "/games", "/nothing/here"):
        await other.goto(site.url + path)
        assert await other.evaluate("firstColour") == str(LOOKS["daylight"].colour("page"))


async def test_the_released_profile_opens_unchanged_and_its_badges_have_earned_looks(site, browser):
    page = await open_profile(site, browser, {"noku-profile": RECORD})
    await expect(option(page, "Forest Locked · Win a round")).to_be_disabled()
    await expect(page.locator(".figures dd").first).to_have_text("9")
    await expect_arena(page, "night")
    await option(page, "Neon Earned · Pincer").tap()
    await page.reload()
    await expect(option(page, "Neon")).to_be_checked()
    assert json.loads(await page.evaluate("localStorage['noku-profile']")) == {"version": 1, "value": RECORD}
    assert await page.evaluate("import('/rules/index.js').then(({ NOKU }) => NOKU.badges)") == list(BADGES)


async def test_an_operators_look_is_earned_by_a_round_and_outlasts_being_taken_away(site, browser, tmp_path):
    (folder := tmp_path / "looks").mkdir()
    (folder / "plum.css").write_text(':root { --arena: "<b>Plum"; --badge: first_flip; --page: #203 }')
    await site.restart(looks=folder)
    page = await browser.open(f"{site.url}/noku#/practice/hard", frozen=True)
    await (await FrozenRound(page, site.clock).started()).finish()
    await expect(page.locator(".result")).to_contain_text("You have earned the <b>Plum arena.")
    await page.get_by_role("link", name="Change the look").tap()
    await option(page, "<b>Plum").tap()

    for looks, colour in ((None, "rgb(16, 18, 43)"), (folder, "rgb(34, 0, 51)")):
        await site.restart(looks=looks)
        await page.reload()
        await expect(page.locator("body")).to_have_css("background-color", colour)


async def test_the_choice_travels_with_a_saved_guest_key(site, browser):
    backups = "import('/static/ui/guest-backup.js')"
    old = await open_profile(site, browser)
    await option(old, "High contrast").tap()
    code = await old.evaluate(f"async (seed) => (await {backups}).writeBackup(seed)", SEED)
    new = await open_profile(site, browser)
    await new.evaluate(f"(code) => {backups}.then((them) => them.mergeProfiles(them.readBackup(code)))", code)
    await expect_arena(new, "high-contrast")


async def test_a_device_that_asks_for_contrast_has_it_until_the_player_chooses(site, browser):
    page = await open_profile(site, browser, contrast="more")
    await expect_arena(page, "high-contrast")
    await option(page, "High contrast").tap()
    await expect(option(page, "Bold")).to_be_checked()
    await page.emulate_media(contrast="no-preference")
    await expect(option(page, "Classic")).to_be_checked()
    await expect_arena(page, "high-contrast")


async def test_storage_that_is_damaged_newer_or_full_still_lets_a_player_choose(site, browser):
    page = await open_profile(site, browser)
    newer = '{"version":2,"value":{"arena":"forest"}}'
    for kept in ("{", '{"version":1,"value":null}', newer):
        await page.evaluate("(kept) => localStorage.setItem('looks-profile', kept)", kept)
        await page.reload()
        await expect_arena(page, "night")
        await option(page, "Daylight").tap()
        await expect_arena(page, "daylight")
    assert await page.evaluate("localStorage['looks-profile']") == newer

    await page.add_init_script("localStorage.clear(); Storage.prototype.setItem = () => { throw Error() }")
    await page.reload()
    await option(page, "Daylight").tap()
    await expect(page.locator(".toast")).to_contain_text("storage is off or full")
    await expect_arena(page, "daylight")


def shape(picture, piece, part, ground):
    """The pixels in a part of a grey piece that have a contrast of 3 with the one at `ground`."""
    left = PIECES.index(piece) * CELL
    pixels = picture.crop((left, 0, left + CELL, CELL)).load()
    stands_out = [contrast(Colour(*[grey] * 3), Colour(*[pixels[ground]] * 3)) >= 3 for grey in range(256)]
    return {place for place in part if stands_out[pixels[place]]}


def square(start, end):
    return set(product(range(start, end), repeat=2))


def silhouette(pixels):
    """The area between each row's first and last pixel."""
    rows = [[x for x, y in pixels if y == row] for row in range(CELL)]
    return sum(max(row) - min(row) + 1 for row in rows if row)


def squareness(pixels):
    """The share of its bounding box that a shape fills, which is 0.79 for a circle."""
    return silhouette(pixels) / prod(max(axis) - min(axis) + 1 for axis in zip(*pixels, strict=True))


async def test_in_grey_every_look_tells_sides_guards_and_open_tiles_apart(site, browser):
    device = {"viewport": {"width": CELL * len(PIECES), "height": CELL}}
    page = await open_profile(site, browser, device=device)
    await expect(option(page, "Night")).to_be_checked()
    await page.evaluate(DRAW_PIECES, [PIECES, CELL])
    whole, middle, face, board = square(0, CELL), square(26, 52), (22, 38), (0, 0)

    for look in [*product(ARENAS, SKINS, ["none"]), ("night", "classic", "active")]:
        arena, skin, forced_colours = look
        await page.emulate_media(forced_colors=forced_colours)
        await try_on(page, arena, skin)
        await page.evaluate("scrollTo(0, 0)")
        grey = Image.open(io.BytesIO(await page.screenshot())).convert("L")
        blue, coral, empty = (shape(grey, piece, middle, face) for piece in ("blue", "coral", "empty"))
        assert min(len(blue), len(coral)) > 150 and not empty, look
        assert len(blue ^ coral) > len(blue | coral) / 4, look
        for side in ("blue", "coral"):
            plain, guarded = (shape(grey, piece, whole, board) for piece in (side, f"guarded {side}"))
            assert silhouette(guarded) > 1.2 * silhouette(plain) > 0, look
        for owner in ("empty", "coral"):
            plain, marked = (shape(grey, piece, whole, face) for piece in (owner, f"open {owner}"))
            assert len((marked - plain) & square(14, 66)) > 60, look
        amber, slate = (squareness(shape(grey, piece, whole, board)) for piece in "AS")
        assert amber < 0.83 and slate > 0.88, look


async def test_the_text_on_a_page_meets_aa_in_every_arena(site, browser):
    page = await open_profile(site, browser, {"noku-profile": RECORD})
    await expect(page.locator(".looks")).to_be_visible()
    # axe does not judge text that lies on a gradient.
    await page.evaluate("document.body.style.backgroundImage = 'none'")
    for arena in ARENAS:
        await try_on(page, arena, "classic")
        await expect_arena(page, arena)
        assert await axe_violations(page) == [], arena
