"""The image is built, and then runs alone, as the services of Compose, and as the manifests' pods."""

import json
import os
import re
import shlex
import shutil
import signal
import stat
import sys
import tempfile
from importlib.metadata import distributions, version
from pathlib import Path
from urllib.request import Request

import psutil
import psycopg
import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from scripts.tools import postgres_folder
from tests.leaderboard.rounds import ROOM
from tests.shipping.commands import answers, fetch, path_with, run
from tests.shipping.compose import POSTGRES_SERVICES, SERVICES, Stack, mounts_of
from tests.shipping.containers import Container, Image, Mount, Network
from tests.shipping.kubernetes import applied
from tests.shipping.pages import code
from tests.support.folders import add_game
from tests.support.processes import ROOT
from tests.support.stored import unpack
from tests.support.wallets import Wallet, submission

SECRET_VOLUMES = mounts_of(SERVICES["secrets"]).values()
BUILD_PATIENCE_S = 1800
SUMS = """
    export const start = () => ({ total: 0 });
    export function play(state, [, number]) { state.total += number; }
    export const score = (state) => state.total;
"""

pytestmark = pytest.mark.skipif(os.geteuid() != 0, reason="an image with no engine needs root")


def play_the_folder_game(network):
    """A round through the leaderboard, which must be accepted. Gives the scores on the board."""
    api, wallet = f"{network.url(8000)}/api/games/sums/1", Wallet()
    issued = json.loads(fetch(f"{api}/tickets", json.dumps({"wallet": wallet.address}).encode()))
    played = submission(issued, [[0, 3], [0, 4]], wallet, 7)
    assert json.loads(fetch(f"{api}/scores", json.dumps(played).encode()))["verdict"] == "accept"
    return scores_of_the_folder_game(network)


def scores_of_the_folder_game(network):
    board = json.loads(fetch(f"{network.url(8000)}/api/games/sums/1/boards/all"))
    return [row["score"] for row in board["rows"]]


def ask_the_verifier(stack, path, body=None):
    headers = {"Authorization": f"Bearer {(stack.folder / 'token/value').read_text().strip()}"}
    return fetch(Request(stack.network.url(8080) + path, headers=headers), body)


def packages_in(*folders):
    found = distributions(path=list(map(str, folders)))
    return {canonicalize_name(package.name): package for package in found}


def ticket_through_the_leaderboard(network):
    request = json.dumps({"wallet": Wallet().address, "level": "easy"}).encode()
    return json.loads(fetch(f"{network.url(8000)}/api/noku/tickets", request))


def do_as_the_docs_say(stack, words):
    """Run the page's `docker compose VERB SERVICE COMMAND`, which is the one that has these words."""
    lines = re.findall(r"docker compose (?:exec|run) .*", "\n".join(code("docs/deploying.md")))
    (line,) = (line for line in lines if words in line)
    service, command = re.fullmatch(r"docker compose \w+ (?:-\S+ )*(\S+) (.*)", line).groups()
    return stack.containers[service].run("sh", "-c", command)


def without_prometheus(services):
    return {name: service for name, service in services.items() if name != "prometheus"}


@pytest.fixture
def open_folder():
    """One that another user can enter, as pytest's own are not."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        yield Path(folder)


@pytest.fixture(scope="module")
def build_folder():
    """On a disk, since the build takes gigabytes and the tests' own folders may be in memory."""
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
        yield Path(folder)


@pytest.fixture(scope="module")
def advice(clone, build_folder):
    """Builds the image. Gives the command that `make image` ends with."""
    arguments = f"ARGS=--stand-in --folder {build_folder}"
    make = ("make", "--silent", "image", f"PYTHON={sys.executable}", arguments)
    return run(*make, cwd=clone, patience_s=BUILD_PATIENCE_S).splitlines()[-1]


@pytest.fixture(scope="module")
def image(advice):
    return Image(shlex.split(advice.partition(" run ")[0]), "replay-verifier:" + version("replay-verifier"))


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    folder = add_game(tmp_path_factory.mktemp("games"), "sums/1", SUMS).parent
    folder.chmod(0o755)
    return folder


@pytest.fixture(scope="module")
def image_with_games(image, games):
    (line,) = re.findall(r"docker (build --file deploy/games.*) \S+", "\n".join(code("docs/deploying.md")))
    run(*image.buildah, *line.split(), "--pull-never", "--format=docker", games)
    return Image(image.buildah, "my-site")


@pytest.fixture(scope="module")
def stack(image, games, tmp_path_factory):
    with Stack(image, tmp_path_factory.mktemp("volumes"), games=games) as stack:
        yield stack.up()


def test_the_command_that_make_image_ends_with_works(advice):
    assert "Usage: verifier" in run("sh", "-c", advice)


def test_the_image_holds_the_locked_versions_and_no_build_tool(image):
    installed = packages_in(*image.root.glob("opt/verifier/lib/*/site-packages"))
    pins = {f"{name}=={package.version}" for name, package in installed.items() if name != "replay-verifier"}
    assert pins <= set((ROOT / "requirements.lock").read_text().split())
    assert "aiohttp" in installed
    assert installed.keys().isdisjoint({"mypy", "setuptools", "pip"})


def test_the_lock_has_nothing_that_the_build_does_not_use(image, build_folder):
    locked = packages_in(*build_folder.glob("wheels/*.whl"))
    builders = {
        "setuptools",
        "mypy",
        *(canonicalize_name(Requirement(each).name) for each in locked["mypy"].requires),
    }
    installed = packages_in(*image.root.glob("opt/verifier/lib/*/site-packages"))
    assert locked.keys() - installed.keys() - builders == set(), "Run `make lock`."


def test_a_container_of_these_tests_can_write_to_its_volumes_alone(image, tmp_path):
    container = Container(image, "0:0", mounts={"/secrets": Mount(tmp_path)})
    assert container.succeeds("touch", "/secrets/file")
    assert not container.succeeds("touch", "/tmp/file")
    assert not container.succeeds("chown", "1", "/secrets/file")


def test_the_image_sets_no_secret(image):
    assert not [name for name in image.variables if re.search("TOKEN|KEYS|PASSWORD", name)]


def test_both_programs_run_as_the_images_user_and_accept_a_round_of_a_mounted_game(image, games, tmp_path):
    def container(name, **variables):
        mounts = {
            "/data": Mount(image.volume(tmp_path / name, "/data")),
            "/games": Mount(games, read_only=True),
        }
        variables |= {"VERIFIER_TOKEN": "a-token", "VERIFIER_GAMES": "/games"}
        return Container(image, network=network, variables=variables, mounts=mounts)

    network = Network()
    first, second = (
        container("verifier"),
        container("leaderboard", LEADERBOARD_VERIFIER="http://verifier:8080"),
    )
    with first.start() as verifier, second.start("leaderboard", "serve") as leaderboard:
        verifier.wait_for(lambda: first.succeeds(*image.health_check))
        leaderboard.wait_for(lambda: second.succeeds("probe", "leaderboard"))
        assert play_the_folder_game(network) == [7]
        assert "with compiled rules" in verifier.output
        for program in (leaderboard, verifier):
            assert set(psutil.Process(program.process.pid).uids()) == {10001}
            assert program.stop() == 0
    assert not first.succeeds(*image.health_check)
    assert list(image.root.glob("opt/verifier/lib/*/site-packages/leaderboard/built/static/bundled/*.js"))


def test_the_leaderboard_runs_alone_with_a_verifier_of_its_own(image, games, tmp_path):
    mounts = {
        "/data": Mount(image.volume(tmp_path / "data", "/data")),
        "/games": Mount(games, read_only=True),
    }
    container = Container(image, mounts=mounts)
    with container.start("leaderboard", "serve", "--games", "/games") as leaderboard:
        leaderboard.wait_for(lambda: answers(f"{container.network.url(8000)}/healthz"))
        assert play_the_folder_game(container.network) == [7]
        assert leaderboard.stop() == 0


def test_the_health_check_follows_the_verifier_to_a_socket(image, tmp_path):
    mounts = {"/data": Mount(image.volume(tmp_path / "data", "/data"))}
    container = Container(image, variables={"VERIFIER_SOCKET": "verifier.sock"}, mounts=mounts)
    assert not container.succeeds(*image.health_check)
    with container.start() as verifier:
        verifier.wait_for(lambda: container.succeeds(*image.health_check))


def test_compose_serves_a_folder_game(stack):
    assert play_the_folder_game(stack.network) == [7]


def test_compose_is_backed_up_and_restored_on_a_new_machine_as_the_docs_say(stack, image, games, tmp_path):
    play_the_folder_game(stack.network)
    with Stack(image, tmp_path, without_prometheus(SERVICES), games) as new:
        for name in ("secrets", "redis"):
            new.start(name)
        for program, file in {"leaderboard": "/data/site.tar", "verifier": "/data/ledger.tar"}.items():
            do_as_the_docs_say(stack, f"archive backup {program}")
            stack.containers[program].at(file).rename(new.containers[program].at(file))
        for program in ("verifier", "leaderboard"):
            do_as_the_docs_say(new, f"archive restore {program}")
        assert scores_of_the_folder_game(new.up().network) == [7]
        assert b'"sums/1"' in ask_the_verifier(new, "/v1/accepted")


def test_compose_gets_a_match_accepted_and_a_ticket_to_a_player(stack):
    assert "The honest game: accept" in do_as_the_docs_say(stack, "verifier demo")
    assert "to site-" in ticket_through_the_leaderboard(stack.network)["message_template"]


def test_the_verifier_finds_nothing_wrong_with_the_redis_of_compose(stack):
    log = [json.loads(line) for line in stack.processes["verifier"].output.splitlines()]
    assert "the ledger in Redis" in log[0]["message"]
    assert {entry["level"] for entry in log} == {"info"}


def test_the_redis_of_compose_needs_its_password(stack):
    assert "NOAUTH" in stack.containers["redis"].run("redis-cli", "-p", "6379", "ping")


def test_each_secret_can_be_read_by_the_users_that_need_it_and_by_nobody_else(stack, image):
    group = SERVICES["secrets"]["user"].partition(":")[2]
    readers = {volume: set() for volume in SECRET_VOLUMES}
    for name in SERVICES.keys() - {"secrets"}:
        user, _, own_group = SERVICES[name].get("user", image.user).partition(":")
        assert int(user) > 0, f"{name} runs as root"
        for volume in readers.keys() & mounts_of(SERVICES[name]).values():
            assert group in (own_group, *SERVICES[name].get("group_add", ()))
            assert stat.filemode((stack.folder / volume / "value").stat().st_mode) == "-rw-r-----"
            readers[volume].add(name)
    assert readers == {
        "keys": {"verifier"},
        "token": {"verifier", "leaderboard"},
        "redis-password": {"verifier", "redis"},
    }


def test_the_secrets_differ_and_are_made_once(stack):
    def secrets():
        return [(stack.folder / volume / "value").read_text() for volume in SECRET_VOLUMES]

    first = secrets()
    stack.start("secrets")
    assert secrets() == first
    assert len(set(first)) == len(first)


def test_the_prometheus_of_compose_scrapes_both_programs(stack):
    url = f"{stack.network.url(9090)}/api/v1"
    ready, workers = f"{url}/query?query=up", f"{url}/query?query=verifier_workers==2"
    stack.processes["prometheus"].wait_for(
        lambda: answers(ready) and json.loads(fetch(workers))["data"]["result"]
    )
    stack.processes["prometheus"].wait_for(
        lambda: json.loads(fetch(f"{url}/query?query=leaderboard_writable==1"))["data"]["result"]
    )
    assert b"VerifierDown" in fetch(f"{url}/rules")


def test_a_ticket_outlives_the_key_rotation_of_the_docs_and_a_restart_of_everything(stack):
    keys = stack.folder / "keys/value"
    ticket, old_keys = ticket_through_the_leaderboard(stack.network)["ticket"], keys.read_text().split()
    do_as_the_docs_say(stack, "keygen")
    assert keys.read_text().split()[1:] == old_keys

    services = ("redis", "verifier", "leaderboard")
    for name in reversed(services):
        assert stack.stop(name) == 0
        assert not stack.is_healthy(name)
    for name in services:
        stack.start(name)
    ask_the_verifier(stack, "/v1/seal", json.dumps({"ticket": ticket, "moves": []}).encode())
    assert "warning" not in stack.processes["verifier"].output


def test_a_released_set_up_keeps_its_boards_and_can_take_them_to_two_leaderboards(
    image, games, open_folder, tmp_path, monkeypatch
):
    def board(stack):
        return json.loads(fetch(f"{stack.network.url(8000)}/api/noku/boards/{ROOM}"))["rows"]

    def wait_for_the_balancer(stack):
        stack.processes["balancer"].wait_for(lambda: answers(f"{stack.network.url(8000)}/readyz"))

    data = open_folder / "boards/leaderboard"  # The volume and the folder that both releases named.
    data.mkdir(parents=True)
    unpack("site-0.1", tmp_path)
    shutil.copy(tmp_path / "data/leaderboard/leaderboard.sqlite3", data)
    run("chown", "--recursive", image.user, data.parent)
    with Stack(image, open_folder, without_prometheus(SERVICES)) as single:
        rows = board(single.up())
        assert rows
        assert b"<title>Noku" in fetch(single.network.url(8000))

    monkeypatch.setenv("PATH", path_with(postgres_folder()))
    with Stack(image, open_folder, without_prometheus(POSTGRES_SERVICES), games) as two:
        (open_folder / "postgres").chmod(0o777)
        for name in ("secrets", "postgres"):
            two.start(name)
        do_as_the_docs_say(two, "leaderboard copy")
        wait_for_the_balancer(two.up())
        assert board(two) == rows
        assert play_the_folder_game(two.network) == [7]
        with pytest.raises(psycopg.OperationalError, match="password"):
            psycopg.connect(f"postgresql://leaderboard@127.0.0.1:{two.network.ports['5432']}/postgres")
        for name in ("leaderboard-a", "leaderboard-b"):
            assert two.stop(name) == 0
            wait_for_the_balancer(two)
            assert ticket_through_the_leaderboard(two.network)["ticket"]
            two.start(name)
        assert two.stop("postgres", signal.SIGINT) == 0


def test_the_sidecars_pod_serves_the_games_of_its_image_and_stops_cleanly(image_with_games, tmp_path):
    network = Network()
    with applied("leaderboard", image_with_games, network, tmp_path) as started:
        check_the_pods(started, network)


def test_the_replicated_pods_do_so_on_redis_and_postgresql(image, image_with_games, open_folder, monkeypatch):
    monkeypatch.setenv("PATH", path_with(postgres_folder()))
    with Stack(image, open_folder, POSTGRES_SERVICES) as stores:
        (open_folder / "postgres").chmod(0o777)
        for name in ("secrets", "redis", "postgres"):
            stores.start(name)
        passwords = {
            f"{name.upper()}_PASSWORD": (open_folder / f"{name}-password/value").read_text().strip()
            for name in ("redis", "postgres")
        }
        server = f"postgresql://leaderboard@127.0.0.1:{stores.network.ports['5432']}/postgres"
        with psycopg.connect(server, password=passwords["POSTGRES_PASSWORD"], autocommit=True) as db:
            db.execute("CREATE DATABASE leaderboard")
        with applied("replicated", image_with_games, stores.network, open_folder, **passwords) as started:
            check_the_pods(started, stores.network)
            assert "the ledger in Redis" in started["verifier"][1].output
        assert not list(open_folder.rglob("*.sqlite*"))
        assert stores.stop("postgres", signal.SIGINT) == 0


def check_the_pods(started, network):
    leaderboard, _ = started["leaderboard"]
    assert "to site-" in ticket_through_the_leaderboard(network)["message_template"]
    assert play_the_folder_game(network) == [7]
    assert b"leaderboard_writable 1" in fetch(f"{network.url(9101)}/metrics")
    assert "keys" not in leaderboard.run("find", "/secrets")
    for _, running in reversed(started.values()):
        assert running.stop() == 0
