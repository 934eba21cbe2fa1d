import json
import re
import socket
import subprocess
import urllib.request
from contextlib import suppress
from urllib.parse import urlsplit

import psutil
import pytest
from click.testing import CliRunner

from leaderboard.cli import main
from tests.leaderboard.catalog.games import write_games
from tests.leaderboard.process import served
from tests.leaderboard.rounds import ROOM
from tests.shipping.commands import answers, fetch
from tests.support.folders import add_game
from tests.support.processes import ROOT, VerifierProcess, wait_until
from tests.support.service import AUDIENCE, TOKEN
from tests.support.wallets import Wallet, submission

pytestmark = pytest.mark.slow


def audience_of(leaderboard):
    """The verifier's audience, which the leaderboard can only give by asking it."""
    with suppress(OSError), urllib.request.urlopen(f"{leaderboard.url}/api/site") as answer:
        return json.load(answer)["audience"]


def children(leaderboard):
    return psutil.Process(leaderboard.pid).children(recursive=True)


def gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def failure(folder, *flags, **variables):
    variables = {
        "VERIFIER_TOKEN": None,
        "LEADERBOARD_PORT": "0",
        "LEADERBOARD_DATA": str(folder / "boards"),
    } | variables
    result = CliRunner().invoke(main, ["serve", *map(str, flags)], env=variables, catch_exceptions=False)
    assert result.exit_code != 0
    return result.output


@pytest.fixture(scope="module")
def verifier(tmp_path_factory):
    folder = tmp_path_factory.mktemp("v")
    with VerifierProcess(folder, "--socket", folder / "v.sock", VERIFIER_PORT=None) as running:
        yield running


def test_its_own_verifier_is_restarted_and_does_not_outlive_a_kill(tmp_path):
    with served(tmp_path, VERIFIER_AUDIENCE="my.example") as leaderboard:
        assert audience_of(leaderboard) == "my.example"
        (first,) = [child for child in children(leaderboard) if "--seal-within" in child.cmdline()]
        first.kill()
        wait_until(lambda: gone(first) and audience_of(leaderboard), "a new verifier")

        (second,) = [child for child in children(leaderboard) if "--seal-within" in child.cmdline()]
        leaderboard.kill()
        wait_until(lambda: gone(second), "the verifier to end")


def test_sigterm_stops_everything_and_exits_0(tmp_path):
    with served(tmp_path) as leaderboard:
        started = children(leaderboard)
        assert "Another leaderboard" in failure(tmp_path)
    assert leaderboard.returncode == 0
    assert started and all(map(gone, started))


def test_it_reaches_a_given_verifier_by_its_socket_with_a_token_file(tmp_path, verifier):
    (tmp_path / "token").write_text(f"{TOKEN}\r\n", encoding="utf-16")
    with served(tmp_path, "--verifier", verifier.url, VERIFIER_TOKEN_FILE=tmp_path / "token") as leaderboard:
        assert audience_of(leaderboard) == AUDIENCE
        assert children(leaderboard) == []


def test_a_start_up_error_says_what_to_change(tmp_path, verifier):
    given = ("--verifier", verifier.url)
    (tmp_path / "file").touch()
    assert "Set VERIFIER_TOKEN" in failure(tmp_path, *given)
    assert "VERIFIER_TOKEN_FILE" in failure(tmp_path, *given, VERIFIER_TOKEN_FILE=str(tmp_path / "missing"))
    assert "Change --verifier" in failure(tmp_path, "--verifier", "localhost:8080")
    assert "Give --data a folder" in failure(tmp_path, "--data", tmp_path / "file" / "boards")
    assert "10.0.0.0/8" in failure(tmp_path, "--trusted-proxies", "nginx")
    assert "own verifier did not start" in failure(tmp_path, VERIFIER_KEYS="short")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Change --port" in failure(
            tmp_path, *given, "--port", taken.getsockname()[1], VERIFIER_TOKEN=TOKEN
        )


def test_it_needs_a_verifier_for_a_database_and_then_makes_no_folder(tmp_path, verifier, postgres):
    with postgres.temporary_database() as url:
        assert "--database needs --verifier" in failure(tmp_path, "--database", url)
        with served(tmp_path, "--database", url, "--verifier", verifier.url, VERIFIER_TOKEN=TOKEN):
            assert not (tmp_path / "boards").exists()


def test_its_own_verifier_loads_the_games(tmp_path, capfd):
    game = add_game(tmp_path / "games", "adding/1")
    with served(tmp_path, "--games", game.parent) as leaderboard:
        assert audience_of(leaderboard)
    (game / "rules.js").write_text("export const")
    assert "own verifier did not start" in failure(tmp_path, LEADERBOARD_GAMES=str(game.parent))
    assert "rules.js" in capfd.readouterr().err


@pytest.mark.parametrize("edited", ["export const", "export const start = () => ({ holes: [9], next: 0 });"])
def test_a_verifier_that_restarts_after_an_edit_loses_no_round_of_any_game(tmp_path, edited):
    golf, amber = write_games(tmp_path / "games"), Wallet("amber")
    with served(tmp_path, "--games", golf.parent) as site:

        def post(path, body):
            return json.loads(fetch(f"{site.url}/api/{path}", json.dumps(body).encode()))

        issued = post("games/golf/1/tickets", {"wallet": amber.address})
        (golf / "parts/start.js").write_text(edited)
        (tmp_path / "games/doors-1/game.json").write_text("{")
        (first,) = [child for child in children(site) if "--seal-within" in child.cmdline()]
        first.kill()
        wait_until(lambda: gone(first) and audience_of(site), "a new verifier")

        assert post("noku/tickets", {"wallet": amber.address, "room": ROOM})["ticket"]
        assert post("games/doors/1/tickets", {"wallet": amber.address})["ticket"]
        assert post("games/golf/1/scores", submission(issued, [[0, 4]], amber, 4))["entry"]["total"] == 1


def test_metrics_have_a_port_of_their_own_and_no_client_text(tmp_path, verifier):
    with served(tmp_path, "--verifier", verifier.url, "--metrics-port", 0, VERIFIER_TOKEN=TOKEN) as site:
        assert not any(answers(site.url + path) for path in ("/metrics", "/api/noku/entries/secret"))
        (metrics_url,) = re.findall(r"http\S+/metrics", (tmp_path / "leaderboard.log").read_text())
        text = fetch(metrics_url).decode()
    assert 'leaderboard_requests_total{route="/api/noku/entries/{ticket_id}",status="404"} 1' in text
    assert 'leaderboard_task_restarts_total{task="Feed.follow"} 0' in text
    assert "secret" not in text
    documented = re.findall(r"`(leaderboard_\w+)", (ROOT / "docs/metrics.md").read_text())
    assert [name for name in documented if f"# TYPE {name} " not in text] == []


def test_a_log_that_nobody_reads_does_not_stop_it(tmp_path, verifier):
    with served(tmp_path, "--verifier", verifier.url, stderr=subprocess.PIPE, VERIFIER_TOKEN=TOKEN) as site:
        address = urlsplit(site.url)
        for _ in range(200):  # Each is logged with a traceback, and together they fill the pipe.
            with socket.create_connection((address.hostname, address.port), timeout=30) as connection:
                connection.sendall(b"GET / HTTP/1.1\r\n" + b"no colon" * 100 + b"\r\n\r\n")
                assert b" 400 " in connection.recv(100)
        assert audience_of(site) == AUDIENCE
    with site.stderr:
        lines = site.stderr.read().split(b"\n")[:-1]
    assert site.returncode == 0
    assert 10 < len(lines) < 200
    assert all(json.loads(line).keys() >= {"time", "level", "event", "message"} for line in lines)
