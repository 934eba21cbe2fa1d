"""Whatever a plug-in returns or does, it costs its own request alone."""

import asyncio
import os
import re
import sys
import time

import psutil
import pytest
from msgspec.structs import replace

from rules import IllegalMove, Outcome, Replay, Ruleset, load_catalog
from tests.support.service import verifier_in_loop
from tests.support.wallets import submission
from tests.verifier.rounds import AMBER, assert_problem, played_match
from verifier.engines import plugin_processes

SOUND = Outcome(1, 0, "win", "stop", 0, (), "-")


def spin():
    while True:
        pass


def throw():
    raise TimeoutError("a secret of the ruleset \ud800")


BAD_RESULTS = {
    "a fraction for a signal": (lambda: Replay(SOUND, {"aim": 0.5}), "signals"),
    "a flag for a signal": (lambda: Replay(SOUND, {"aim": True}), "signals"),
    "no signals": (lambda: Replay(SOUND, None), "signals"),
    "an unknown result": (lambda: Replay(replace(SOUND, result="finished")), "result"),
    "a fraction for a score": (lambda: Replay(replace(SOUND, score=1.0)), "score"),
    "no opponent's score": (lambda: Replay(replace(SOUND, opponent_score=None)), "opponent_score"),
    "a badge for the badges": (lambda: Replay(replace(SOUND, badges="gold")), "badges"),
    "an object for a board": (lambda: Replay(replace(SOUND, board=object())), "contract"),
    "half a character": (lambda: Replay(replace(SOUND, board="\ud800")), "contract"),
    "a vast board": (lambda: Replay(replace(SOUND, board="x" * 10**6)), "KiB"),
    "a negative duration": (lambda: Replay(replace(SOUND, duration_ms=-1)), "duration_ms"),
    "a number for a rule": (lambda: IllegalMove(0, 7, "No.", "-"), "rule"),
    "a bare outcome": (lambda: SOUND, "Outcome"),
    "nothing": (lambda: None, "NoneType"),
    "an exception": (throw, "TimeoutError"),
    "an exit": (sys.exit, "SystemExit"),
    "a crash": (lambda: os._exit(3), "ended"),
}
ENDLESS = {
    "a loop": spin,
    "a sleep": lambda: time.sleep(1_000),
    "a call that no signal interrupts": lambda: sum(range(10**15)),
    "a regular expression": lambda: re.fullmatch("(a+)+b", "a" * 99),
}


class Careless(Ruleset):
    """Sound for an empty log."""

    name, players, clock_ms = "careless/1", 1, 1_000

    def __init__(self, otherwise=None, setup=dict, fields=()):
        self._otherwise, self._setup, self.setup_fields = otherwise, setup, fields

    def make_setup(self, asked, fresh_seed):
        return self._setup(asked)

    def legal_moves(self, setup, log, at_ms):
        return []

    def replay(self, setup, log, *, frames=False):
        return self._otherwise() if log else Replay(SOUND)


def serving(tmp_path, clock, game):
    return verifier_in_loop(tmp_path, clock, catalog={**load_catalog(), game.name: game})


TICKET = {"game": "careless/1", "wallet": AMBER.address}


@pytest.mark.parametrize("fault", BAD_RESULTS)
async def test_a_bad_result_is_named_and_never_stored(tmp_path, clock, fault):
    result, words = BAD_RESULTS[fault]
    async with serving(tmp_path, clock, Careless(result)) as api:
        issued = await api.post("/v1/tickets", TICKET)
        answer = await api.send("POST", "/v1/verify", submission(issued, [[1]], AMBER, 1))
        assert_problem(answer, 400, "careless/1", words, "No ticket was used")
        assert b"secret" not in answer.body
        assert await api.metric("verifier_ruleset_errors_total", game="careless/1") == 1
        assert (await api.get("/v1/accepted"))["records"] == []
        assert (await api.post("/v1/verify", submission(issued, [], AMBER, 1)))["verdict"] == "accept"


@pytest.mark.parametrize(
    "setup",
    [None, {"aim": 0.5}, {"grid": [1]}, {"wallet": "mine"}, {"context": "cup"}, {"n": 2**64}],
    ids=str,
)
async def test_a_bad_setup_gets_no_ticket(tmp_path, clock, setup):
    async with serving(tmp_path, clock, Careless(setup=lambda _: setup)) as api:
        assert_problem(await api.send("POST", "/v1/tickets", TICKET), 400, "careless/1", "make_setup")


@pytest.mark.parametrize("fault", ENDLESS)
async def test_an_endless_replay_is_stopped_while_all_else_goes_on(tmp_path, clock, monkeypatch, fault):
    monkeypatch.setattr(plugin_processes, "TIME_LIMIT_S", 1)
    before = set(psutil.Process().children())
    async with serving(tmp_path, clock, Careless(ENDLESS[fault])) as api:
        stuck = asyncio.create_task(api.send("POST", "/v1/replay", {"game": "careless/1", "moves": [[1]]}))
        while not (started := set(psutil.Process().children()) - before):
            await asyncio.sleep(0.01)
        assert (await api.post("/v1/replay", {"game": "careless/1", "moves": []}))["verdict"] == "accept"
        assert (await api.post("/v1/verify", (await played_match(api, clock))[1]))["verdict"] == "accept"
        assert_problem(await stuck, 400, "careless/1", "no answer within")
        while any(process.is_running() for process in started):
            await asyncio.sleep(0.01)


async def test_an_endless_setup_is_stopped(tmp_path, clock, monkeypatch):
    monkeypatch.setattr(plugin_processes, "TIME_LIMIT_S", 1)
    async with serving(tmp_path, clock, Careless(setup=lambda _: spin())) as api:
        assert_problem(await api.send("POST", "/v1/tickets", TICKET), 400, "no answer within")
