"""Pairings and tables, over random sizes, results and withdrawals."""

from collections import Counter
from itertools import pairwise
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from benchmarks.swiss import count_faults
from leaderboard.competitions.tournaments import knockout, swiss
from leaderboard.competitions.tournaments.pairing import FirstMoves, Pairing, bye, halves_by_player
from leaderboard.competitions.tournaments.standings import results_by_round, standings

CHANCE = st.integers(0, 2**32).map(Random)
ENDINGS = [
    *[("first", False), ("second", False), ("draw", False)] * 4,
    *[("first", True), ("second", True), ("neither", True)],
]


def players(count):
    return [f"p{seed}" for seed in range(1, count + 1)]


def played(pairing, chance, endings=ENDINGS):
    result, walkover = chance.choice(endings)
    return pairing if pairing.result else replace(pairing, result=result, walkover=walkover)


def swiss_rounds(seeds, rounds, chance, leaving=0.08, endings=ENDINGS, looks_ahead=False):
    """Each round's players, the pairings before it, and its own."""
    earlier, gone = [], set()
    rounds = swiss.rounds_for(len(seeds), rounds)
    for round in range(1, rounds + 1):
        pairings = swiss.pair(round, seeds, gone, earlier, rounds if looks_ahead else round)
        yield [player for player in seeds if player not in gone], earlier, pairings
        earlier = earlier + [played(each, chance, endings) for each in pairings]
        gone |= {player for player in seeds if chance.random() < leaving}


def every_round(left):
    """Every way to pair these players, by brute force. A bye is a board of one."""
    if len(left) % 2:
        for alone in left:
            yield from ([*rest, (alone,)] for rest in every_round([each for each in left if each != alone]))
    elif left:
        for other in left[1:]:
            others = [each for each in left[1:] if each != other]
            yield from ([(left[0], other), *rest] for rest in every_round(others))
    else:
        yield []


def faults(boards, earlier):
    """How a round fares by each rule, the weightiest first."""
    met, halves = Counter(frozenset(each.players) for each in earlier), halves_by_player(earlier)
    surplus, run = FirstMoves(earlier).surplus, FirstMoves(earlier).run
    pairs, byes = [each for each in boards if len(each) == 2], [each for each in boards if len(each) == 1]
    return (
        sum(met[frozenset(each)] for each in byes),
        sum(met[frozenset(each)] for each in pairs),
        sum(any(each.walkover and each.winner == alone for each in earlier) for (alone,) in byes),
        sum(run(a) * run(b) > 0 for a, b in pairs),
        sum(surplus[a] * surplus[b] > 0 and min(abs(surplus[a]), abs(surplus[b])) >= 2 for a, b in pairs),
        sum(alone in swiss.no_shows(earlier) for (alone,) in byes),
        sum(halves[alone] for (alone,) in byes),
        sum((halves[a] - halves[b]) ** 2 for a, b in pairs),
        sum(surplus[a] * surplus[b] > 0 for a, b in pairs),
    )


@given(st.integers(2, 8), CHANCE)
def test_no_other_last_round_of_a_swiss_keeps_the_rules_better(count, chance):
    for left, earlier, pairings in swiss_rounds(players(count), swiss.MAX_ROUNDS, chance):
        best = min(faults(boards, earlier) for boards in every_round(left))
        if len(left) < 2 or best[0]:
            assert pairings == []
        else:
            assert faults([each.players for each in pairings], earlier) == best


@settings(max_examples=25)
@given(st.integers(2, 50), st.integers(1, swiss.MAX_ROUNDS), CHANCE)
def test_a_swiss_round_seats_all_who_are_left_once_and_nobody_gets_two_byes(count, rounds, chance):
    byes = []
    for left, _, pairings in swiss_rounds(players(count), rounds, chance, looks_ahead=True):
        if len(left) > 1 and not (len(left) % 2 and set(left) <= set(byes)):
            assert sorted(player for each in pairings for player in each.players) == sorted(left)
        assert [each.board for each in pairings] == list(range(1, len(pairings) + 1))
        byes += [each.first for each in pairings if each.second is None]
    assert len(byes) == len(set(byes))


@pytest.mark.slow
def test_256_players_meet_nobody_twice_and_move_first_in_about_half_of_their_games():
    *_, (_, earlier, last) = swiss_rounds(players(256), None, Random(1), leaving=0, endings=ENDINGS[:3])
    assert len({frozenset(each.players) for each in earlier + last}) == 8 * 128
    surpluses = Counter(map(abs, FirstMoves(earlier + last).surplus.values()))
    assert set(surpluses) <= {0, 2}
    assert surpluses[0] > 230


@pytest.mark.parametrize(("count", "rounds"), [(6, 4), (16, 4), (16, 6), (5, 4), (8, 7)])
def test_a_whole_swiss_has_no_rematch_and_nobody_on_one_side_three_times_running(count, rounds):
    assert count_faults(count, rounds, tournaments=30) == (0, 0, 0)


def test_the_bye_passes_over_a_walkovers_winner_though_all_are_level():
    earlier = [Pairing(1, 1, *"ab", result="first"), Pairing(1, 2, *"ed", result="first", walkover=True)]
    earlier += [Pairing(2, 1, *"be", result="first"), Pairing(2, 2, *"dc", result="first")]
    assert swiss.pair(3, "abcde", (), [*earlier, bye(1, 3, "c"), bye(2, 3, "a")], 3)[-1] == bye(3, 3, "d")


def test_each_rounds_result_is_told_apart():
    pairings = [Pairing(1, 1, *"ab", result="draw"), Pairing(1, 2, *"cd", result="first", walkover=True)]
    pairings += [Pairing(2, 1, *"ac", result="second"), bye(2, 2, "b")]
    pairings += [Pairing(3, 1, *"bc"), Pairing(3, 2, *"ad", result="first", hidden=True)]
    assert results_by_round("swiss", "abcd", pairings) == {
        "a": ["draw", "loss", "hidden"],
        "b": ["draw", "bye", "to_come"],
        "c": ["walkover_win", "win", "to_come"],
        "d": ["walkover_loss", None, "hidden"],
    }
    draws = [Pairing(1, 1, *"ba", game, "draw") for game in (1, 2, 3)]
    assert results_by_round("knockout", "ab", draws) == {"a": ["win"], "b": ["loss"]}


def test_the_top_half_meets_the_bottom_half_and_the_last_seed_has_the_bye():
    boards = [each.players for each in swiss.pair(1, players(7), (), [], 3)]
    assert boards == [("p1", "p4"), ("p5", "p2"), ("p3", "p6"), ("p7",)]


def test_the_bye_passes_over_a_player_who_did_not_come():
    earlier = [Pairing(1, 1, *"ac", result="first"), Pairing(1, 2, *"bd", result="first", walkover=True)]
    assert swiss.pair(2, "abcde", (), [*earlier, bye(1, 3, "e")], 2)[-1] == bye(2, 3, "c")


def test_a_swiss_tie_goes_to_buchholz_and_then_to_the_direct_result():
    wins = ["ba cd ef", "ac db ef"]
    pairings = [
        Pairing(round, board, *pair, result="first")
        for round, pairs in enumerate(wins, 1)
        for board, pair in enumerate(pairs.split(), 1)
    ]
    table = standings("swiss", "abcdef", pairings)
    assert [(row.place, row.wallet) for row in table] == list(zip([1, 2, 2, 2, 2, 6], "eabcdf", strict=True))

    more = [Pairing(3, 1, *"ae", result="draw"), Pairing(3, 2, *"be", result="draw")]
    more += [Pairing(3, 3, *"cf", result="draw"), Pairing(3, 4, *"de", result="draw")]
    table = standings("swiss", "abcdef", pairings + more, left_out="de")
    assert [(row.place, row.wallet, row.points, row.buchholz, row.direct) for row in table] == [
        (1, "b", 1.5, 6.5, 1),
        (2, "a", 1.5, 6.5, 0),
        (3, "c", 1.5, 3.5, 0),
        (4, "f", 0.5, 8.5, 0),
    ]


def test_a_hidden_match_counts_for_neither_player():
    pairings = [Pairing(1, 1, "a", "b", result="first", hidden=True), bye(1, 2, "c")]
    table = standings("swiss", "abc", pairings)
    assert [(row.place, row.wallet, row.points) for row in table] == [(1, "c", 1), (2, "a", 0), (2, "b", 0)]


def knockout_games(seeds, play, leaves=lambda: False):
    games, gone = [], set()
    for round in range(1, knockout.rounds_for(len(seeds)) + 1):
        for pairing in knockout.pair(round, seeds, gone, games):
            assert not gone & set(pairing.players)
            while pairing:
                games.append(play(pairing))
                pairing = knockout.play_again(games[-1])
        gone |= {player for player in seeds if leaves()}
    return games


def won_by_the_higher_seed(pairing):
    higher = min(pairing.players, key=lambda player: int(player[1:]))
    return replace(pairing, result="first" if higher == pairing.first else "second")


@settings(max_examples=40)
@given(st.integers(2, 256))
def test_the_top_seeds_get_the_byes_and_meet_as_late_as_they_can(count):
    seeds = players(count)
    games = knockout_games(seeds, won_by_the_higher_seed)
    rounds = games[-1].round
    assert {each.first for each in games if each.second is None} == set(seeds[: 2**rounds - count])
    for round in range(2, rounds + 1):
        left = {player for each in games if each.round == round for player in each.players}
        assert left == set(seeds[: 2 ** (rounds - round + 1)])
    places = [1, 2, 3, 3, 5, 5, 5, 5, 9]
    table = standings("knockout", seeds, games)
    assert [(row.place, row.wallet) for row in table[:9]] == list(zip(places, seeds, strict=False))


@given(st.integers(2, 40), CHANCE)
def test_only_a_boards_winner_plays_on_and_a_draw_is_played_again_with_the_sides_changed(count, chance):
    seeds = players(count)
    games = knockout_games(seeds, lambda each: played(each, chance), lambda: chance.random() < 0.05)
    for game, following in pairwise([*games, None]):
        later = {player for each in games if each.round > game.round for player in each.players}
        if game.result == "draw" and game.game < knockout.MAX_GAMES:
            assert (following.players, following.board) == (game.players[::-1], game.board)
        elif game.result == "draw":
            assert max(game.players, key=seeds.index) not in later
        else:
            assert later & set(game.players) <= {game.winner}
    assert sum(row.place == 1 for row in standings("knockout", seeds, games)) <= 1


def test_a_run_ends_at_a_hidden_match_and_nobody_is_promoted():
    first, other, final = knockout_games(players(4), won_by_the_higher_seed)
    table = standings("knockout", players(4), [replace(first, hidden=True), other, final])
    assert [(row.place, row.wallet) for row in table] == [(2, "p2"), (3, "p1"), (3, "p3"), (3, "p4")]
