from benchmarks import boards


def test_the_boards_benchmark_runs(monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["boards", "--entries", "3000"])
    monkeypatch.setattr(boards, "REPEATS", 1)
    boards.main()
    assert "| 3,000 entries |" in capsys.readouterr().out
