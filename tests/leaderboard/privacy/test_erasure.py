"""A player is forgotten, at their own request or by the operator."""

import asyncio
from importlib import import_module

import pytest

from leaderboard.accepts import entries
from leaderboard.accepts.feed import FEED
from leaderboard.accepts.records import read_record
from leaderboard.erasure.routes import MESSAGE
from leaderboard.log import leaves
from leaderboard.moderation.routes import SCANNER
from leaderboard.web.app_keys import VERIFIER
from tests.leaderboard.audit.proxy import Proxy
from tests.leaderboard.audit.steps import audit, faults, match, other_hosts_round, review
from tests.leaderboard.competitions.events.players import daily, players, read, table
from tests.leaderboard.competitions.tournaments.cup import Cup, address
from tests.leaderboard.live.players import Game
from tests.leaderboard.log.reading import logged, raw_leaves
from tests.leaderboard.privacy.crawling import crawl, every_table, holding
from tests.leaderboard.rounds import ROOM, posted, signed_card, standings
from tests.leaderboard.stored_site import StoredSite
from tests.support.games import WIPE_OUT
from tests.support.wallets import Wallet

on_sqlite = pytest.mark.databases("sqlite")

ANN, BOB = address("ann"), address("bob")


@pytest.fixture(autouse=True)
def commands_keep_the_sites_time(monkeypatch, clock):
    monkeypatch.setattr(import_module("leaderboard.cli.erase"), "wall_clock", clock)


async def signed_request(site, name="ann", **changes):
    about = await site.get("/api/site")
    terms = {"audience": about["audience"], "signed_at": about["now"]} | changes
    signature = Wallet(name).sign(MESSAGE.format(**terms))
    return {"wallet": ANN, "signed_at": terms["signed_at"], "signature": signature}


async def erase(site, player=ANN, **how):
    return await asyncio.to_thread(site.command, "erase", player, "--yes", **how)


async def ladder(site):
    return {row["player"]["wallet"]: row["rating"] for row in (await site.get("/api/beads/ladder"))["rows"]}


async def take_part_in_everything(site):
    """Ann does. Gives the ids of it all."""
    ann, bob = await players(site, "ann", "bob")
    await site.post("/api/cards", **await signed_card(site, "ann", "Annabel", motto="Ann was here"))
    await site.post(
        "/api/guests", wallet=ANN, signature=ann.wallet.sign("This is a guest key, kept in a browser.")
    )
    own = await posted(site, "ann", level="easy")
    await posted(site, "ann")
    await posted(site, "bob", every_steps=9)
    await review(site, "approve", own["ticket_id"])
    for action in ("hide", "restore"):
        await asyncio.to_thread(site.review, action, f"card:{ANN}", "--reason", f"Is {ANN} rude?")
    await site.post("/api/reports", subject=BOB, ground="other", pass_key=ann.key)
    await site.post("/api/reports", subject=own["ticket_id"], ground="other", note=ANN, pass_key=bob.key)

    events = [await ann.make(title="Annabel's cup"), await bob.make(), await daily(site)]
    for event in events:
        await ann.play(event)
        await bob.play(event, every_steps=9)
    await ann.ticket(events[0])
    await bob.post(f"/{events[1]['id']}/removals", wallet=ANN)
    events.append(await ann.post("/challenges", ticket_id=own["ticket_id"]))

    await match(site, "bob", "ann")
    await match(site, "cy", "ann")
    declined = await Game.meet(site, "ann", "bob")
    await declined.amber.send("decline")
    await declined.slate.until(status="called_off")
    won = await Cup.start(site, ["ann", "bob"], format="knockout")
    final = await won.win("ann")
    coming = await Cup.make(site)
    await coming.post("ann", "sign-ups")
    made = await site.post(
        "/api/tournaments",
        terms={"title": "Annabel's open", "game": "beads/1", "starts_at": site.clock() + 3_600_000},
        **{"pass": ann.key},
    )
    invitation = await site.post("/api/beads/invitations", pass_key=ann.key)
    await site.app[SCANNER].scan()
    accepts = (await logged(site, leaves.Accept)).values()
    others = [won.id, coming.id, made["id"], final.id, declined.id, invitation["id"], ROOM, BOB]
    return [*(leaf.ticket_id for leaf in accepts), *(event["id"] for event in events), *others], won, final


@pytest.mark.slow
async def test_no_route_and_no_table_names_a_player_who_asked_to_be_forgotten(site):
    names, cup, final = await take_part_in_everything(site)
    ratings, history = await ladder(site), await site.get(f"/api/beads/players/{BOB}")
    secrets = [ANN, "Annabel", "Ann was here", final.amber.state["ticket"]["text"]]
    assert len(holding(every_table(site), *secrets)) > 15
    assert len(holding(await crawl(site, names), *secrets)) > 15

    await site.post("/api/erasures", **await signed_request(site))

    assert holding(every_table(site), *secrets) == []
    assert holding(await crawl(site, names), *secrets) == []
    assert await site.get(f"/api/players/{ANN}") == {"wallet": ANN, "guest": False, "card": None}
    watcher = await final.join()
    await watcher.until(players=lambda both: ANN not in str(both))
    assert holding({"match": str(watcher.state)}, *secrets) == []

    del ratings[ANN]
    assert await ladder(site) == ratings
    kept = await site.get(f"/api/beads/players/{BOB}")
    [stand_in] = {seat["player"]["wallet"] for row in kept["rows"] for seat in row["seats"]} - {BOB}
    assert stand_in.startswith("deleted:")
    assert [row["moves"] for row in kept["rows"]] == [row["moves"] for row in history["rows"]]
    assert [row["wallet"] for row in (await cup.view())["standings"]] == [stand_in, BOB]
    assert await standings(site) == [BOB]
    assert "Players whose data was deleted: 1." in await audit(site.url)

    await asyncio.to_thread(site.command, "rebuild-ladder")
    assert await ladder(site) == ratings


@on_sqlite
async def test_a_player_who_comes_back_starts_afresh_and_leads_to_none_of_their_earlier_leaves(site):
    await match(site, "ann", "bob")
    card, request = await signed_card(site, "ann", "Ann"), await signed_request(site)
    await site.post("/api/erasures", **request)
    await site.post("/api/cards", status=409, **card)
    await posted(site, "ann")
    await site.post("/api/erasures", **request)

    before, after = (await logged(site, leaves.Accept)).values()
    assert after.player not in (before.player, before.opponent)
    assert await standings(site) == [ANN]
    await audit(site.url)
    await site.post("/api/erasures", **await signed_request(site))
    assert "Players whose data was deleted: 2." in await audit(site.url)


@on_sqlite
async def test_only_a_fresh_signature_of_the_players_own_for_this_site_erases(site):
    await posted(site, "ann")
    for wrong in ({"name": "bob"}, {"audience": "another.example"}, {"signed_at": site.clock() - 600_001}):
        await site.post("/api/erasures", status=403, **await signed_request(site, **wrong))
    await site.post("/api/cards/deletions", status=403, **await signed_request(site))
    assert await standings(site) == [ANN]


async def test_a_match_must_be_over_first(site):
    game = await Game.start(site, "ann", "bob")
    assert (
        "not over" in (await site.post("/api/erasures", status=409, **await signed_request(site)))["detail"]
    )
    assert "not over" in await erase(site, exit_code=1)
    await game.finish(WIPE_OUT)
    await site.post("/api/erasures", **await signed_request(site))
    assert [*await ladder(site)] == [BOB]


async def test_the_command_asks_first_and_erases_one_user_alone(site):
    for name, every_steps in (("user:kim", 7), ("user:kimberly", 9)):
        ticket_id = await other_hosts_round(site, name, every_steps)
        await review(site, "approve", ticket_id)
    assert "Erase this player for good?" in await asyncio.to_thread(
        site.command, "erase", "user:kim", exit_code=1
    )
    assert len(await standings(site)) == 2
    assert "Entries affected: 1." in await erase(site, "user:kim")
    assert await standings(site) == ["user:kimberly"]
    assert "holds nothing" in await erase(site, "user:kim")
    assert "a wallet's address" in await erase(site, "kim", exit_code=2)
    await audit(site.url)


@on_sqlite
async def test_what_is_hidden_or_a_copy_stays_so_and_a_challenge_keeps_its_answers(site):
    ann, bob = await players(site, "ann", "bob")
    original = (await posted(site, "ann"))["ticket_id"]
    await posted(site, "copier")
    challenge = await ann.post("/challenges", ticket_id=original)
    await bob.play(challenge, every_steps=9)
    await match(site, "cy", "dee")
    await review(site, "hide", address("cy"))
    for name in ("ann", "cy"):
        await erase(site, address(name))

    assert (await standings(site), await ladder(site)) == ([], {})
    assert (await read(site, challenge))["to_beat"]["player"]["wallet"].startswith("deleted:")
    assert [wallet for wallet, _ in await table(site, challenge)] == [BOB]
    assert "data was deleted" in (await site.get(f"/api/noku/entries/{original}", status=404))["detail"]
    await audit(site.url, "--event", challenge["id"])


@on_sqlite
async def test_accepts_that_the_feed_brings_later_or_again_do_not_bring_the_player_back(site, monkeypatch):
    await posted(site, "ann", level="easy")
    with monkeypatch.context() as patch:
        patch.setattr(entries, "add", lambda *_: None)
        await posted(site, "ann")
        await (await Game.start(site, "bob", "ann")).finish(WIPE_OUT)
        await site.app[FEED].read_to_the_end()
    await erase(site)

    texts = [each.record for each in (await site.app[VERIFIER].accepted()).rounds]
    assert len(texts) == 3
    await site.database.write(site.app[FEED]._store, [*map(read_record, texts)])
    assert holding(every_table(site), ANN) == []
    assert [*await ladder(site)] == [BOB]
    await audit(site.url)


@on_sqlite
async def test_an_erasure_that_the_log_does_not_tell_of_is_a_fault(site):
    await posted(site, "ann", level="easy")
    async with Proxy(site) as proxy:
        proxy.edit("/log/records", lambda page: page["records"][-1].update(record=None, withheld="erased"))
        assert "has its record withheld" in (await faults(proxy.url))[0]


@pytest.mark.slow
@on_sqlite
async def test_on_a_released_site_only_the_older_leaves_still_name_the_player(tmp_path, clock):
    async with StoredSite("site-0.2", tmp_path, clock) as site:
        older = len(await raw_leaves(site))
        cup = Cup(site, site.facts["tournament"])
        for name in ("ann", "bob"):
            await cup.signed_in(name)
        await cup.wait()
        await cup.win("bob")
        await posted(site, "ann", level="easy", every_steps=5)
        await review(site, "restore", address("cheat"))
        await audit(site.url, "--games", site.settings.games)

        await erase(site)
        accepts = (await logged(site, leaves.Accept)).values()
        names = [*(leaf.ticket_id for leaf in accepts), site.facts["event"], site.facts["tournament"], BOB]
        named = holding(await crawl(site, names, first_leaf=older), ANN)
        assert named == []
        assert holding(every_table(site), ANN) == ["log_leaves"]
        assert {ANN, BOB} & {*await ladder(site)} == {BOB}
        await audit(site.url, "--games", site.settings.games)


@on_sqlite
async def test_a_running_tournament_goes_on_without_the_player(site):
    cup = await Cup.start(site, ["ann", "bob", "cy", "dee"], rounds=2)
    with_ann = await cup.answer_call("ann")
    assert "not over" in await erase(site, exit_code=1)
    await with_ann.get_ready()
    await with_ann.finish(WIPE_OUT)
    await cup.wait()
    await erase(site)
    await cup.win("bob")

    view = await cup.view()
    assert (view["round"], ANN in str(view)) == (2, False)
    assert [each["status"] for each in view["entrants"] if "deleted:" in each["wallet"]] == ["withdrawn"]
    await audit(site.url)
