"""Each way of cheating is caught and named, with exit code 1."""

import json

import pytest
from aiohttp import web
from msgspec.structs import replace
from sqlalchemy import delete, insert, update

from leaderboard.accepts.entries import ENTRIES
from leaderboard.accepts.records import read_record
from leaderboard.boards.ranking import STANDINGS
from leaderboard.boards.standings import reconsider
from leaderboard.competitions.events.schema import EVENTS
from leaderboard.competitions.terms import DAY_MS
from leaderboard.identity.hidden import HIDDEN
from leaderboard.log import leaves
from leaderboard.log.accepts import leaf_of
from leaderboard.log.aliases import Aliases
from leaderboard.moderation.review import decide
from leaderboard.ratings.ladder import RATINGS
from tests.leaderboard.audit.steps import (
    ALL_TIME,
    add_leaves,
    audit,
    faults,
    match,
    rewrite_log,
    run_sql,
    saved_checkpoint,
    stored_record,
    take_as_accepted,
    three_rounds,
)
from tests.leaderboard.competitions.events.players import daily, players, settle
from tests.leaderboard.rounds import ROOM, addresses, posted
from tests.leaderboard.site import Site

pytestmark = pytest.mark.databases("sqlite")


@pytest.fixture
async def rows(site):
    return await three_rounds(site)


def wallet(row):
    return row["player"]["wallet"]


def named(found, *parts):
    return any(all(str(part) in fault for part in parts) for fault in found)


def accepts_changed(change):
    return lambda logged: [
        (change(leaf) if isinstance(leaf, leaves.Accept) else leaf, about) for leaf, about in logged
    ]


async def test_an_entry_that_is_dropped_from_the_boards(site, rows):
    await run_sql(site, delete(STANDINGS).filter_by(wallet=wallet(rows[1])))
    found = await faults(site.url)
    for board in ("api/noku/boards/N1", "boards/all?", "-W", "boards/2027-01-15?"):
        assert named(found, board, f"leaves out {wallet(rows[1])}", rows[1]["ticket_id"], "at rank 2")


async def test_an_entry_that_is_dropped_from_a_later_page(site, rows, proxy, monkeypatch):
    monkeypatch.setattr("leaderboard.audit.standings.Standings.page_rows", 1)
    proxy.edit(ALL_TIME, lambda page: page.update(total=2, rows=[r for r in page["rows"] if r["rank"] < 3]))
    total, row = await faults(proxy.url)
    assert "counts 2 players, where the log gives 3" in total
    assert f"leaves out {wallet(rows[2])}" in row


async def test_a_score_that_is_changed_on_the_boards(site, rows):
    await run_sql(site, update(ENTRIES).filter_by(ticket_id=rows[0]["ticket_id"]).values(score=99))
    found = await faults(site.url)
    said = f"shows {wallet(rows[0])} with score 99, where the log gives score {rows[0]['score']}."
    assert [fault.endswith(said) for fault in found] == [True] * 4


async def test_a_score_that_is_changed_in_the_log_too(site, rows):
    best = rows[0]["ticket_id"]
    await run_sql(site, update(ENTRIES).filter_by(ticket_id=best).values(score=99))
    await rewrite_log(
        site, accepts_changed(lambda leaf: replace(leaf, score=99) if leaf.ticket_id == best else leaf)
    )
    [fault] = await faults(site.url)
    assert named([fault], best, f"is logged with the score 99, and its record has {rows[0]['score']}")


@pytest.mark.parametrize(
    ("forge", "said"),
    [
        (lambda record: record["verdict"].update(score=25), "disagrees with its request and ticket on"),
        (lambda record: record["moves"].pop(), "rejected as"),
        (lambda record: record.update(audience="another.example"), "rejected as bad_signature"),
    ],
)
async def test_a_forged_record_that_is_logged_and_ranked_like_any(site, rows, forge, said):
    record = await stored_record(site, ticket_id := rows[2]["ticket_id"])
    forge(record)
    async with Site(site.folder / "forger", site.clock) as forger:
        await take_as_accepted(forger, record)
        [fault] = await faults(forger.url)
    assert named([fault], ticket_id, "has a bad record", said)


async def test_two_ranks_that_are_swapped(rows, proxy):
    def swap(page):
        first, second = page["rows"][:2]
        page["rows"][:2] = second | {"rank": 1}, first | {"rank": 2}

    proxy.edit(ALL_TIME, swap)
    up, down = await faults(proxy.url)
    assert up.endswith(f"puts {wallet(rows[1])} at rank 1, where the log gives rank 2.")
    assert down.endswith(f"puts {wallet(rows[0])} at rank 2, where the log gives rank 1.")


async def test_a_lie_is_caught_on_a_board_that_is_being_played_on(site, rows, proxy):
    turns = iter(range(8, 99))

    async def play(address):
        if "boards/all?level=normal&room=" in address:
            await posted(site, "dee", every_steps=next(turns))

    proxy.before = play
    proxy.edit(ALL_TIME, lambda page: page["rows"][0].update(score=99))
    [fault] = await faults(proxy.url)
    assert "with score 99" in fault


async def test_an_entry_that_is_hidden_with_no_review(site, rows):
    def hide(db):
        db.execute(insert(HIDDEN).values(subject=rows[0]["ticket_id"]))
        reconsider(db, wallet(rows[0]))

    await site.database.write(hide)
    [fault] = await faults(site.url)
    assert named([fault], rows[0]["ticket_id"], "has its record withheld, and no review")


async def test_a_review_that_is_logged_and_not_followed(site, rows):
    await add_leaves(site, leaves.Review(action="hide", subject=rows[0]["ticket_id"], at=site.clock()))
    assert named(await faults(site.url), f"has {wallet(rows[0])}", "where the log does not put that player")


async def test_a_mark_of_review_that_was_never_given(rows, proxy):
    proxy.edit(ALL_TIME, lambda page: page["rows"][0].update(reviewed=True))
    assert named(await faults(proxy.url), wallet(rows[0]), "with reviewed True")


async def test_rows_on_tables_that_the_log_knows_nothing_of(site, rows, proxy):
    proxy.edit(
        r"boards/all\?level=hard&_size|/daily-.*/board", lambda page: page.update(total=1, rows=rows[:1])
    )
    found = await faults(proxy.url)
    assert named(found, "level=hard", f"has {wallet(rows[0])}")
    assert named(found, (await daily(site))["id"], f"has {wallet(rows[0])}")


async def test_a_board_that_is_no_longer_served(rows, proxy):
    proxy.replace(ALL_TIME, lambda _: web.Response(status=404))
    assert named(await faults(proxy.url), "is not served, and no review hides it")


@pytest.mark.parametrize(("later_rounds", "said"), [(0, "it has only 3"), (2, "it now begins with others")])
async def test_a_history_that_is_rewritten_without_an_entry(site, rows, later_rounds, said):
    since, gone = await saved_checkpoint(site), rows[0]["ticket_id"]
    await site.database.write(lambda db: db.execute(insert(HIDDEN).values(subject=gone)))
    await site.database.write(reconsider, wallet(rows[0]))
    await rewrite_log(site, lambda logged: [each for each in logged if each[1] != gone])
    for number in range(later_rounds):
        await posted(site, f"newcomer {number}", level="easy")

    await audit(site.url)
    kept = since.read_bytes()
    assert await faults(site.url, "--since", since, "--save", since) == [
        f"The log's history was rewritten: the saved checkpoint signs 4 leaves, and {said}."
    ]
    assert since.read_bytes() == kept


async def test_a_log_that_is_replaced_with_its_key(site):
    async with Site(site.folder / "successor", site.clock) as successor:
        [fault] = await faults(successor.url, "--since", await saved_checkpoint(site))
    assert "The saved checkpoint is not of this log" in fault


async def test_a_history_that_is_rewritten_during_the_audit(site, rows, proxy):
    async def rewrite(address):
        if address == "/api/games":
            await rewrite_log(site, lambda logged: logged[::-1])

    proxy.before = rewrite
    assert await faults(proxy.url) == ["The log's 4 leaves are not those that its checkpoint signs."]


async def test_a_log_that_is_not_the_one_signed(rows, proxy):
    lies = [
        (
            "/tile/entries/",
            lambda body: body.replace(b'"win"', b'"won"').replace(b"noku/1", b"noku/2"),
            "are not those",
        ),
        (
            "/tile/entries/",
            lambda body: body[: 2 + int.from_bytes(body[:2])],
            "holds 1 leaves, and should hold 4",
        ),
        ("/tile/0/", lambda body: body[::-1], "/log/tile/0/000.p/4 does not hold the hashes"),
        ("/checkpoint", lambda body: body.replace(b"\n4\n", b"\n3\n"), "signature is false"),
    ]
    for address, lie, said in lies:
        proxy.lies = {address: lie}
        [fault] = await faults(proxy.url)
        assert said in fault


async def test_a_full_tile_is_checked_at_every_level(site, proxy):
    await add_leaves(site, *(leaves.Review(action="hide", subject=f"#{n}", at=0) for n in range(600)))
    assert "Leaves: 601." in await audit(proxy.url)
    for tile in ("tile/0/001", "tile/1/000.p/2"):
        proxy.lies = {tile: lambda body: body[::-1]}
        assert await faults(proxy.url) == [f"/log/{tile} does not hold the hashes of the log's leaves."]


async def test_a_ticket_that_is_logged_twice(site, rows):
    await rewrite_log(site, lambda logged: [*logged, logged[-1]])
    assert named(await faults(site.url), "(leaf 4) already counted at leaf 3")


async def test_a_copy_that_is_given_another_alias_to_pass_for_an_original(site, proxy):
    await posted(site, "ann")
    copy = (await posted(site, "copier"))["entry"]["ticket_id"]
    await saved_checkpoint(site)
    served = (await site.get(f"/log/records?room={ROOM}"))["records"][-1]
    salts = dict.fromkeys(served["salts"], "00" * 16)
    forged = leaf_of(read_record(served["record"].encode()), Aliases(salts.get))
    await rewrite_log(site, accepts_changed(lambda leaf: forged if leaf.ticket_id == copy else leaf))
    proxy.edit("/log/records", lambda page: page["records"][-1].update(salts=salts))
    assert named(await faults(proxy.url), copy, "another alias than an earlier leaf")


async def test_a_rating_that_is_changed(site):
    await match(site, "ann", "bob")
    [bob] = addresses("bob")
    await run_sql(site, update(RATINGS).filter_by(wallet=bob).values(rating=2000, losses=0))
    [fault] = await faults(site.url)
    assert named(
        [fault], "The ladder /api/beads/ladder", f"shows {bob} with rating 2000, losses 0", "losses 1"
    )


async def test_a_player_who_is_dropped_from_a_running_event(site):
    ann, bob = await players(site, "ann", "bob")
    cup = await ann.make()
    await bob.play(cup)
    await run_sql(site, delete(STANDINGS).filter_by(wallet=bob.address))
    assert named(await faults(site.url), f"/api/events/{cup['id']}/board leaves out {bob.address}")


async def test_an_event_that_bends_its_terms_for_a_player(site):
    [ann] = await players(site, "ann")
    cup = await ann.make(tries=1)
    await ann.play(cup)
    seed = await site.database.read(lambda db: db.scalar(EVENTS.select().with_only_columns(EVENTS.c.seed)))
    await run_sql(site, update(EVENTS).values(tries=3, seed=seed ^ 1, ends_at=cup["ends_at"] + DAY_MS))
    other_seed = (await ann.play(cup))["ticket_id"]
    site.clock.advance(cup["ends_at"] - site.clock())
    await run_sql(site, update(EVENTS).values(seed=seed))
    late = (await ann.play(cup, every_steps=9))["ticket_id"]
    await run_sql(site, update(EVENTS).values(tries=1, ends_at=cup["ends_at"]))
    await settle(site, cup)

    tries, *entries = await faults(site.url)
    assert tries.endswith(f"counts 3 tries of {ann.address}, where its terms allow 1.")
    assert named(entries, other_seed, "has another seed or options")
    assert named(entries, late, "was not begun while it ran")


async def test_an_event_that_is_never_made_final_to_keep_its_records_back(site):
    [ann] = await players(site, "ann")
    cup = await ann.make()
    ticket_id = (await ann.play(cup))["ticket_id"]
    await run_sql(site, update(EVENTS).values(ends_at=cup["ends_at"] + 365 * DAY_MS))
    site.clock.advance(15 * DAY_MS)
    await posted(site, "bob")
    [fault] = await faults(site.url)
    assert named([fault], ticket_id, "has its record withheld")


async def test_a_final_event_that_withholds_or_changes_its_setup(site, proxy):
    [ann] = await players(site, "ann")
    await settle(site, await ann.make())
    proxy.edit("/log/records", lambda page: page.update(records=[]))
    assert named(await faults(proxy.url), "Leaf 2 has its record withheld")
    proxy.edit("/log/records", lambda page: page["records"][-1].update(record=json.dumps({"seed": 1})))
    assert named(await faults(proxy.url), "is not the setup that the event's terms name")


@pytest.mark.slow
async def test_a_restore_fails_the_checkpoints_whose_leaves_it_lost(site, rows):
    kept = (await saved_checkpoint(site)).rename(site.folder / "earlier")
    site.command("backup", site.folder / "backup")
    await site.database.write(decide, wallet(rows[0]), "hide", "a test", site.clock())
    lost = await saved_checkpoint(site)
    await site.stop()
    site.command("restore", site.folder / "backup", "--replace")
    await site.start()

    assert "which lost none of those leaves" in await audit(site.url, "--since", kept)
    [fault] = await faults(site.url, "--since", lost)
    assert fault.endswith("it now begins with others. The site says that this is a new log.")
