"""Other packages' games, in a real verifier process."""

import shutil
import subprocess
import sys

import msgspec
import pytest

from rules.declaration import PROTOCOL_FIELDS
from tests.rules.plugins import add_plugin, game_source
from tests.rules.test_docs import blocks
from tests.support.processes import ROOT, SharedClock, VerifierProcess, environment
from tests.support.service import Api
from tests.support.wallets import Wallet, submission
from verifier.protocol import schema


async def test_the_example_game_installs_passes_the_suite_and_gets_an_accept(tmp_path):
    source, site = shutil.copytree(ROOT / "examples/nim", tmp_path / "nim"), tmp_path / "site"
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--target", site, source], check=True)
    assert {path.name.partition("-")[0] for path in site.glob("*.dist-info")} == {"nim_ruleset"}

    its_tests = shutil.copy(source / "test_nim.py", tmp_path)
    with_it = environment(PYTHONPATH=f"{site}:{ROOT}")
    subprocess.run([sys.executable, "-m", "pytest", "-q", its_tests], cwd=tmp_path, env=with_it, check=True)

    _, dry_run = blocks("python-rulesets", "sh")[0].splitlines()
    script = f'verifier() {{ "{sys.executable}" -m verifier "$@"; }}; {dry_run}'
    assert b"a win, 20 to 3" in subprocess.check_output(["sh", "-c", script], env=with_it)

    clock, wallet = SharedClock(tmp_path / "clock"), Wallet()
    with VerifierProcess(tmp_path / "verifier", clock=clock, PYTHONPATH=site) as verifier:
        async with Api(verifier.url) as api:
            issued = await api.post("/v1/tickets", {"game": "nim/1", "wallet": wallet.address})
            clock.advance(60_000)
            raised = await api.post("/v1/verify", submission(issued, [[500, 2]], wallet, score=3))
            illegal = await api.post("/v1/verify", submission(issued, [[500, 4]], wallet, score=4))
            honest = await api.post("/v1/verify", submission(issued, [[500, 2]], wallet, score=2))
    assert (raised["reason"], illegal["rule"]) == ("score_mismatch", "bad_take")
    assert (honest["verdict"], honest["score"], honest["heap"]) == ("accept", 2, issued["heap"])


@pytest.mark.parametrize(
    ("source", "cause"),
    [("import no_such_module", "no_such_module"), (game_source("name = 'noku/1'"), "noku/1 is in use")],
    ids=["fails to load", "takes a name"],
)
def test_a_bad_plugin_stops_the_start_and_is_named(tmp_path, source, cause):
    add_plugin(tmp_path, "chess_rules", source)
    start = subprocess.run(
        [sys.executable, "-m", "verifier", "serve", "--port", "0", "--data", tmp_path / "data"],
        cwd=ROOT,
        env=environment(PYTHONPATH=tmp_path),
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert start.returncode != 0
    assert "chess_rules" in start.stderr and cause in start.stderr
    assert "Traceback" not in start.stderr


@pytest.mark.parametrize(
    "body",
    ["TicketRequest", "Submission", "ReplayRequest", "Accept", "Reject", "ReplayAccept", "ReplayReject"],
)
def test_no_setup_field_can_take_a_name_that_the_verifier_uses(body):
    names = {field.encode_name for field in msgspec.structs.fields(getattr(schema, body))}
    # Games of 0.2 may have these. `gather` tells stats by their type, and a resignation is beside no setup.
    assert names - {"setup", "stats", "resignation"} <= PROTOCOL_FIELDS
