"""How a match ends where a player gives up a game whose log has no entry for that."""

from rules.contract import Outcome


def resigned(unfinished: Outcome, seat: int, at_ms: int) -> Outcome:
    """The other seat wins 1 to 0, on the board as it stands."""
    return Outcome(seat, 1 - seat, "win" if seat else "loss", "resigned", at_ms, (), unfinished.board)
