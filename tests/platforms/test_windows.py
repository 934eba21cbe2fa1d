"""Both commands on Windows' Python, from a wheel. No sandbox runs here: tests/sandbox has its pipes."""

import json
import re
import signal
import time

import psutil
import pytest

from leaderboard.solo.timing import COUNTDOWN_MS
from rules.noku import NOKU
from tests.platforms.wine import UV, Windows
from tests.shipping.commands import NO_COMPILER, answers, fetch, reserve_port, run
from tests.support.games import noku_round
from tests.support.processes import wait_until
from tests.support.wallets import Wallet, submission

AMBER = Wallet("amber")


@pytest.fixture(scope="module")
def windows(clone, tmp_path_factory):
    folder = tmp_path_factory.mktemp("windows")
    run(*UV, "build", "--wheel", "--out-dir", folder / "dist", clone, **NO_COMPILER)
    windows = Windows(folder, *folder.glob("dist/*.whl"), clone / "examples/nim")
    yield windows
    windows.close()


@pytest.fixture
def home(tmp_path):
    (folder := tmp_path / "Zoë Müller").mkdir()
    return folder


def succeeds(done):
    assert done.returncode == 0, done.stdout
    return done.stdout


def post(url, **body):
    return json.loads(fetch(url, json.dumps(body).encode()))


def test_new_makes_the_same_game_as_on_linux(windows, home, tmp_path):
    succeeds(windows.command("verifier", "new", "games\\flood", cwd=home))
    run(UV[0].with_name("verifier"), "new", "games/flood", cwd=tmp_path)
    assert run("diff", "--recursive", home / "games", tmp_path / "games") == ""


def test_a_plug_ins_round_counts_once_through_a_kill_and_a_backup_restores(windows, home):
    url = f"http://127.0.0.1:{(port := reserve_port())}"
    with windows.background("verifier", "serve", "--port", port, cwd=home) as verifier:
        verifier.wait_for(lambda: answers(f"{url}/readyz"))
        issued = post(f"{url}/v1/tickets", game="nim/1", wallet=AMBER.address)
        moves, outcome = [], {"ending": "clock"}
        while outcome["ending"] == "clock":
            moves.append([len(moves), 1])
            outcome = post(f"{url}/v1/replay", game="nim/1", moves=moves, heap=issued["heap"])["outcome"]
        time.sleep(outcome["duration_ms"] / 1000)
        round = submission(issued, moves, AMBER, outcome["score"])
        assert post(f"{url}/v1/verify", **round)["verdict"] == "accept"
        succeeds(windows.command("verifier", "backup", "ledger.backup", cwd=home))
    wait_until(lambda: not answers(f"{url}/readyz"), "the kill")

    with windows.background("verifier", "serve", "--port", port, cwd=home) as verifier:
        verifier.wait_for(lambda: answers(f"{url}/readyz"))
        assert post(f"{url}/v1/verify", **round)["reason"] == "ticket_used"
        assert verifier.stop(signal.SIGINT) == 0
        assert '"stopped"' in verifier.output
    succeeds(windows.command("verifier", "restore", "ledger.backup", cwd=home))
    assert list(home.rglob(".unfinished-*")) == []


def test_a_site_takes_a_round_and_keeps_it_through_a_kill_and_a_restore(windows, home):
    url = f"http://127.0.0.1:{(port := reserve_port())}"
    with windows.background("leaderboard", "serve", "--port", port, cwd=home) as site:
        site.wait_for(lambda: f"Open {url}" in site.output)
        issued = post(f"{url}/api/noku/tickets", wallet=AMBER.address, level="easy")
        ends_s = time.monotonic() + (COUNTDOWN_MS + NOKU.clock_ms) / 1000

        for address in re.findall(r'"\./(\S+)" data-needed', page := fetch(f"{url}/noku").decode()):
            assert fetch(f"{url}/{address}")
        assert "data-needed" in page
        second = windows.command("leaderboard", "serve", "--port", 0, cwd=home)
        assert "Another leaderboard is serving" in second.stdout

        moves = noku_round(issued["setup"], 7)[0]
        score = NOKU.replay(issued["setup"], moves).outcome.score
        time.sleep(max(0, ends_s - time.monotonic()))
        seal = post(f"{url}/api/noku/seals", ticket=issued["ticket"], moves=moves)["seal"]
        verdict = post(f"{url}/api/noku/scores", **submission(issued, moves, AMBER, score), seal=seal)
        assert (verdict["verdict"], verdict["score"]) == ("accept", score)
        succeeds(windows.command("leaderboard", "backup", "monday", cwd=home))

        own = re.search(r"Listening on (http://[\d.:]+)", site.output)[1]
        assert answers(f"{own}/readyz")
        psutil.Process(site.process.pid).kill()
        wait_until(lambda: not answers(f"{own}/readyz"), "the end of its own verifier")

    succeeds(windows.command("leaderboard", "restore", "monday", "--data", "restored", cwd=home))
    with windows.background("leaderboard", "serve", "--port", port, "--data", "restored", cwd=home) as site:
        site.wait_for(lambda: f"Open {url}" in site.output)
        (row,) = json.loads(fetch(f"{url}/api/noku/boards/easy"))["rows"]
        assert (row["player"]["wallet"], row["score"]) == (AMBER.address, score)
        succeeds(windows.command("leaderboard", "audit", url, cwd=home))
        assert site.stop(signal.SIGINT) == 0


@pytest.mark.parametrize(
    "command",
    [
        "verifier serve --workers 2",
        "verifier serve --socket verifier.sock",
        "leaderboard serve --database postgresql://127.0.0.1:1/site",
    ],
)
def test_what_windows_lacks_is_refused_with_the_cure(windows, home, command):
    refusal = windows.command(*command.split(), cwd=home)
    assert refusal.returncode == 1
    assert re.search("Error: On Windows .* Leave out", refusal.stdout)
