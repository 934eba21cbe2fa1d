"""*Check this score*, on honest sites and on sites whose answers are false."""

import json
import re
from pathlib import Path

import msgspec
import pytest
from playwright.async_api import expect
from sqlalchemy import select, update

from leaderboard.accepts.entries import ENTRIES
from leaderboard.accepts.feed import FEED
from leaderboard.log import merkle, notes
from tests.leaderboard.built_in.duel.duelists import BLUE, Duel
from tests.leaderboard.catalog.games import game_site, golf_round, write
from tests.leaderboard.live.players import Game, shortest_match
from tests.leaderboard.live.test_leaving import resign, result_of
from tests.leaderboard.log.reading import checkpoint_of, key_of, plain_root, queue, raw_leaves
from tests.leaderboard.noku_page import press
from tests.leaderboard.rounds import ROOM, posted
from tests.support.browser import LAN_HOST
from tests.support.screens import check_screen
from tests.support.wallets import Wallet
from verifier.crypto.tickets import Ticket, Tickets

pytestmark = pytest.mark.slow

GOOD, BAD = "This score checks out.", "This score does not check out."
INCOMPLETE, CHANGED = "The check is not complete.", "Warning: the site's history has changed."
PAGE_WITH_A_PANEL = """<!doctype html><title>Golf</title><body><script type="module">
  import { connect } from "../../../sdk.js";
  document.body.append((await (await connect()).resume()).panel());
</script>"""


async def says(page, summary, *states):
    sheet = page.get_by_role("dialog")
    await expect(sheet.get_by_role("status")).to_have_text(summary)
    await expect(sheet.locator(".notice strong")).to_have_text([re.compile(f": {each}") for each in states])


async def check(page, summary, *states):
    """The states are those of the signature, the replay, the log and the history."""
    if await page.get_by_role("dialog").count():
        await press(page, "Close")
        await expect(page.get_by_role("dialog")).to_have_count(0)
    await press(page, "Check this score")
    await says(page, summary, *states)


async def saved(page, label):
    async with page.expect_download() as started:
        await page.get_by_role("link", name=label).click()
    return Path(await (await started.value).path()).read_text()


async def replay_of(site, browser, **how):
    ticket_id = (await posted(site, "amber", **how))["ticket_id"]
    return await browser.open(f"{site.url}/noku#/replay/{ticket_id}/{ROOM}", reduced_motion="reduce")


async def test_a_round_checks_out_gives_its_proof_and_warns_once_the_log_has_lost_leaves(
    site, browser, tmp_path
):
    page = await replay_of(site, browser)
    site.command("backup", tmp_path / "backup")
    await check(page, GOOD, "passed", "passed", "passed", "a note")
    await check_screen(page)
    proof = notes.read_proof(await saved(page, "Save the proof"))
    _, size, root = notes.open_checkpoint(proof.checkpoint, await key_of(site))
    assert merkle.includes(root, size, proof.leaf_index, proof.leaf, proof.path)

    await site.database.write(queue, 300)
    await check(page, GOOD, *["passed"] * 4)
    lost = await checkpoint_of(site)
    await site.stop()
    await check(page, INCOMPLETE, *["not checked"] * 4)
    site.command("restore", tmp_path / "backup", "--replace")
    await site.start()
    await site.database.write(queue, 400, "others")
    await press(page, "Try again")
    await says(page, CHANGED, "passed", "passed", "passed", "failed")

    await page.reload()
    await check(page, CHANGED, "passed", "passed", "passed", "failed")
    await check_screen(page)
    assert notes.read_checkpoint(await saved(page, "Save the earlier checkpoint")) == lost
    await press(page, "Go on from the new history")
    await says(page, GOOD, *["passed"] * 4)


async def test_each_false_answer_fails_its_own_step(site, browser):
    page = await replay_of(site, browser, level="easy", moves=[])
    await check(page, GOOD, "passed", "passed", "passed", "a note")
    with site.database.transaction(write=False) as db:
        honest = db.scalar(select(ENTRIES.c.record))

    async def with_record(change):
        record = json.loads(honest)
        change(record)
        stored = {"record": msgspec.json.encode(record), "score": record["verdict"]["score"]}
        await site.database.write(lambda db: db.execute(update(ENTRIES).values(stored)))

    await with_record(lambda record: record.update(signature=Wallet("amber").sign("another line")))
    await check(page, BAD, "failed", "passed", "failed", "passed")
    await with_record(lambda record: record.update(signature=None))
    await check(page, BAD, "failed", "passed", "failed", "passed")
    await with_record(lambda record: record["verdict"].update(accepted_at=1))
    await check(page, BAD, "passed", "passed", "failed", "passed")
    await with_record(lambda record: record["verdict"].update(seed=record["verdict"]["seed"] ^ 1))
    await check(page, BAD, "not checked", "not checked", "failed", "passed")
    await with_record(lambda record: record["verdict"].update(score=record["score"] + 1))
    await check(page, BAD, "not checked", "not checked", "failed", "passed")
    await page.reload()
    await check(page, BAD, "failed", "failed", "failed", "passed")
    await with_record(lambda record: None)
    await page.reload()

    async def with_answer(path, old, new, *states):
        async def answer(route):
            response = await route.fetch()
            await route.fulfill(response=response, body=re.sub(old, new, await response.text(), count=1))

        await page.route(path, answer)
        await check(page, BAD, *states)
        await page.unroute(path)

    proofs, zeros = "**/log/proofs/*", "A" * 43 + "="
    await with_answer(proofs, r"(index 1\n).+", rf"\g<1>{zeros}", "passed", "passed", "failed", "passed")
    await with_answer(proofs, r"(\n2\n).+", rf"\g<1>{zeros}", "passed", "passed", "failed", "failed")
    await page.route(proofs, lambda route: route.fulfill(status=404))
    await check(page, BAD, "not checked", "not checked", "failed", "passed")


async def test_a_page_without_webcrypto_replays_and_claims_no_more(site, browser):
    ticket_id = (await posted(site, "amber"))["ticket_id"]
    page = await browser.open(f"{site.url.replace('127.0.0.1', LAN_HOST)}/noku#/replay/{ticket_id}/{ROOM}")
    await check(page, INCOMPLETE, "not checked", "passed", "not checked", "not checked")


@pytest.mark.usefixtures("stalls_are_no_outage")
async def test_a_match_of_beads_and_a_duel_check_out(site, browser):
    await (await Game.start(site)).finish(shortest_match("wipe_out")["moves"])
    duel = await Duel.start(site, "blue", "coral")
    duel.set_clock(1000)
    await duel.flip(BLUE, 10)
    await duel.end()
    await site.app[FEED].read_to_the_end()
    first, second = [json.loads(leaf)["ticket_id"] for leaf in (await raw_leaves(site))[1:]]
    page = await browser.open(f"{site.url}/beads#/replay/{first}")
    await check(page, GOOD, "passed", "passed", "passed", "a note")
    await page.goto(f"{site.url}/duels#/replay/{second}")
    await check(page, GOOD, *["passed"] * 4)


@pytest.mark.usefixtures("stalls_are_no_outage")
async def test_a_resigned_match_checks_out_by_the_signature_of_whoever_gave_up(site, browser):
    game = await Game.start(site)
    await game.play(shortest_match("wipe_out")["moves"][:3])
    await resign(game, 0)
    await game.sign(1)
    page = await browser.open(f"{site.url}/beads#/replay/{(await result_of(game))['ticket_id']}")
    await check(page, GOOD, "passed", "passed", "passed", "a note")


async def test_a_folders_round_checks_out_on_both_of_its_pages_and_an_accounts_says_who_vouches(
    tmp_path, clock, browser
):
    async with game_site(tmp_path, clock) as site:
        signed, vouched = [await golf_round(site, name, [1, 2]) for name in ("amber", "user:kim")]
        page = await browser.open(f"{site.url}/games/golf/1/boards#/replay/{vouched}")
        await check(page, GOOD, "a note", "passed", "passed", "a note")
        write(site.golf / "page/index.html", PAGE_WITH_A_PANEL)
        await page.goto(f"{site.url}/games/golf/1/?replay={signed}")
        await check(page, GOOD, *["passed"] * 4)
        site.review("hide", signed)
        await check(page, INCOMPLETE, "not checked", "not checked", "not checked", "passed")

        issued = await site.verifier.post("/v1/tickets", {"game": "doors/1", "user": "kim"})
        asked = {"ticket": issued["ticket"], "moves": [[0, 0], [0, 1]]}
        await site.verifier.post("/v1/moves", asked | {"moves": [[0, 0]]})
        score = (await site.verifier.post("/v1/moves", asked))["score"]
        hidden = await site.verifier.post("/v1/verify", asked | {"score": score})
        await site.app[FEED].read_to_the_end()
        await page.goto(f"{site.url}/games/doors/1/boards#/replay/{hidden['ticket_id']}")
        await check(page, GOOD, "a note", "passed", "passed", "passed")


async def test_the_page_reads_tickets_and_tiles_as_the_server_writes_them(site, browser):
    page = await browser.open(f"{site.url}/games")
    numbers = {f"n{each}": each for each in (0, 200, 2**16 - 1, 2**32 - 1, 2**53 - 1, -1, -200, -(2**40))}
    setup = numbers | {f"é{length}": "é" * length for length in range(0, 200, 20)} | {"no": None, "yes": True}
    ticket = Tickets(["k" * 32], "site").write(
        Ticket("id", "g/1", "user:kim", None, setup, 1, 2, context="c")
    )
    read = "async (text) => (await import('/static/sdk/log/ticket.js')).readTicket(text)"
    assert (await page.evaluate(read, ticket))["setup"] == setup

    await site.database.write(queue, 600)
    data = await raw_leaves(site)
    begins = """async ([later, earlier]) => {
      const { beginsWith } = await import("/static/sdk/log/merkle.js");
      const { readBytes } = await import("/static/sdk/log/site.js");
      const tree = ([size, root]) => ({ size, root: Uint8Array.from(root) });
      return beginsWith(tree(later), tree(earlier), readBytes);
    }"""

    def tree(leaves):
        return [len(leaves), list(plain_root(leaves))]

    for size in (1, 2, 7, 255, 256, 257, 512, 600, 601):
        rewritten = [b"another", *data[1:]]
        assert await page.evaluate(begins, [tree(data), tree(data[:size])])
        assert not await page.evaluate(begins, [tree(data), tree(rewritten[:size])])
        assert not await page.evaluate(begins, [tree(rewritten), tree(data[:size])])
