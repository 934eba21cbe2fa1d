import resource

import psutil
import pytest

from tests.support.folders import DOORS, add_game
from tests.support.processes import VerifierProcess, wait_until
from tests.support.service import Api
from tests.verifier.rounds import assert_problem


@pytest.mark.slow
async def test_a_machine_that_cannot_start_a_game_asks_for_a_retry_and_blames_no_rules(tmp_path):
    games = add_game(tmp_path / "games", "doors/1", DOORS, hidden=True)
    with VerifierProcess(tmp_path, "--games", games) as verifier:
        worker = psutil.Process(verifier.process.pid)
        async with Api(verifier.url) as api:
            dry_run = {"game": "doors/1", "secret": "5e" * 32, "moves": []}
            answer = await api.post("/v1/replay", dry_run)
            usual = worker.rlimit(resource.RLIMIT_AS)
            # V8 reserves gigabytes of addresses, and a new process inherits this limit.
            worker.rlimit(resource.RLIMIT_AS, (worker.memory_info().vms + (64 << 20), usual[1]))
            for sandbox in worker.children():
                sandbox.kill()
            assert_problem(await api.send("POST", "/v1/replay", dry_run), 503)
            worker.rlimit(resource.RLIMIT_AS, usual)
            assert await api.post("/v1/replay", dry_run) == answer
        assert wait_until(lambda: verifier.log("no_resources"), "the cause in the log")[0]["detail"]
