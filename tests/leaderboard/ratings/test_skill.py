from leaderboard.ratings.skill import Skill, after_match


def test_ratings_are_those_that_stored_ladders_have():
    """The figures are what openskill 6.2.0 gave, which the release had in its lock file."""
    both, ratings = (Skill(), Skill()), []
    for result in ["win"] * 5 + ["draw", "loss", "draw", "loss"]:
        both = after_match(*both, result)
        ratings.append(tuple(skill.rating for skill in both))
    assert ratings[0] == (1138, 927)
    assert ratings[4:] == [(1467, 786), (1428, 857), (1310, 1009), (1305, 1057), (1221, 1183)]
