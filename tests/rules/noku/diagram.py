"""Noku boards drawn as text: `B` is blue, `C` coral, and a small letter is guarded until step 15."""

from rules.noku.board import Board
from rules.noku.round import Round
from tests.rules.fouls import foul_in


def squeezed(diagram):
    return "".join(diagram.split())


def drawn(diagram, level="easy", seed=0):
    """A round at step 0 on that board."""

    def tiles(letters):
        return sum(1 << tile for tile, letter in enumerate(squeezed(diagram)) if letter in letters)

    round = Round(level, seed, True)
    round.board = Board(tiles("Bb"), tiles("Cc"))
    round.board.guards.begin(tiles("bc"), -5)
    return round


def picture(round):
    guarded = round.board.guards.tiles
    return "".join(
        letter.lower() if guarded >> n & 1 else letter for n, letter in enumerate(round.board.text())
    )


def after(diagram, *moves):
    round = drawn(diagram)
    round.play(moves)
    return picture(round)


def refusal(diagram, *moves):
    return foul_in(drawn(diagram), moves)
