import pytest

from benchmarks import folder_matches, matches


@pytest.mark.slow
async def test_a_short_run_gets_every_match_verified_by_a_real_leaderboards_own_verifier(capsys, monkeypatch):
    monkeypatch.setattr(matches, "LONE_THINKING_S", 0)
    await matches.main(matches=5, thinking_s=0)
    assert "\n| 5 | 5 |" in capsys.readouterr().out


@pytest.mark.slow
async def test_a_short_run_gets_every_match_of_both_example_folders_verified(capsys):
    await folder_matches.main(matches=2, thinking_s=0)
    assert capsys.readouterr().out.count(" | 2 | ") == len(folder_matches.PLAYS)
