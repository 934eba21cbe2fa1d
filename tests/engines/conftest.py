from tests.leaderboard.conftest import browser, stalls_are_no_outage

__all__ = ["browser", "stalls_are_no_outage"]
