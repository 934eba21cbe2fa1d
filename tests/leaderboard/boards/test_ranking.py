from contextlib import contextmanager
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from leaderboard.accepts.records import MAX_SCORE
from leaderboard.boards import ranking
from leaderboard.boards.board import Board, period_at
from leaderboard.boards.ranking import BLOCK, SECTION, Ranking, Standing

BOARDS = {1: Board("game/1", "", "low"), -1: Board("game/1", "", "high")}
WALLETS = [f"wallet {number}" for number in range(16)]
SCORE_AND_TIME = st.tuples(
    st.sampled_from([-MAX_SCORE, -1, 0, 256, MAX_SCORE]), st.sampled_from([1, 255, 256])
)
CHANGES = st.lists(
    st.tuples(
        st.sampled_from([1, -1]), st.sampled_from(WALLETS), st.none() | SCORE_AND_TIME | SCORE_AND_TIME
    ),
    min_size=30,
    max_size=60,
)


@contextmanager
def undone(database):
    with database.transaction(write=True) as db:
        yield db
        db.rollback()


@settings(max_examples=10, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(changes=CHANGES, loaded=st.integers(0, len(WALLETS)))
@patch.dict(ranking.MAX_ROWS, {BLOCK: 2, SECTION: 4})
def test_it_equals_a_sorted_list(database, changes, loaded):
    plain = {sign: {wallet: (0, 0, -n) for n, wallet in enumerate(WALLETS[:loaded], 1)} for sign in BOARDS}
    with undone(database) as db:
        rankings = {sign: Ranking(db, board.name) for sign, board in BOARDS.items()}
        for sign, ranks in rankings.items():
            ranks.load(
                Standing(BOARDS[sign].place(key[0], None, *key[1:]), wallet, key[2])
                for wallet, key in plain[sign].items()
            )
            ranks.index(ranks.places())
        for entry, (sign, wallet, result) in enumerate(changes):
            if result:
                rankings[sign].put(
                    Standing(BOARDS[sign].place(result[0], None, result[1], entry), wallet, entry)
                )
                plain[sign][wallet] = (sign * result[0], result[1], entry)
            else:
                rankings[sign].remove(wallet)
                plain[sign].pop(wallet, None)

        for sign, ranks in rankings.items():
            order = sorted(plain[sign], key=plain[sign].get)
            assert ranks.size() == len(order)
            for wallet in WALLETS:
                assert ranks.rank(wallet) == (order.index(wallet) + 1 if wallet in order else None)
            for skip in range(len(order) + 1):
                page = [(rank, standing.wallet) for rank, standing in ranks.page(skip + 1, 3)]
                assert page == list(enumerate(order, 1))[skip : skip + 3]


@pytest.mark.databases("sqlite")
@patch.dict(ranking.MAX_ROWS, {BLOCK: 8, SECTION: 128})
def test_friends_and_the_last_of_many_ties_are_found_without_visiting_all_or_their_blocks(database):
    ties, instructions = 3000, []
    with undone(database) as db:
        ranks = Ranking(db, "ties")
        for entry in range(ties):
            ranks.put(Standing(BOARDS[1].place(23, None, 0, entry), str(entry), entry))

        db.connection.driver_connection.set_progress_handler(lambda: instructions.append(1), 1)
        assert ranks.rank(str(ties - 1)) == ties
        assert [standing.entry for _, standing in ranks.page(ties, 5)] == [ties - 1]
        assert [standing.entry for standing in ranks.among([*map(str, range(25)), "nobody"])] == [*range(25)]
    assert len(instructions) < ties


@pytest.mark.parametrize(
    ("at_ms", "day", "week"),
    [(1_799_020_799_999, "2027-01-03", "2026-W53"), (1_799_020_800_000, "2027-01-04", "2027-W01")],
)
def test_days_and_weeks_turn_at_midnight_in_utc(at_ms, day, week):
    assert [period_at(period, at_ms) for period in ("all", "day", "week")] == ["all", day, week]
