"""Ratings for any game, with draws, and their rebuilding beside live play."""

import asyncio
import random
from unittest.mock import patch

import pytest
from sqlalchemy import func, select

from leaderboard.accepts import entries
from leaderboard.accepts.projections import count_some
from leaderboard.accepts.records import read_record
from leaderboard.boards.ranking import SPANS, STANDINGS
from leaderboard.boards.selection import Selection
from leaderboard.moderation import review
from leaderboard.ratings import rebuild as rebuilding
from leaderboard.ratings import results
from leaderboard.ratings.ladder import HISTORY, RATINGS, Ladder
from leaderboard.ratings.rebuild import Superseded, outdated, rebuild, redo_stalled
from leaderboard.ratings.skill import Skill, after_match
from leaderboard.storage import lock
from tests.leaderboard.simulated import record

DUEL, TWIN = Ladder("duel/1"), Ladder("twin/1")
PLAYERS = [f"user:{number}" for number in range(7)]


def play(db, number, ladder=DUEL):
    chance = random.Random(number)
    first, second = chance.sample(PLAYERS, 2)
    result = chance.choice(["win", "draw", "loss"])
    ticket_id = f"{ladder.game[:4]}{number}"
    text = record(number, game=ladder.game, ticket_id=ticket_id, wallet=first, opponent=second, result=result)
    lock(db, entries.LOCK)
    entries.add(db, read_record(text))
    count_some(db, ladder)


def play_all(db, numbers, ladder=DUEL):
    for number in numbers:
        play(db, number, ladder)


def hide(db, number):
    review.decide(db, f"duel{number}", "hide", "", 0)


def everything(db, ladder):
    histories = [results.history_page(db, ladder, wallet, 1) for wallet in PLAYERS]
    return results.ladder_page(db, ladder, Selection(results.PAGE_ROWS)), [
        [row.seats for row in each.rows] for each in histories
    ]


@pytest.fixture(autouse=True)
def short_writes(monkeypatch):
    monkeypatch.setattr(rebuilding, "ROWS_A_WRITE", 6)


def test_a_draw_moves_the_weaker_up_and_the_stronger_down():
    strong, weak = Skill(), Skill()
    for _ in range(5):
        strong, weak = after_match(strong, weak, "win")
    drawn = after_match(strong, weak, "draw")
    assert (drawn[0].mu < strong.mu, drawn[1].mu > weak.mu) == (True, True)
    assert [(each.wins, each.draws, each.losses) for each in drawn] == [(5, 1, 0), (0, 1, 5)]
    assert after_match(weak, strong, "loss") == after_match(strong, weak, "win")[::-1]


async def test_a_rebuild_beside_play_equals_a_ladder_that_never_had_the_hidden_match(database):
    await database.write(play_all, range(20))
    await database.write(hide, 3)
    assert await database.read(results.find_result, DUEL, "duel3") is None

    played, write = 20, database.write

    async def play_between_its_writes(change, *arguments):
        nonlocal played
        writes.append(await write(change, *arguments))
        if len(writes) % 2:
            await write(play, played)
            played += 1
            page = await database.read(results.ladder_page, DUEL, Selection(results.PAGE_ROWS))
            assert sum(row.wins + row.draws + row.losses for row in page.rows) in (2 * played, 2 * played - 2)
        return writes[-1]

    writes = []
    with patch.object(database, "write", play_between_its_writes):
        assert await rebuild(database, DUEL) > 20

    await database.write(play_all, [number for number in range(played) if number != 3], TWIN)
    assert await database.read(everything, DUEL) == await database.read(everything, TWIN)
    for table in (HISTORY, RATINGS, STANDINGS, SPANS):
        editions = select(func.count(table.columns[0].distinct()))
        assert await database.read(lambda db, editions=editions: db.scalar(editions)) == 2


async def test_a_review_during_a_rebuild_is_not_lost_though_its_command_was_killed(database, monkeypatch):
    await database.write(play_all, range(12))
    rate = rebuilding.rate

    def rate_and_review(skills, matches):
        with database.transaction(write=True) as db:
            hide(db, 0)
        return rate(skills, matches)

    with patch.object(rebuilding, "rate", rate_and_review), pytest.raises(Superseded):
        await rebuild(database, DUEL)

    monkeypatch.setattr(rebuilding, "STALLED_S", 0.01)
    serving = asyncio.create_task(redo_stalled(database))
    async with asyncio.timeout(30):
        while await database.read(outdated):
            await asyncio.sleep(0.02)
    serving.cancel()
    await database.write(play_all, range(1, 12), TWIN)
    assert await database.read(everything, DUEL) == await database.read(everything, TWIN)


async def test_a_wallets_history_pages_from_the_newest(database, monkeypatch):
    await database.write(play_all, range(20))
    whole = await database.read(results.history_page, DUEL, PLAYERS[0], 1)
    monkeypatch.setattr(results, "PAGE_ROWS", 2)
    paged = [await database.read(results.history_page, DUEL, PLAYERS[0], page) for page in range(1, 11)]
    times = [row.accepted_at for page in paged for row in page.rows]
    assert times == sorted((row.accepted_at for row in whole.rows), reverse=True)
    assert len(times) == whole.total > 2
