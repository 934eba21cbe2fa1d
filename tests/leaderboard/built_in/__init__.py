from leaderboard.boards.standings import boards_of
from leaderboard.built_in import beads, duel, noku
from leaderboard.ratings.ladder import Ladder

PROJECTIONS = [*boards_of(noku.GAME).values(), Ladder(beads.GAME.name), Ladder(duel.GAME.name)]
