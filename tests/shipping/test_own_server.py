"""The files of deploy/server, with their paths and ports moved into a test's folder."""

import json
import shlex
import ssl
from concurrent.futures import ThreadPoolExecutor

import aiohttp
import pytest

from tests.shipping.commands import OUR_PROGRAMS, Background, answers, attempt, reserve_port, run
from tests.support.folders import add_game
from tests.support.processes import ROOT

ON_LOOPBACK = """{{
	admin off
	local_certs
	skip_install_trust
	default_bind 127.0.0.1
	http_port {http}
	https_port {https}
}}
"""


class Server:
    def __init__(self, folder):
        self.folder, self.port, self.https = folder, reserve_port(), reserve_port()
        moved = {"/opt/leaderboard/bin": OUR_PROGRAMS, "8000": self.port}
        moved |= {place: folder / place[1:] for place in ("/etc", "/srv", "/var")}
        for file in (ROOT / "deploy/server").iterdir():
            text = file.read_text()
            for old, new in moved.items():
                text = text.replace(old, str(new))
            (folder / file.name).write_text(text)
        self.variables = dict(line.split("=", 1) for line in shlex.split(self.read("leaderboard.env"), True))
        self.backups = folder / "var/backups/leaderboard"
        self.backups.mkdir(parents=True)
        add_game(folder / "srv/games", "adding/1")

    def read(self, name):
        return (self.folder / name).read_text()

    def commands(self, unit):
        lines = [
            line.removeprefix("ExecStart=") for line in self.read(unit).splitlines() if "ExecStart=" in line
        ]
        return [shlex.split(line.replace("$$", "$").replace("%%", "%")) for line in lines]

    def site(self, **more):
        (command,) = self.commands("leaderboard.service")
        return Background(*command, cwd="/", **self.variables, **more)

    def wait_for(self, site):
        site.wait_for(lambda: answers(f"http://127.0.0.1:{self.port}/api/games"))

    def caddy(self):
        options = ON_LOOPBACK.format(http=reserve_port(), https=self.https)
        (file := self.folder / "Caddyfile").write_text(options + self.read("Caddyfile"))
        return Background(
            "caddy", "run", "--config", file, XDG_DATA_HOME=self.folder, XDG_CONFIG_HOME=self.folder
        )

    @property
    def authority(self):
        return self.folder / "caddy/pki/authorities/local/root.crt"

    def curl(self, name, path, *flags):
        route = f"{name}:443:127.0.0.1:{self.https}"
        safely = ("--silent", "--noproxy", "*", "--cacert", self.authority, "--connect-to", route)
        return attempt("curl", *safely, *flags, f"https://{name}{path}").stdout


@pytest.fixture
def server(tmp_path):
    return Server(tmp_path)


def test_systemd_finds_nothing_wrong_with_the_units(server):
    units = [*server.folder.glob("*.service"), *server.folder.glob("*.timer")]
    said = run("systemd-analyze", "verify", *units)
    assert len(units) == 3 and "leaderboard" not in said


async def test_the_site_and_its_desk_are_served_over_tls_and_a_request_waits_out_a_restart(server):
    with server.caddy() as caddy, ThreadPoolExecutor() as pool:
        caddy.wait_for(lambda: caddy.output.count("certificate obtained successfully") == 2)
        early = pool.submit(server.curl, "play.example", "/api/games")
        with server.site(LEADERBOARD_RATE_LIMIT=2) as site:
            server.wait_for(site)
            assert [game["name"] for game in json.loads(early.result())["games"]] == ["adding/1"]
            assert "<title>My games" in server.curl("play.example", "/")
            assert "<title>" in server.curl("desk.play.example", "/admin", "--fail")
            assert "sandbox" in server.curl("desk.play.example", "/api/games", "--head")

            link = run(OUR_PROGRAMS / "leaderboard", "moderators", "add", "Me", **server.variables)
            assert "https://desk.play.example/" in link

            def ticket_from(address):
                body = json.dumps({"wallet": "nobody"})
                flags = ("--interface", address, "--json", body, "--write-out", "%{http_code}")
                return server.curl("play.example", "/api/games/adding/1/tickets", *flags)[-3:]

            assert "429" in [ticket_from("127.0.0.2") for _ in range(40)]
            assert ticket_from("127.0.0.3") == "400"


async def test_a_websocket_passes_the_proxy(server):
    add_game(
        server.folder / "srv/games", "four/1", (ROOT / "examples/games/four/rules.js").read_text(), players=2
    )
    with server.caddy() as caddy, server.site() as site:
        caddy.wait_for(lambda: caddy.output.count("certificate obtained successfully") == 2)
        server.wait_for(site)
        tls = {"ssl": ssl.create_default_context(cafile=server.authority), "server_hostname": "play.example"}
        url, headers = f"wss://127.0.0.1:{server.https}/api/games/four/1/lobby", {"Host": "play.example"}
        async with aiohttp.ClientSession() as http, http.ws_connect(url, headers=headers, **tls) as socket:
            await socket.send_json({"type": "hello"})
            assert (await socket.receive_json(timeout=30))["type"] == "refusal"


def test_the_nightly_backup_restores_and_only_the_latest_14_are_kept(server):
    old = [f"site-202601{day:02}T040000" for day in range(1, 16)]
    for name in old:
        (server.backups / name).mkdir()
    with server.site() as site:
        server.wait_for(site)
        for command in server.commands("leaderboard-backup.service"):
            run(*command, cwd=server.backups, **server.variables)
        assert site.stop() == 0
    *kept, new = sorted(server.backups.iterdir())
    assert [each.name for each in kept] == old[2:]
    run(OUR_PROGRAMS / "leaderboard", "restore", "--replace", new, **server.variables)
