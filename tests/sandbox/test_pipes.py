"""The pipes through which Windows talks to a sandbox. V8 does not run under Wine, so they are tested here."""

import threading

import pytest

from tests.sandbox.games import SEED, script
from tests.support.processes import wait_until
from verifier.engines.folders import GameFailed
from verifier.engines.sandbox import child, process


def test_a_long_log_is_replayed_a_runaway_is_stopped_and_no_thread_is_left(load, monkeypatch):
    monkeypatch.setattr(process, "Child", child.PipeChild)
    game = load(script("if (move[1]) for (;;); state.n++"), work=0.25, max_moves=50_000)
    assert game.replay(SEED, [[tick, 0] for tick in range(50_000)]).outcome.score == 50_000
    assert pipe_threads()
    with pytest.raises(GameFailed) as failure:
        game.replay(SEED, [[0, 1]])
    assert failure.value.kind == "work"
    assert game.replay(SEED, [[0, 0]]).outcome.score == 1
    game.close()
    wait_until(lambda: not pipe_threads(), "the threads' end")


def pipe_threads():
    return [thread for thread in threading.enumerate() if thread.name == "sandbox-pipe"]
