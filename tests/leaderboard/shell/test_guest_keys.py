"""A guest key signs with the browser's own Ed25519, and can be saved and brought elsewhere."""

import json
import textwrap
from base64 import b64encode
from hashlib import sha256

import pytest
from playwright.async_api import expect

from tests.leaderboard.noku_page import press
from tests.leaderboard.shell.steps import (
    NOTE_WEBCRYPTO,
    account_button,
    card_of,
    choose,
    given_name,
    in_account,
    play_as_guest,
    short,
    sign_card,
)
from tests.support.browser import LAN_HOST
from tests.support.screens import check_screen
from tests.support.wallets import Wallet

pytestmark = pytest.mark.slow

GUEST = Wallet("guest")
SEED = bytes(GUEST.key).hex()
RECORD = {
    "rounds": 9,
    "wins": 5,
    "streak": 2,
    "bestStreak": 3,
    "bestScores": {"hard": 17},
    "badges": ["pincer"],
}
NO_ED25519 = "crypto.subtle.importKey = () => Promise.reject(new DOMException('', 'NotSupportedError'))"
READ = """async (texts) => {
  const { readBackup } = await import("/static/ui/guest-backup.js");
  return texts.map((text) => {
    try { return readBackup(text).seed; } catch (error) { return error.message; }
  });
}"""


def stored(origin, values):
    """As the first release wrote them."""
    entries = [{"name": key, "value": json.dumps({"version": 1, "value": values[key]})} for key in values]
    return {"origins": [{"origin": origin, "localStorage": entries}]}


def returning_guest(origin):
    return stored(origin, {"guest-key": SEED, "account": {"guest": True}, "noku-profile": RECORD})


def code_of(backup):
    body = b64encode(json.dumps(backup).encode()).decode().rstrip("=")
    return f"guestkey1-{body}-{sha256(body.encode()).hexdigest()[:8]}"


@pytest.mark.parametrize(
    ("host", "script", "with_webcrypto"),
    [("127.0.0.1", "", True), ("127.0.0.1", NO_ED25519, None), (LAN_HOST, "", None)],
    ids=["WebCrypto", "WebCrypto without Ed25519", "plain http"],
)
async def test_a_stored_key_signs_with_the_library_only_as_the_fallback(
    site, browser, host, script, with_webcrypto
):
    url = site.url.replace("127.0.0.1", host)
    page = await browser.open(
        url,
        storage_state=returning_guest(url),
        prepare=lambda context: context.add_init_script(f"{NOTE_WEBCRYPTO}\n{script}"),
    )
    await expect(account_button(page)).to_have_text(given_name(GUEST.address))
    await sign_card(site, page, "Guest", "Привет")
    await expect(account_button(page)).to_contain_text("Guest")
    assert (await card_of(site, GUEST.address))["motto"] == "Привет"
    assert await page.evaluate("window.signedWithWebCrypto") == with_webcrypto


async def test_a_file_brings_the_key_and_the_profile_to_another_device(site, browser):
    page = await browser.open(f"{site.url}/beads", storage_state=returning_guest(site.url))
    await in_account(page, "Save my key")
    await check_screen(page)
    async with page.expect_download() as saving:
        await page.get_by_role("link", name="Save as a file").click()
    file = await (await saving.value).path()

    other = await browser.open(f"{site.url.replace('127.0.0.1', LAN_HOST)}/#/profile")
    await choose(other, "Bring a saved guest key")
    await other.get_by_label("Or paste the code").fill("my password")
    await press(other, "Use this key")
    await expect(other.get_by_role("alert")).to_contain_text("not a saved guest key")
    await check_screen(other)
    await other.get_by_label("Choose the file").set_input_files(file)
    await expect(other.locator(".figures dd").first).to_have_text("9")
    await other.reload()
    await sign_card(site, other, "moved")
    await expect(account_button(other)).to_contain_text("moved")
    player = await site.get(f"/api/players/{GUEST.address}")
    assert (player["guest"], player["card"]["tag"]) == (True, "moved")


async def test_a_pasted_code_replaces_another_key_only_after_a_warning_and_loses_no_record(site, browser):
    since_broken = {"rounds": 12, "streak": 0}
    own = RECORD | since_broken | {"wins": 1, "bestScores": {"easy": 20, "hard": 3}, "badges": ["first_flip"]}
    page = await browser.open(
        site.url,
        storage_state=stored(site.url, {"noku-profile": own}),
        permissions=["clipboard-read", "clipboard-write"],
    )
    first_address = await play_as_guest(page)
    other_tab = await page.context.new_page()
    await other_tab.goto(site.url)

    async def bring(code):
        await in_account(page, "Switch")
        await press(page, "Bring a saved guest key")
        await page.get_by_label("Or paste the code").fill(code)
        await press(page, "Use this key")

    await bring(code_of({"seed": SEED, "profiles": {"noku-profile": {"version": 1, "value": RECORD}}}))
    await expect(page.get_by_role("alert")).to_contain_text(short(first_address))
    await press(page, "Save that key first")
    await press(page, "Copy the code")
    await expect(page.get_by_role("dialog").last).to_contain_text("Copied")
    first_code = await page.evaluate("navigator.clipboard.readText()")
    await page.keyboard.press("Escape")
    await press(page, "Replace it")
    await expect(account_button(other_tab)).to_have_text(given_name(GUEST.address))

    await bring(first_code)
    await press(page, "Replace it")
    await expect(account_button(other_tab)).to_have_text(given_name(first_address))
    profile = json.loads(await page.evaluate("localStorage['noku-profile']"))["value"]
    best = {"bestScores": {"easy": 20, "hard": 17}, "badges": ["first_flip", "pincer"]}
    assert profile == RECORD | since_broken | best | {"streakAsOf": 12}


async def test_a_code_is_read_as_people_send_it_and_a_damaged_one_never_gives_a_key(site, browser):
    page = await browser.open(site.url)
    code = code_of({"seed": SEED, "profiles": {}})
    lines = textwrap.wrap(code, 30)
    sent = [
        f"Here it is: “{code}”.",
        f"{code}\n\nbe careful",
        "\r\n".join(f"> {line}" for line in lines),
        "\u200b".join(lines),
        "G" + code[1:],
        f"\ufeff{code}".encode("utf-16-le").decode(errors="replace"),
    ]
    assert await page.evaluate(READ, sent) == [SEED] * len(sent)

    start = len("guestkey1-")
    damaged = [
        *(code[:end] for end in range(start, len(code))),
        *(code[:at] + "AB"[code[at] == "A"] + code[at + 1 :] for at in range(start, len(code))),
        *map(
            code_of,
            [None, [], {"seed": SEED}, {"seed": "ab", "profiles": {}}, {"seed": [SEED], "profiles": {}}],
        ),
        code_of({"seed": SEED, "profiles": {"beads-pass": {"version": 1, "value": 1}}}),
        code_of({"seed": SEED, "profiles": {"noku-profile": None}}),
    ]
    assert {"cut short or changed" in answer for answer in await page.evaluate(READ, damaged)} == {True}
    newer, long = await page.evaluate(READ, [code.replace("1", "2", 1), code + " " * 1_000_000])
    assert ("newer version" in newer, "too long" in long) == (True, True)
