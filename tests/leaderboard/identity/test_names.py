"""Given names, names that look alike, and cards that wait for a moderator."""

import pytest
from playwright.async_api import expect
from sqlalchemy import delete

from leaderboard.identity.names import ADJECTIVES, ANIMALS, NAMES, skeleton
from leaderboard.identity.offensive import is_offensive
from leaderboard.identity.player_routes import GUEST_DECLARATION
from rules.noku.room import make_room
from tests.leaderboard.moderation.desk import MODERATOR, Desk
from tests.leaderboard.noku_page import press
from tests.leaderboard.rounds import ROOM, addresses, posted, signed_card
from tests.leaderboard.shell.steps import in_account, play_as_guest, short, sign_card
from tests.leaderboard.site import Site
from tests.support.browser import BrowserWallet
from tests.support.screens import check_screen
from tests.support.slow_replays import until
from tests.support.wallets import Wallet

AMBER, SLATE = addresses("amber", "slate")


@pytest.fixture
async def site(tmp_path, clock, database_url):
    async with Site(tmp_path, clock, database=database_url, moderators=(MODERATOR.address,)) as running:
        yield running


async def guest(site, name):
    key = Wallet(name)
    return await site.post("/api/guests", wallet=key.address, signature=key.sign(GUEST_DECLARATION))


async def card(site, name, tag, **more):
    site.clock.advance(1)
    return await site.post("/api/cards", **await signed_card(site, name, tag, **more))


async def namesakes(site):
    return [(await site.get(f"/api/players/{each}")).get("namesake", False) for each in (AMBER, SLATE)]


def test_names_look_alike_across_scripts_case_accents_and_separators():
    alike = [
        "Ada \u0410d\u0430 a_da \uff41\uff44\uff41",
        "Ida lda ida 1DA",
        "B0B bob",
        "rnax Max",
        "José Jose",
        "علی علي",
    ]
    unlike = ["Ava", "李", "林", "किम", "कुम"]
    groups = [{skeleton(name) for name in group.split()} for group in alike + unlike]
    assert {len(group) for group in groups} == {1}
    assert len(set.union(*groups)) == len(groups)


def test_the_word_lists_hold_what_is_rude_and_let_ordinary_names_through():
    rude = "FuckYou fuckyou sh1t f_u_c_k xXshitXx bitch99 mybitch Hitler хуй 傻逼 arschloch"
    plain = "Scunthorpe Cassandra Hancock Peter Anita Mona assassin Nazira 李 さくら・ゆき محمد Иван Player1"
    given = [*map("".join, zip(ADJECTIVES, ANIMALS, strict=True))]
    assert [name for name in rude.split() if not is_offensive(name, "")] == []
    assert [name for name in plain.split() + given if is_offensive(name, "I am the best, got it")] == []
    assert is_offensive("Ada", "eat shit")


async def test_a_guest_gets_the_name_that_was_shown_unless_somebody_has_it(site):
    promised = (await site.get(f"/api/players/{AMBER}?as=guest"))["name"]
    assert (await guest(site, "amber"))["name"] == promised
    wanted = (await site.get(f"/api/players/{SLATE}?as=guest"))["name"]
    await card(site, "third", wanted)
    assert (await guest(site, "slate"))["name"] not in (wanted, None)
    assert await namesakes(site) == [False, False]

    await posted(site, "amber")
    [row] = (await site.get(f"/api/noku/boards/{ROOM}"))["rows"]
    assert row["player"] == {"wallet": AMBER, "guest": True, "card": None, "name": promised}
    site.command("erase", AMBER, "--yes")
    assert await site.get(f"/api/players/{AMBER}") == {"wallet": AMBER, "guest": False, "card": None}
    assert "namesake" not in await card(site, "slate", promised)


async def test_two_players_are_namesakes_only_while_both_names_are_shown(site):
    await card(site, "amber", "Ada")
    await card(site, "slate", "\u0410d\u0430")
    assert await namesakes(site) == [True, True]
    for subject in (f"card:{SLATE}", SLATE):
        site.review("hide", subject, "--reason", "a test")
        assert (await namesakes(site))[0] is False
        site.review("restore", subject)
        assert await namesakes(site) == [True, True]
    await card(site, "slate", "Ava")
    assert await namesakes(site) == [False, False]


async def test_players_of_an_earlier_release_get_their_names(site):
    given = (await guest(site, "amber"))["name"]
    await card(site, "slate", given)
    await site.database.write(lambda db: db.execute(delete(NAMES)))
    await site.restart()

    async def named():
        return "name" in await site.get(f"/api/players/{AMBER}")

    await until(named)


async def test_a_listed_word_holds_a_card_until_a_moderator_lets_it_through(site):
    desk, given = await Desk(site).sign_in(), (await guest(site, "amber"))["name"]
    held = {"wallet": AMBER, "guest": True, "card": None, "name": given, "hidden": "held"}
    assert await card(site, "amber", "Dick") == held
    assert list(await desk.queue("held_name")) == [f"card:{AMBER}"]
    await desk.act("dismiss", f"card:{AMBER}")
    assert (await card(site, "amber", "Dick", colour="#ff0000"))["card"]["tag"] == "Dick"
    assert await desk.queue() == {}

    assert await card(site, "amber", "Dick", motto="eat shit") == held
    assert list(await desk.queue()) == [f"card:{AMBER}"]
    assert (await card(site, "amber", "Richard"))["card"]["tag"] == "Richard"
    assert await desk.queue() == {}


async def test_a_name_and_a_rooms_title_are_reported_from_where_they_are_seen(site, browser):
    desk, room = await Desk(site).sign_in(), make_room("easy", 5, "Rude room")
    for name, tag, steps in (("amber", "Ada", 6), ("slate", "\u0410d\u0430", 9), ("third", "Grace", 14)):
        await posted(site, name, every_steps=steps)
        await card(site, name, tag)
    page = await browser.open(f"{site.url}/noku#/room/{ROOM}")
    await expect(page.locator(".ranking li")).to_have_count(3)
    assert set(await page.locator(".player-address").all_inner_texts()) == {short(AMBER), short(SLATE)}
    await play_as_guest(page)
    await press(page, "Report a name")
    await page.get_by_role("radio", name=short(SLATE)).check()
    await check_screen(page)
    await press(page, "Send report")
    await expect(page.get_by_role("dialog")).to_have_count(0)

    await page.goto(f"{site.url}/noku#/room/{room.code}")
    await press(page, "Report")
    await press(page, "Send report")
    await expect(page.get_by_role("dialog")).to_have_count(0)
    assert list(await desk.queue("report")) == [f"room:{room.code}", f"card:{SLATE}"]
    await desk.act("hide", page.url)
    await page.reload()
    await expect(page.get_by_role("heading", level=1)).to_have_text("Untitled room")


async def test_a_saved_card_shows_on_the_open_board_and_a_failed_load_does_not_call_it_missing(site, browser):
    await posted(site, "amber")
    wallet, tag = BrowserWallet(), "ශ්\u200dරියානි"
    wallet.key = Wallet("amber").key
    page = await browser.open(f"{site.url}/noku#/room/{ROOM}", wallet=wallet)
    await wallet.connect(page)
    await sign_card(site, page, tag, "Onwards")
    await expect(page.locator(".ranking li")).to_contain_text("Onwards")
    assert await page.locator(".ranking .player-line strong").text_content() == tag

    await page.goto(f"{site.url}/noku#/profile")
    await page.route("**/api/players/*", lambda route: route.abort())
    await page.reload()
    await expect(page.get_by_role("button", name="Your card")).to_be_visible()
    await page.unroute("**/api/players/*")
    await in_account(page, "card")
    await expect(page.get_by_label("Motto")).to_have_value("Onwards")
