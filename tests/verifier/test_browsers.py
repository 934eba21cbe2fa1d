"""A verifier with no token answers hosts, and no web page."""

import asyncio
from subprocess import PIPE

import pytest

from tests.support.service import verifier_in_loop
from tests.verifier.rounds import assert_problem
from verifier.http.routes import ROUTES

HOSTS = [
    *("127.0.0.1:8080", "localhost", "LOCALHOST.:80", "[::1]:8080", "[::ffff:127.0.0.1]", "app.localhost"),
    *("verifier:8080", "my_verifier", "host.docker.internal:8080", "verifier.default", "verifier.games.svc"),
    *("verifier.games.svc.cluster.local.:8080", "verifier.games_default"),
]
STRANGERS = [
    *("games.example:8080", "games.example.", "localhost.games.example", "127.0.0.1.games.example"),
    *("verifier.svc.games.example", "games.notlocal", "localhost:port"),
]


@pytest.fixture
async def tokenless(tmp_path, clock):
    async with verifier_in_loop(tmp_path, clock, token=None) as api:
        yield api


@pytest.mark.parametrize(
    "header",
    [
        ("Origin", "https://games.example"),
        ("Origin", "http://localhost:3000"),
        ("Origin", "null"),
        ("Sec-Fetch-Site", "cross-site"),
        ("Host", "games.example"),
    ],
)
async def test_every_guarded_route_refuses_a_page_and_the_others_do_not(tokenless, header):
    for route in ROUTES:
        body = {} if route.takes else None
        answer = await tokenless.send(route.methods[0], route.path, body, dict([header]))
        if route.guarded:
            assert_problem(answer, 403, header[0])
        else:
            assert answer.status == 200


async def test_only_names_that_no_stranger_can_own_are_answered(tokenless):
    statuses = {
        host: (await tokenless.send("GET", "/v1/accepted", headers={"Host": host})).status
        for host in HOSTS + STRANGERS
    }
    assert statuses == dict.fromkeys(HOSTS, 200) | dict.fromkeys(STRANGERS, 403)


async def test_a_typed_address_and_nodes_fetch_are_answered(tokenless):
    assert (await tokenless.send("GET", "/v1/games", headers={"Sec-Fetch-Site": "none"})).status == 200
    script = f"""
        const body = JSON.stringify({{ game: "beads/1", moves: [] }});
        console.log((await fetch("{tokenless.url}/v1/replay", {{ method: "POST", body }})).status);
    """
    node = await asyncio.create_subprocess_exec("node", "--input-type=module", "-e", script, stdout=PIPE)
    assert (await node.communicate())[0].strip() == b"200"


async def test_with_a_token_or_on_a_socket_any_name_will_do(api, tmp_path_factory, clock):
    headers = {"Host": "games.example"}
    assert (await api.send("GET", "/v1/games", headers=headers | {"Origin": "null"})).status == 200
    folder = tmp_path_factory.mktemp("socket")
    async with verifier_in_loop(folder, clock, token=None, socket=folder / "sock") as on_socket:
        assert (await on_socket.send("GET", "/v1/games", headers=headers)).status == 200
