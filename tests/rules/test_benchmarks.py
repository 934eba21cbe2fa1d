"""The benchmarks' simulated players are what they say."""

from benchmarks import players


def test_a_greedy_script_all_but_fills_the_board_and_every_flip_is_instant():
    figures = players.measure(players.greedy, "normal", rounds=3)
    assert min(figures["score"]) >= 22
    assert figures["instant_flips_percent"] == [100, 100, 100]


def test_a_search_with_the_seed_beats_greed_and_delays_hide_it_from_the_signals():
    greedy = players.measure(players.greedy_with_delays, "normal", rounds=2)
    searching = players.measure(players.searching_with_delays, "normal", rounds=2)
    assert sum(searching["score"]) > sum(greedy["score"])
    assert max(searching["instant_flips_percent"]) < 25


def test_a_signal_tells_two_players_apart_only_where_their_ranges_do_not_meet():
    one = {"score": [1], "below": [1, 2], "touching": [1, 2], "above": [5]}
    other = {"score": [9], "below": [3, 4], "touching": [2, 3], "above": [4]}
    assert players.telling_signals(one, other) == ["below", "above"]
