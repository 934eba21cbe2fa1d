"""Tie-breaks, overall tables, friends, shared secrets and archived games."""

import json
import random

import pytest
from sqlalchemy import event as sql_events
from sqlalchemy import update
from sqlalchemy.engine import Engine

from leaderboard.accepts.entries import ENTRIES
from leaderboard.accepts.feed import FEED
from leaderboard.competitions.events.settling import SETTLE_MS
from tests.leaderboard.audit.steps import audit, faults, review, run_sql, stored_record
from tests.leaderboard.catalog.games import GameSite
from tests.leaderboard.competitions.events.players import HOUR_MS, daily, players, read, settle
from tests.support.folders import DOORS, add_game
from tests.support.wallets import Wallet, submission

SAYING = """
    export const start = () => ({ said: [0, 0, 0, 0] });
    export function play(state, [, ...numbers]) { state.said = numbers; }
    export const score = ({ said }) => said[0];
    export const stats = ({ said }) => ({ coins: said[3], time_ms: said[1], stars: said[2] });
"""
"""Its one move says the score, the time, the stars and the coins."""
STATS = {"coins": {}, "time_ms": {"best": "low"}, "stars": {"best": "high"}}
OPTIONS = {"level": ["1", "2", "3"], "mode": ["easy", "hard"]}
NAMES = {Wallet(name).address: name for name in ("ann", "bob", "cy", "di", "ed")}


def write_games(games, **more):
    for name, best in (("race/1", "high"), ("golf/1", "low")):
        add_game(
            games,
            name,
            SAYING,
            **{"best": best, "stats": STATS, "options": OPTIONS, "overall": "level"} | more,
        )
    add_game(games, "doors/1", DOORS, hidden=True, clock_ms=60_000, daily={"tries": 1, "shared": True})


@pytest.fixture
async def site(tmp_path, clock, database_url, stalls_are_no_outage, monkeypatch):
    monkeypatch.setattr("leaderboard.audit.comparing.PAUSES_BEFORE_READING_AGAIN_S", (0,))
    write_games(tmp_path / "games")
    async with GameSite(tmp_path, clock, database=database_url, games=tmp_path / "games") as running:
        yield running


async def post(site, issued, name, *said):
    site.clock.advance(10)
    moves = [[0, *said, 0, 0, 0][:5]]
    body = submission(issued, moves, Wallet(name), said[0])
    return await site.post(f"/api/games/{issued['game']}/scores", **body)


async def play(site, name, *said, game="race/1", **options):
    issued = await site.post(f"/api/games/{game}/tickets", wallet=Wallet(name).address, options=options)
    return await post(site, issued, name, *said)


async def rows(site, path, *fields):
    found = (await site.get(path if path[0] == "/" else f"/api/games/{path}"))["rows"]
    names = [NAMES[row["player"]["wallet"]] for row in found]
    return (
        [(name, *(row[field] for field in fields)) for name, row in zip(names, found, strict=True)]
        if fields
        else names
    )


def listed(*names):
    return ",".join(Wallet(name).address for name in names)


async def test_stats_break_ties_in_the_order_written_and_the_audit_holds_a_row_to_them(site):
    await play(site, "ann", 5, 900, 3, 99)
    await play(site, "bob", 5, 800, 1)
    await play(site, "cy", 5, 800, 2)
    await play(site, "di", 6, 5000)
    last = await play(site, "ed", 5, 800, 2, 7)
    for period in ("all", "day"):
        assert await rows(site, f"race/1/boards/{period}") == ["di", "cy", "ed", "bob", "ann"]
    assert last["entry"]["stats"] == {"coins": 7, "time_ms": 800, "stars": 2}
    assert (await rows(site, "race/1/boards/all", "stats"))[2] == ("ed", last["entry"]["stats"])
    assert (await play(site, "ann", 5, 700))["entry"]["rank"] == 2

    games = ("--games", site.settings.games)
    await audit(site.url, *games)
    forged = json.dumps({"coins": 8, "time_ms": 800, "stars": 2})
    await run_sql(site, update(ENTRIES).filter_by(ticket_id=last["ticket_id"]).values(stats=forged))
    assert "'coins': 8" in (await faults(site.url, *games))[0]


async def test_an_overall_table_adds_up_each_players_best_rounds(site):
    for game in ("race/1", "golf/1"):
        for name, level, *said in [
            *(("ann", "1", 4, 10), ("ann", "1", 6, 20), ("ann", "2", 3, 30)),
            *(("bob", "1", 9, 40), ("cy", "2", 2, 5), ("cy", "3", 5, 5)),
        ]:
            await play(site, name, *said, game=game, level=level)
        await play(site, "di", 50, game=game, mode="hard")
    assert await rows(site, "race/1/overall", "score", "boards") == [
        ("bob", 9, 1),
        ("ann", 9, 2),
        ("cy", 7, 2),
    ]
    assert await rows(site, "golf/1/overall", "score", "boards") == [
        ("cy", 7, 2),
        ("ann", 7, 2),
        ("bob", 9, 1),
    ]
    assert (await rows(site, "golf/1/overall", "stats"))[1] == ("ann", {"time_ms": 40, "stars": 0})
    assert await rows(site, "race/1/overall?mode=hard", "score") == [("di", 50)]
    assert await rows(site, "race/1/overall?size=2&page=2", "rank") == [("cy", 3)]
    assert (await site.get(f"/api/games/race/1/overall?around={listed('ann')}"))["rank"] == 2
    await site.get("/api/games/race/1/overall?mode=other", status=404)
    await site.get("/api/games/doors/1/overall", status=404)


async def test_an_overall_table_that_comes_later_follows_reviews_and_erasure_and_passes_the_audit(site):
    write_games(site.settings.games, overall=None)
    await site.restart()
    chance, played = random.Random(0), []
    for _ in range(24):
        name, level, score = chance.choice([*NAMES.values()]), chance.choice("123"), chance.randrange(2**52)
        played.append((name, level, score, (await play(site, name, score, level=level))["ticket_id"]))
    write_games(site.settings.games)
    await site.restart()
    await site.app[FEED].count_what_is_stored()

    hidden, approved = (
        max(played, key=lambda each: each[2]),
        next(each for each in played if each[0] == "bob"),
    )
    await review(site, "hide", hidden[3])
    await review(site, "approve", approved[3])
    site.command("erase", Wallet("cy").address, "--yes")
    counted = [each for each in played if each != hidden and each[0] != "cy"]
    best = {(name, level): score for name, level, score, _ in sorted(counted)}
    totals = {name: sum(best.get((name, level), 0) for level in "123") for name, _ in best}
    assert await rows(site, "race/1/overall", "score") == sorted(totals.items(), key=lambda each: -each[1])
    assert await rows(site, "race/1/overall?reviewed=1", "score") == [("bob", approved[2])]
    await audit(site.url, "--games", site.settings.games)


@pytest.mark.databases("sqlite")
async def test_the_audit_finds_a_player_missing_from_an_overall_table(site, monkeypatch):
    await play(site, "ann", 4)
    monkeypatch.setattr("leaderboard.boards.overall._stand", lambda *_: None)
    await play(site, "bob", 5)
    assert all("/overall" in fault for fault in await faults(site.url, "--games", site.settings.games))


async def test_any_board_can_show_some_players_alone_at_their_true_ranks(site):
    for score, name in enumerate(NAMES.values()):
        await play(site, name, score)
    friends = f"players={listed('ann', 'di', 'nobody', 'bob')}"
    for path in ("race/1/boards/week", "race/1/overall"):
        assert await rows(site, f"{path}?{friends}", "rank") == [("di", 2), ("bob", 4), ("ann", 5)]
        assert await rows(site, f"{path}?{friends}&size=2&page=2") == ["ann"]
        assert await rows(site, f"{path}?{friends}&size=1&around={listed('bob')}") == ["bob"]
        assert (await site.get(f"/api/games/{path}?{friends}"))["total"] == 3
    assert await rows(site, "race/1/boards/all?players=") == []
    await site.get(f"/api/games/race/1/boards/all?players={listed(*range(102))}", status=400)
    await site.get("/api/games/race/1/boards/all?players=ann", status=400)


async def test_an_events_table_and_a_challenge_follow_the_tie_breaks(site):
    ann, bob, cy = await players(site, "ann", "bob", "cy")
    challenge = await ann.post("/challenges", ticket_id=(await play(site, "ann", 5, 800))["ticket_id"])
    told = [
        (await post(site, await player.ticket(challenge), player.name, 5, time_ms))["entry"]
        for player, time_ms in ((bob, 900), (bob, 800), (cy, 700))
    ]
    assert [(each["challenge"], each["to_beat"]) for each in told] == [("lost", 5), ("tied", 5), ("won", 5)]
    assert await rows(site, f"/api/events/{challenge['id']}/board") == ["cy", "bob"]
    await audit(site.url, "--games", site.settings.games, "--event", challenge["id"])


async def test_a_shared_secret_is_one_for_all_and_reaches_nobody_before_the_day_is_final(site):
    ann, bob = await players(site, "ann", "bob")
    day, heard, moves = await daily(site, "doors/1"), [], [[0, 0], [0, 1]]
    for player in (ann, bob):
        heard.append(issued := await player.ticket(day))
        for length in (0, 1, 2):
            heard.append(
                await site.post("/api/games/doors/1/moves", ticket=issued["ticket"], moves=moves[:length])
            )
        body = submission(issued, moves, player.wallet, heard[-1]["score"])
        heard += [await site.post("/api/games/doors/1/scores", **body) for _ in range(2)]
    await ann.ticket(day, status=409)
    (_, first), (_, second) = await rows(site, f"/api/events/{day['id']}/board", "score")
    assert first == second
    secret = (await stored_record(site, issued["ticket_id"]))["verdict"]["secret"]

    async def places_with_the_secret():
        await audit(site.url, "--games", site.settings.games)  # It waits for the log to hold every leaf.
        paths = [
            f"/api/events/{day['id']}{end}"
            for end in ("", f"?wallet={bob.address}", "/board", "/board/records.jsonl")
        ]
        paths += [
            "/api/events/today",
            "/log/records?from=0&to=100",
            f"/api/games/doors/1/entries/{issued['ticket_id']}",
        ]
        paths += ["/api/games/doors/1/boards/all/records.jsonl", f"/log/entries/{issued['ticket_id']}"]
        return [path for path in paths if secret in await (await site.http.get(path)).text()]

    assert secret not in json.dumps(heard)
    assert await places_with_the_secret() == []
    await settle(site, day)
    assert len(await places_with_the_secret()) >= 3
    (tomorrow,) = await players(site, "ann")
    assert (await tomorrow.ticket(await daily(site, "doors/1")))["secret_hash"] != issued["secret_hash"]


async def test_an_event_is_final_at_its_end_once_every_ticket_is_posted(site):
    (ann,) = await players(site, "ann")
    posted, unposted = [await ann.make(game="race/1", title=title) for title in "AB"]
    site.clock.advance(HOUR_MS - 1000)
    assert (await post(site, await ann.ticket(posted), "ann", 5))["entry"]["rank"] == 1
    await ann.ticket(unposted)
    site.clock.advance(1000 + SETTLE_MS)
    await settle(site)
    assert [(await read(site, each))["phase"] for each in (posted, unposted)] == ["finished", "closing"]


@pytest.mark.databases("sqlite")
async def test_an_archived_game_keeps_its_boards_and_takes_nothing_new(site):
    (ann,) = await players(site, "ann")
    entry = await play(site, "ann", 5)
    under_way = await site.post("/api/games/race/1/tickets", wallet=Wallet("bob").address)
    add_game(site.settings.games, "race/1", SAYING, stats=STATS, options=OPTIONS, archived=True)
    add_game(site.settings.games, "golf/1", SAYING, stats=STATS, options=OPTIONS, daily=False)
    await site.restart()
    await post(site, under_way, "bob", 6)
    assert await rows(site, "race/1/boards/all") == ["bob", "ann"]
    await site.get(f"/api/games/race/1/entries/{entry['ticket_id']}")
    assert (
        "archived" in (await site.post("/api/games/race/1/tickets", wallet=ann.address, status=409))["detail"]
    )
    await ann.make(game="race/1", status=409)
    await ann.post("/challenges", ticket_id=entry["ticket_id"], status=409)
    assert [each["game"] for each in (await site.get("/api/events/today"))["dailies"]] == [
        "noku/1",
        "doors/1",
    ]


@pytest.mark.databases("sqlite")
async def test_today_takes_as_many_queries_for_several_games_as_for_one(site):
    ann, bob = await players(site, "ann", "bob")
    counts, asked = [], []

    def note(_db, _cursor, statement, *_):
        if "standing" in statement or "event_tries.wallet" in statement:
            asked.append(statement)

    for game in ("race/1", "golf/1"):
        await post(site, await ann.ticket(await daily(site, game)), "ann", 5)
        sql_events.listen(Engine, "before_cursor_execute", note)
        today = await site.get(f"/api/events/today?wallet={bob.address}")
        sql_events.remove(Engine, "before_cursor_execute", note)
        counts.append(len(asked))
        asked.clear()
    assert counts[0] == counts[1] > 0
    assert [each["game"] for each in today["dailies"] if each["leader"]] == ["golf/1", "race/1"]
