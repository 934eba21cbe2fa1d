"""A pair's sixth and later meetings in a day."""

from itertools import count

import pytest
from sqlalchemy import delete, update

from leaderboard.accepts import entries
from leaderboard.accepts.projections import count_some
from leaderboard.accepts.records import read_record
from leaderboard.boards.selection import Selection
from leaderboard.ratings import meetings, results
from leaderboard.ratings.ladder import Ladder
from leaderboard.ratings.meetings import DAY_MS
from leaderboard.ratings.rebuild import rebuild
from leaderboard.storage import lock
from tests.leaderboard.simulated import record

LADDER = Ladder("duel/1")
MIDNIGHT = 20_000 * DAY_MS


@pytest.fixture
def meet(database):
    """Plays a match that the first player wins, and says whether it was rated."""
    numbers = count(1)

    def play(first="user:ada", second="user:ben", at_ms=MIDNIGHT, **more):
        text = record(next(numbers), game="duel/1", wallet=first, opponent=second, accepted_at=at_ms, **more)
        with database.transaction(write=True) as db:
            lock(db, entries.LOCK)
            entries.add(db, match := read_record(text))
            count_some(db, LADDER)
            return results.find_result(db, LADDER, match.verdict.ticket_id).rated

    return play


def history(db):
    return results.history_page(db, LADDER, "user:ada", 1)


async def test_the_sixth_meeting_is_shown_and_moves_nothing_through_a_rebuild(database, meet):
    assert [meet() for _ in range(5)] == [True] * 5
    before = await database.read(results.ladder_page, LADDER, Selection(results.PAGE_ROWS))
    assert [meet("user:ben", "user:ada"), meet()] == [False, False]
    assert await database.read(results.ladder_page, LADDER, Selection(results.PAGE_ROWS)) == before
    shown = await database.read(history)
    assert shown.total == len(shown.rows) == 7
    assert [seat.change for seat in shown.rows[0].seats] == [0, 0]

    assert await rebuild(database, LADDER) == 5
    assert await database.read(history) == shown


async def test_the_count_is_of_one_pair_in_one_day_outside_the_operators_tournaments(database, meet):
    await database.write(meetings.exempt, "tournament:operators")
    assert all(meet(context="tournament:operators") for _ in range(6))
    assert all(meet(context=context) for context in ("match:1", *["tournament:players"] * 4))
    assert not meet(at_ms=MIDNIGHT + DAY_MS - 1)
    assert not meet(context="tournament:players")
    assert meet(context="tournament:operators")
    assert meet(second="user:cy")
    assert meet(at_ms=MIDNIGHT + DAY_MS)


async def test_a_match_in_which_a_player_never_moved_ranks_nobody_and_is_no_meeting(database, meet):
    await database.write(meetings.exempt, "tournament:operators")
    unplayed = [
        {"moves": 0},
        {"moves": 1},
        {"flips": 0, "opponent_flips": 9},
        {"flips": 9, "opponent_flips": 0},
    ]
    assert not any(meet(signals=signals) for signals in unplayed)
    assert not meet(signals={"moves": 1}, context="tournament:operators")
    for _ in ("as they came", "rebuilt"):
        shown = await database.read(history)
        assert (shown.standing, len(shown.rows)) == (None, 5)
        assert (await database.read(results.ladder_page, LADDER, Selection(results.PAGE_ROWS))).total == 0
        assert await rebuild(database, LADDER) == 0
    assert meet(signals={"flips": 1, "opponent_flips": 1})
    assert [meet(signals={"moves": 2}) for _ in range(5)] == [True] * 4 + [False]


@pytest.mark.databases("sqlite")
async def test_matches_from_before_the_upgrade_stay_rated_and_are_not_counted(database, meet):
    for _ in range(7):
        meet()
    with database.transaction(write=True) as db:
        db.execute(delete(meetings.MEETINGS))
        db.execute(update(meetings.START).values(last_entry_before=7))
    assert [meet() for _ in range(6)] == [True] * 5 + [False]
    assert await rebuild(database, LADDER) == 12
