"""The pages on upgrading and on backups, followed to the letter on what the releases wrote."""

import json
import shutil
import sys
from contextlib import contextmanager
from typing import NamedTuple

import pytest

from tests.shipping.commands import OUR_PROGRAMS, Background, answers, fetch, path_with, reserve_port, run
from tests.shipping.examples import read_examples, run_examples
from tests.support.postgres import Postgres
from tests.support.processes import ROOT, SharedClock, VerifierProcess
from tests.support.redis_servers import DURABLE, RedisServer
from tests.support.service import AUDIENCE, TOKEN, Api
from tests.support.stored import unpack
from tests.support.wallets import Wallet
from tests.verifier.rounds import AMBER, NOKU_MS, SLATE, played_match, played_round

ROUNDS = 3
STORED_ROUNDS = {"site-0.1": 2, "site-0.2": 3}
"""On the easy board."""
IN_THE_MATCH = (AMBER.address, SLATE.address)
OWN_VERIFIER = "data/leaderboard/verifier"


class Tables(NamedTuple):
    board: list
    ladder: list


class Operator:
    """Works in one folder, with one set of variables for the servers and for the pages' commands."""

    def __init__(self, folder):
        self.folder = folder
        self.port = reserve_port()
        self.variables = {"VERIFIER_AUDIENCE": AUDIENCE, "LEADERBOARD_PORT": self.port}
        self.clock = SharedClock(folder / "clock")
        self.clock.advance(-(ROUNDS + 2) * NOKU_MS - 1000)  # playing brings it up to the present

    def follow(self, page, section, block=0):
        examples = read_examples(f"docs/{page}.md", self.folder, {8000: self.port})
        example = [each for each in examples if each.section == section][block]
        run_examples([example], self.folder, **self._environment())

    def run(self, *command):
        return run(*command, cwd=self.folder, **self._environment())

    @contextmanager
    def site(self):
        command = (sys.executable, "-P", "-m", "leaderboard", "serve")
        with Background(*command, cwd=self.folder, **self._environment()) as served:
            served.wait_for(lambda: answers(f"http://127.0.0.1:{self.port}/healthz"))
            self._served = served
            try:
                yield
            finally:
                served.process.terminate()
                served.process.wait(60)

    def get(self, path):
        return json.loads(fetch(f"http://127.0.0.1:{self.port}/api/{path}"))

    def check_the_upgrade(self):
        boards = [f"games/noku/1/boards/{period}" for period in ("day", "week")]
        self._served.wait_for(lambda: not any(self.get(board)["filling"] for board in boards))
        self.follow("upgrading", "The steps", 1)

    def tables(self, rounds):
        """Once the board has so many rounds, and the ladder has the match that `play` posts."""

        def read():
            board, ladder = self.get("noku/boards/easy"), self.get("beads/ladder")
            rows = [(row["rank"], row["score"], row["ticket_id"]) for row in board["rows"]]
            ratings = [row["rating"] for row in ladder["rows"] if row["player"]["wallet"] in IN_THE_MATCH]
            return (len(rows), len(ratings)) == (rounds, 2) and Tables(rows, ratings)

        return self._served.wait_for(read)

    def verifier(self, **variables):
        return VerifierProcess(self.folder, clock=self.clock, VERIFIER_GRACE=3600, **variables)

    def own_verifier(self):
        """The site's own, reached while the site is stopped. It uses the key that it made."""
        return self.verifier(VERIFIER_DATA=self.folder / OWN_VERIFIER, VERIFIER_KEYS=None)

    def _environment(self):
        return {"PATH": path_with(OUR_PROGRAMS), "PYTHONPATH": ROOT, **self.variables}


@pytest.fixture
def operator(tmp_path):
    return Operator(tmp_path)


async def play(verifier, clock):
    """Posts some rounds and a match. Gives the request of one of them, and of two rounds yet to be posted."""
    async with Api(verifier.url) as api:
        rounds = [(await played_round(api, clock, wallet=Wallet(each)))[1] for each in range(ROUNDS + 2)]
        _, match = await played_match(api, clock)
    assert await post(verifier, match, *rounds[:ROUNDS]) == ["accept"] * (1 + ROUNDS)
    return rounds[0], *rounds[ROUNDS:]


async def post(verifier, *requests):
    async with Api(verifier.url) as api:
        return [(await api.post("/v1/verify", each)).get("reason", "accept") for each in requests]


@pytest.mark.parametrize("name", STORED_ROUNDS)
async def test_a_site_with_its_own_verifier_is_upgraded_restored_and_taken_back(operator, name):
    unpack(name, operator.folder)
    if (operator.folder / "games").exists():
        operator.variables["LEADERBOARD_GAMES"] = operator.folder / "games"
    facts, rounds = json.loads((operator.folder / "facts.json").read_text()), STORED_ROUNDS[name] + ROUNDS
    tables = operator.folder / "data/leaderboard/leaderboard.sqlite3"
    released, since_then_ms = tables.read_bytes(), operator.clock() - facts["now"]

    operator.follow("upgrading", "The steps")
    operator.clock.advance(-since_then_ms)
    with operator.own_verifier() as verifier:
        assert await post(verifier, facts["used"], facts["under_way"]) == ["ticket_used", "accept"]
        operator.clock.advance(since_then_ms)
        used, after_the_backup, _ = await play(verifier, operator.clock)
    with operator.site():
        backed_up = operator.tables(rounds)
        operator.check_the_upgrade()
        operator.follow("backups", "A site with its own verifier")

    with operator.own_verifier() as verifier:
        assert await post(verifier, after_the_backup) == ["accept"]
    shutil.rmtree(operator.folder / "data")
    operator.follow("backups", "A site with its own verifier", 1)
    with operator.site():
        assert operator.tables(rounds) == backed_up
    with operator.own_verifier() as verifier:
        assert await post(verifier, used, after_the_backup) == ["ticket_used", "ticket_void"]

    operator.follow("upgrading", "Going back")
    assert tables.read_bytes() == released
    with operator.own_verifier() as verifier:
        assert await post(verifier, used) == ["ticket_void"]


async def test_a_site_with_a_verifier_on_redis_is_moved_and_restored_onto_new_servers(operator):
    port = reserve_port()
    operator.variables |= {"LEADERBOARD_VERIFIER": f"http://127.0.0.1:{port}", "VERIFIER_TOKEN": TOKEN}

    def verifier_on(redis):
        operator.variables["VERIFIER_REDIS"] = redis.url
        return operator.verifier(VERIFIER_PORT=port, VERIFIER_REDIS=redis.url)

    with Postgres() as postgres, RedisServer(**DURABLE) as redis, RedisServer(**DURABLE) as new_redis:
        with verifier_on(redis) as verifier:
            used, under_way, after_the_backup = await play(verifier, operator.clock)
            with operator.site():
                on_sqlite = operator.tables(ROUNDS)

        database = postgres.new_database()
        operator.run("leaderboard", "copy", "--to", database)
        operator.variables["LEADERBOARD_DATABASE"] = database
        with verifier_on(redis) as verifier, operator.site():
            assert operator.tables(ROUNDS) == on_sqlite
            operator.check_the_upgrade()
            assert await post(verifier, used, under_way) == ["ticket_used", "accept"]
            backed_up = operator.tables(ROUNDS + 1)
            operator.follow("backups", "A site with a separate verifier")
            assert await post(verifier, after_the_backup) == ["accept"]

        operator.variables["LEADERBOARD_DATABASE"] = postgres.new_database()
        verifier = verifier_on(new_redis)
        operator.follow("backups", "A site with a separate verifier", 1)
        with verifier, operator.site():
            assert operator.tables(ROUNDS + 1) == backed_up
            assert await post(verifier, under_way, after_the_backup) == ["ticket_used", "ticket_void"]


async def test_a_snapshot_that_is_put_back_and_declared_lets_no_ticket_count_twice(operator):
    data, snapshot = operator.folder / "data", operator.folder / "snapshot"
    with operator.verifier() as verifier:
        used, later, _ = await play(verifier, operator.clock)
    shutil.copytree(data, snapshot)
    with verifier:
        assert await post(verifier, later) == ["accept"]
    shutil.rmtree(data)
    snapshot.rename(data)

    operator.follow("backups", "After putting files back by other means")
    with verifier:
        assert await post(verifier, used, later) == ["ticket_used", "ticket_void"]
