"""A game's processes come and go, and no honest round notices."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from tests.sandbox.games import SECRET, SEED, module, script, write_game
from tests.support.processes import wait_until
from verifier.engines.folders import ProcessLost
from verifier.engines.sandbox import pool, process

pytestmark = pytest.mark.slow

ENDLESS = script("while (move[1]); state.n++")


@pytest.fixture
def sandboxes():
    """Lists those that this test has started."""
    before = set(psutil.Process().children())
    return lambda: [child for child in psutil.Process().children() if child not in before]


def busy_one(children):
    def busy():
        return [child for child in children() if child.cpu_times().user > 0.3]

    return wait_until(busy, "a sandbox at work")[0]


def test_loading_leaves_no_process_and_a_replay_runs_in_one_that_gives_way(load, sandboxes):
    game = load(script())
    assert sandboxes() == []
    for _ in range(3):
        game.replay(SEED, [])
    [child] = sandboxes()
    assert child.nice() == min(psutil.Process().nice() + 7, 19)
    assert child.environ().keys() == process.DENO_VARIABLES.keys()


def test_two_games_never_share_a_process_and_idle_ones_are_few_and_go(load, sandboxes, monkeypatch):
    monkeypatch.setattr(pool, "MAX_IDLE", 2)
    games, seen = [load(script()) for _ in range(4)], set()
    for game in games:
        game.replay(SEED, [])
        seen.update(sandboxes())
    assert (len(seen), len(sandboxes())) == (4, 2)
    monkeypatch.setattr(pool, "IDLE_FOR_S", 0)
    wait_until(lambda: not sandboxes(), "the idle processes to end")


@pytest.mark.parametrize("mishap", ["kill", "suspend"])
def test_a_process_that_is_killed_or_stopped_costs_no_round(load, sandboxes, monkeypatch, mishap):
    game = load(script("state.n++"))
    game.replay(SEED, [])
    monkeypatch.setattr(process, "STALL_POLLS", 30)
    getattr(sandboxes()[0], mishap)()
    assert game.replay(SEED, [[0]]).outcome.score == 1


def test_a_replay_whose_processes_are_killed_twice_is_not_blamed_on_the_rules(load, sandboxes):
    game = load(ENDLESS, work=100)
    with ThreadPoolExecutor() as threads:
        replay = threads.submit(game.replay, SEED, [[0, 1]])
        for _ in range(2):
            (victim := busy_one(sandboxes)).kill()
            wait_until(lambda victim=victim: not victim.is_running(), "its end")
        assert isinstance(replay.exception(), ProcessLost)


def test_a_move_is_made_beside_a_long_replay_and_closing_ends_that_replay(load, sandboxes):
    game = load(ENDLESS, work=100, hidden=True)
    live = game.open(SECRET)
    with ThreadPoolExecutor() as threads:
        replay = threads.submit(game.replay, SECRET, [[0, 1]])
        busy_one(sandboxes)
        assert (live.play([[0, 0]]), len(sandboxes())) == (None, 2)
        game.close()
        assert isinstance(replay.exception(), ProcessLost)
    assert sandboxes() == []


def test_a_busy_process_dies_with_a_worker_that_is_killed(tmp_path):
    program = """if True:
        import sys
        from verifier.engines.folders import load_folders
        load_folders(sys.argv[1])[0].replay({"seed": 1}, [[0, 1]])
    """
    with subprocess.Popen([sys.executable, "-c", program, write_game(tmp_path, ENDLESS, work=100)]) as worker:
        try:
            child = busy_one(psutil.Process(worker.pid).children)
        finally:
            worker.kill()

    def ended():
        try:
            return child.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert wait_until(ended, "the sandbox's end")


def test_a_worker_that_forks_has_processes_of_its_own(tmp_path):
    write_game(tmp_path / "a", script("state.n++"))
    write_game(tmp_path / "b", module(), name="b/1")
    program = """if True:
        import os, sys
        import verifier.server
        from verifier.engines.folders import load_folders
        assert not {"deno", "psutil", "tree_sitter"} & set(sys.modules)
        games = load_folders(sys.argv[1])
        play = lambda: print(*(game.replay({"seed": 1}, [[0]]).outcome.score for game in games), flush=True)
        play()
        if os.fork():
            os.wait()
        play()
    """
    printed = subprocess.check_output([sys.executable, "-c", program, tmp_path], text=True)
    assert printed.splitlines() == ["1 0"] * 3
