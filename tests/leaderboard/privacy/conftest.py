import pytest


@pytest.fixture(autouse=True)
def for_every_test(stalls_are_no_outage, monkeypatch):
    monkeypatch.setattr("leaderboard.audit.comparing.PAUSES_BEFORE_READING_AGAIN_S", (0,))
    monkeypatch.setattr("leaderboard.live.scheduler.POLL_S", 0.03)
    monkeypatch.setattr("leaderboard.competitions.tournaments.driver.POLL_S", 0.1)
