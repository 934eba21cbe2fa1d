import json

from playwright.async_api import expect

from rules.noku import NOKU
from rules.noku.room import make_room
from tests.leaderboard.noku_page import FrozenRound, board_on, press
from tests.leaderboard.rounds import ROOM, ROOM_SETUP, posted, signed_card
from tests.support.browser import DESKTOP, PHONE
from tests.support.wallets import Wallet

BLUE_START = 19
MARKUP = "<img src=x onerror=alert(1)>"


def frames_of(moves):
    return NOKU.replay(ROOM_SETUP, moves, frames=True).frames


async def test_practice_by_keyboard_with_the_verifier_away(site, browser):
    await site.stop_verifier()
    page = await browser.open(
        f"{site.url}/#/room/{ROOM}", device=DESKTOP, frozen=True, reduced_motion="reduce"
    )
    round = await FrozenRound(page, site.clock).start("Practice")
    await round.run_to(50)
    for key in ("ArrowRight", "ArrowLeft", "Enter", "ArrowLeft", "Space"):
        await page.keyboard.press(key)
    await round.run_to(100)

    flipped = page.locator(".arena .tile").nth(BLUE_START - 1)
    await expect(flipped).to_have_accessible_name("Row 4, column 4: blue, guarded")
    assert await page.evaluate("document.getAnimations().length") == 0
    await page.keyboard.press("Enter")
    await expect(page.locator(".callout")).to_have_text("Wait for the ring to fill")

    await round.finish()
    assert await board_on(page) == NOKU.replay(ROOM_SETUP, [[1, BLUE_START - 1]]).outcome.board
    await expect(page.locator(".result .badge")).to_contain_text("First flip")


async def test_a_board_turns_pages_and_its_replays_pause_and_step(site, browser):
    for number in range(11):
        await posted(site, number, moves=[])
    moves = (await posted(site, "amber", every_steps=6))["entry"]["moves"]
    page = await browser.open(f"{site.url}/#/room/{ROOM}", frozen=True)
    await press(page, "Next page")
    await expect(page.locator(".rank")).to_have_text(["11", "12"])
    await press(page, "Top")
    await page.locator("[data-rank='1'] a").click()

    await press(page, "Pause")
    await page.clock.run_for(5000)
    await expect(page.get_by_role("timer")).to_contain_text("0:45")
    for frame in frames_of(moves)[:3]:
        await press(page, "Next flip")
        assert await board_on(page) == frame.board
    await press(page, "Previous flip")
    assert await board_on(page) == frames_of(moves)[1].board


async def test_the_chosen_level_leads_to_its_board_and_a_row_to_its_replay(site, browser):
    ticket_id = (await posted(site, "amber", level="hard"))["ticket_id"]
    page = await browser.open(site.url, frozen=True)
    await expect(page.locator("main")).to_contain_text("No scores yet")
    await page.get_by_text("Hard", exact=True).click()
    await page.get_by_role("link", name="Watch the replay").click()
    await expect(page).to_have_url(f"{site.url}/noku#/replay/{ticket_id}")
    await expect(page.locator(".arena")).to_be_visible()

    chosen = page.locator("main [aria-current=page]")
    await page.get_by_role("link", name="Boards").click()
    await expect(chosen).to_have_text(["hard", "All time"])
    await expect(page.locator(".rank")).to_have_text(["1"])
    await page.goto(f"{site.url}/noku#/boards/normal/week")
    await expect(chosen).to_have_text(["normal", "Week"])


async def test_titles_and_mottos_stay_text_and_every_screen_fits_a_small_phone(site, browser):
    room = make_room("easy", 7, MARKUP).code
    ticket_id = (await posted(site, "amber", room=room))["ticket_id"]
    await site.post("/api/cards", **await signed_card(site, "amber", "W" * 16, motto=MARKUP + "W" * 32))
    small = PHONE | {"viewport": {"width": 320, "height": 568}}
    page = await browser.open(f"{site.url}/#/rooms", device=small, frozen=True)

    await page.get_by_label("Code or link").fill(room[:-1])
    await press(page, "Open room")
    await expect(page.get_by_role("alert")).to_contain_text("room")
    await page.get_by_label("Code or link").fill(f"Come and play: {site.url}/#/room/{room}.")
    await press(page, "Open room")
    await expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)

    screens = {
        f"room/{room}": f"{MARKUP}W",
        f"replay/{ticket_id}": f"{MARKUP}W",
        "rooms": MARKUP,
        "boards/hard": "No scores yet",
        "profile": "Best streak",
        "how": "No stakes, fees or prizes",
        "practice/hard": "0:45",
        "": "Out-flip the bot",
    }
    for screen, text in screens.items():
        await page.goto(f"{site.url}/#/{screen}")
        await expect(page.locator("main")).to_contain_text(text)
        assert await page.locator("main img").count() == 0, screen
        assert await page.evaluate("document.documentElement.scrollWidth") == 320, screen


async def test_version_1_of_what_the_browser_keeps_opens_and_a_newer_one_is_left_alone(site, browser):
    guest = Wallet("guest")
    issued = await site.post("/api/noku/tickets", wallet=guest.address, room=ROOM)
    site.clock.advance(48_000)
    moves = [[1, BLUE_START - 1]]
    pending = {
        "id": issued["ticket_id"],
        "ticket": issued["ticket"],
        "template": issued["message_template"],
        "wallet": guest.address,
        "level": "normal",
        "seed": 123456789,
        "room": ROOM,
        "moves": moves,
        "startsAt": 0,
        "expiresAt": 4_000_000,
        "counted": True,
        "seals": await site.post("/api/noku/seals", ticket=issued["ticket"], moves=moves),
    }
    record = {
        "rounds": 9,
        "wins": 5,
        "streak": 2,
        "bestStreak": 3,
        "bestScores": {"hard": 17},
        "badges": ["pincer"],
    }
    kept = {
        "guest-key": bytes(guest.key).hex(),
        "account": {"guest": True},
        "noku-pending": [pending],
        "noku-profile": record,
        "noku-level": "hard",
        "noku-rooms": [ROOM],
    }
    page = await browser.open(site.url, frozen=True)

    async def store(key, value, version=1):
        text = json.dumps({"version": version, "value": value})
        await page.evaluate("([key, text]) => localStorage.setItem(key, text)", [key, text])
        return text

    for key, value in kept.items():
        await store(key, value)
    await page.reload()
    await expect(page.get_by_label("Hard")).to_be_checked()
    await page.get_by_role("button", name="not posted yet").click()
    await page.get_by_role("button", name="Sign and post").press("Enter")
    await expect(page.locator(".notice.good")).to_be_visible()
    await page.get_by_role("link", name="Rooms").click()
    await expect(page.get_by_role("link", name="Friday duel")).to_be_visible()
    await page.get_by_role("link", name="Profile").click()
    await expect(page.locator(".figures dd")).to_have_text(
        ["9", "5", "2", "3", "\N{EN DASH}", "\N{EN DASH}", "17"]
    )
    await expect(page.locator(".badge.earned")).to_contain_text("Pincer")

    newer = await store("noku-profile", "from the future", version=2)
    await page.goto(f"{site.url}/#/practice/easy")
    await (await FrozenRound(page, site.clock).started()).finish()
    await expect(page.locator(".toast")).to_contain_text("A newer version")
    assert await page.evaluate("localStorage.getItem('noku-profile')") == newer


async def test_streaks_follow_the_order_of_play_and_an_address_keeps_its_leading_zero(site, browser):
    page = await browser.open(f"{site.url}/#/how")
    fresh, streaks, profile = await page.evaluate(
        """async () => {
          const { countRound, profile } = await import("/built_in/noku/page/profile.js");
          const { streaksOf } = await import("/static/ui/streaks.js");
          const backups = await import("/static/ui/guest-backup.js");
          const count = (result, score, startedAt) =>
            countRound("easy", { result, score, badges: ["first_flip"] }, startedAt * 1000).badges;
          const streaks = [];
          const note = () => streaks.push(Object.values(streaksOf(profile.get())));
          const save = () => backups.readBackup(backups.writeBackup("0".repeat(64)));
          const bring = (key) => (backups.mergeProfiles(key), note());

          const fresh = [count("win", 14, 1), count("win", 20, 3), count("loss", 9, 2)];
          note();
          count("win", 13, 4);
          const keys = [save()];
          count("draw", 12, 5);
          bring(keys[0]);
          for (let round = 6; round < 256; round++) count("win", 13, round);
          keys.push(save());
          keys.forEach(bring);
          count("loss", 1, 256);
          keys.forEach(bring);
          localStorage.clear();
          keys.forEach(bring);
          return [fresh, streaks, profile.get()];
        }"""
    )
    assert fresh == [["first_flip"], [], []]
    counted_late, broken, long, broken_again, on_a_new_device = [1, 1], [0, 2], [250, 250], [0, 250], [2, 2]
    assert streaks == [counted_late, broken, long, long, broken_again, broken_again, on_a_new_device, long]
    assert [profile[name] for name in ("rounds", "wins", "bestScores")] == [255, 253, {"easy": 20}]

    zero_first = next(wallet for wallet in map(Wallet, range(9999)) if wallet.public_key[0] == 0)
    spell = "async (key) => (await import('/static/ui/bytes.js')).toBase58(key)"
    assert await page.evaluate(spell, list(zero_first.public_key)) == zero_first.address
