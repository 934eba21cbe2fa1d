from rules.foul import Foul


def foul_in(game, moves):
    """The rule that the last of the moves breaks, and the sentence about it. The others must be legal."""
    game.play(moves[:-1])
    try:
        game.play(moves[-1:])
    except Foul as foul:
        return foul.rule, foul.at(len(moves) - 1, "", ()).detail
    return None
