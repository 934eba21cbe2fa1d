"""Who wins a game that is not played. Nothing here does I/O."""

from collections.abc import Sequence

from leaderboard.competitions.tournaments.pairing import Result


def against(absent: Sequence[bool]) -> Result:
    """The result, where at least one of the two seats is absent."""
    return "neither" if all(absent) else "second" if absent[0] else "first"
