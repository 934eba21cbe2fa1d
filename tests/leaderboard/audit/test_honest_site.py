"""An honest site passes, whatever has happened on it and however it is served."""

import asyncio

import pytest
from aiohttp import web

from leaderboard import built_in
from leaderboard.accepts import feed, projections
from leaderboard.audit import summary
from leaderboard.audit.report import Report
from leaderboard.audit.run import Audit
from leaderboard.audit.visitor import site_address
from leaderboard.catalog import Catalog
from leaderboard.competitions.terms import DAY_MS
from leaderboard.moderation.review import decide
from tests.leaderboard.audit.steps import (
    audit,
    match,
    other_hosts_round,
    review,
    saved_checkpoint,
    three_rounds,
)
from tests.leaderboard.built_in import PROJECTIONS
from tests.leaderboard.catalog.games import game_site, golf_round
from tests.leaderboard.competitions.events.players import daily, players, settle
from tests.leaderboard.rounds import addresses, posted
from tests.leaderboard.sub_path import under_sub_path
from verifier.offline import RecordChecker

on_sqlite = pytest.mark.databases("sqlite")


@on_sqlite
async def test_a_new_site_passes(site):
    assert "The site passes." in await audit(site.url)


@pytest.mark.slow
async def test_boards_of_every_period_pass_with_copies_users_and_reviews(site):
    ann, bob, cy = await three_rounds(site)
    await posted(site, "copier", every_steps=7)
    site.clock.advance(8 * DAY_MS)
    await posted(site, "cy", every_steps=9)
    await posted(site, "cy", level="hard")
    await other_hosts_round(site, "user:kim", every_steps=11)
    await other_hosts_round(site, "user:lou", every_steps=12)
    await other_hosts_round(site, "stranger", every_steps=13, context="another host's")
    await posted(site, "late copier", every_steps=13)
    await review(site, "hide", bob["ticket_id"])
    await review(site, "hide", "user:lou")
    await review(site, "hide", ann["player"]["wallet"])
    await review(site, "restore", ann["player"]["wallet"])
    await review(site, "approve", cy["ticket_id"])

    output = await audit(site.url)
    assert "Accepts: 9." in output
    assert "signed by every player: 6. Sound and witnessed: 1. Withheld: 2." in output
    assert "Entries that reviews hide: 2." in output
    assert "of a hidden round, or of another host's: 1." in output


@pytest.mark.slow
async def test_a_ladder_passes_with_a_hidden_match_and_an_unrated_one(site):
    for _ in range(6):
        await match(site, "ann", "bob")
    hidden = await match(site, "bob", "cy")
    await match(site, "cy", "ann")
    await review(site, "hide", hidden)
    assert [row["wins"] for row in (await site.get("/api/beads/ladder"))["rows"]].count(5) == 1
    assert "Accepts: 8." in await audit(site.url)


@pytest.mark.slow
async def test_events_pass_while_they_run_and_once_they_are_final(site):
    ann, bob, cy = await players(site, "ann", "bob", "cy")
    cup, unlisted = await ann.make(), await ann.make(listed=False, title="Ours")
    hidden = await cy.make(title="Rude")
    for player, every_steps in ((ann, 7), (ann, 8), (bob, 9), (cy, 10)):
        await player.play(cup, every_steps=every_steps)
    for event in (unlisted, hidden, await daily(site)):
        await bob.play(event)
    await ann.post(f"/{cup['id']}/removals", wallet=bob.address)
    await review(site, "hide", cy.address)

    output = await audit(site.url)
    assert "Withheld: 7." in output
    assert "Unlisted events, whose tables a stranger cannot find: 1." in output
    await settle(site, cup)
    assert "signed by every player: 4. Sound and witnessed: 0. Withheld: 3." in await audit(site.url)


@pytest.mark.slow
async def test_folder_games_pass_by_the_sites_rules_and_given_ones_come_first(tmp_path, clock):
    async with game_site(tmp_path, clock) as site:
        for name, strokes in (("ann", [5, 4]), ("bob", [3]), ("user:kim", [9]), ("cy", [3])):
            await golf_round(site, name, strokes, size="18")
        assert "came from the site" not in await audit(site.url, "--games", site.golf.parent)
        output = await audit(site.url)
        assert "came from the site, and ran in the sandbox: doors/1, golf/1." in output
        assert "signed by every player: 3. Sound and witnessed: 1." in output
        (site.golf / "parts/start.js").write_text("export const start = () => ({ holes: [0], next: 0 });")
        assert "rules: golf/1." in await audit(site.url, "--games", site.golf.parent, exit_code=2)


@pytest.mark.slow
@on_sqlite
@pytest.mark.parametrize("most_doubts", [3, 128])
async def test_a_site_passes_while_it_is_played_on_and_reviewed(site, proxy, monkeypatch, most_doubts):
    """With no second reading, each page must be matched to the log as it then was."""
    monkeypatch.setattr("leaderboard.audit.comparing.PAUSES_BEFORE_READING_AGAIN_S", ())
    monkeypatch.setattr("leaderboard.audit.comparing.MAX_DOUBTS", most_doubts)
    monkeypatch.setattr("leaderboard.audit.standings.Standings.page_rows", 2)
    rows = await three_rounds(site)
    [ann] = await players(site, "ann")
    cup, turns = await ann.make(), list(range(8, 16))

    async def play(address):
        if "/ladder" in address and "beads" in address:
            await match(site, "ann", "bob")
        elif cup["id"] in address:
            await ann.play(cup)
        elif turns and "room=" in address:
            await posted(site, f"player {turns[-1] % 5}", every_steps=turns.pop())
            if len(turns) % 4 == 0:
                await review(site, "hide", rows.pop()["ticket_id"])

    proxy.before = play
    assert "Accepts: 13." in await audit(proxy.url)


@on_sqlite
async def test_an_entry_that_is_restored_during_the_audit_is_checked_after_all(site, proxy):
    best, *_ = await three_rounds(site)
    await review(site, "hide", best["ticket_id"])

    async def restore(address):
        if address == "/api/games":
            await review(site, "restore", best["ticket_id"])

    proxy.before = restore
    assert "signed by every player: 3. Sound and witnessed: 0. Withheld: 0." in await audit(proxy.url)


@on_sqlite
async def test_the_sites_rate_limit_is_waited_out(site, monkeypatch):
    monkeypatch.setattr("leaderboard.log.records.PAGE_LEAVES", 1)
    monkeypatch.setattr("leaderboard.audit.visitor.LONGEST_PAUSE_S", 60)
    await three_rounds(site)
    await site.restart(rate_limit=2)
    pauses, report = [], Report(on_fault=pytest.fail, on_progress=str)

    async def pause(seconds):
        pauses.append(seconds)
        site.clock.advance(int(seconds * 1000))

    await Audit(RecordChecker(None), Catalog(built_in.GAMES), report, pause).run(site_address(site.url), None)
    assert (summary.exit_code(report), report.counts["accepts"], pauses[:2]) == (0, 3, [30, 30])


@on_sqlite
async def test_a_short_outage_is_waited_out_and_a_long_one_is_no_fault(site, proxy):
    await three_rounds(site)
    proxy.replace("", lambda body: web.Response(status=503) if len(proxy.asked) % 3 else body)
    await audit(proxy.url)
    proxy.lies = {"/ladder": lambda _: web.Response(status=502)}
    assert "failed 6 times: it answered with 502" in await audit(proxy.url, exit_code=2)


@pytest.mark.slow
@on_sqlite
async def test_a_site_under_a_sub_path_passes(site):
    await three_rounds(site)
    with under_sub_path(site) as url:
        assert "Accepts: 3." in await audit(f"{url}/play")


@on_sqlite
async def test_a_ladder_that_is_being_rebuilt_is_not_called_a_fault(site, monkeypatch):
    monkeypatch.setattr("leaderboard.ratings.rebuild.STALLED_S", 3600)
    await site.restart()
    await match(site, "ann", "bob")
    await site.database.write(decide, *addresses("ann"), "hide", "a test", site.clock())
    assert "/api/beads/ladder is still being worked out" in await audit(site.url, exit_code=2)


@on_sqlite
async def test_a_board_that_is_still_being_filled_is_not_called_a_fault(site, monkeypatch):
    """As the boards of days and weeks are, on a site that has just been upgraded."""
    with monkeypatch.context() as patch:
        count_some = projections.count_some
        patch.setattr(
            feed, "count_some", lambda db, projection: " day" in projection.name or count_some(db, projection)
        )
        patch.setattr(feed, "count_all", lambda *_: asyncio.sleep(0))
        await site.restart()
        await posted(site, "ann")
        assert "/boards/2027-01-15?" in await audit(site.url, exit_code=2)
    await projections.count_all(site.database, PROJECTIONS)
    await audit(site.url)


@on_sqlite
async def test_a_log_that_has_grown_extends_its_saved_checkpoints(site):
    file = await saved_checkpoint(site)
    rows = await three_rounds(site)
    assert "extends the saved checkpoint of 1 leaves" in await audit(
        site.url, "--since", file, "--save", file
    )
    assert file.read_text() == await (await site.http.get("/log/checkpoint")).text()

    proof = await (await site.http.get(f"/log/proofs/{rows[0]['ticket_id']}")).text()
    file.write_text(proof.replace("\n", "\r\n"), encoding="utf-16", newline="")
    await posted(site, "dee", level="easy")
    assert "extends the saved checkpoint of 4 leaves" in await audit(site.url, "--since", file)
