"""The verifier's features through bare HTTP and both clients. A figure is the CPU of worker and caller."""

import asyncio
import subprocess
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from benchmarks.rig import servers, wire
from benchmarks.rig.driver import Driver
from benchmarks.rig.installed import CHECKOUT
from benchmarks.rig.report import table
from benchmarks.rig.rounds import Game, Round, long_match, noku_game
from tests.support.service import TOKEN
from verifier.client import BatchRound, VerifierClient

_LONG_MOVES = 6_000
_REPEATS_IF_LARGE = 0.1


class Call(NamedTuple):
    """One request, as each interface makes it."""

    http: bytes
    python: Callable[[VerifierClient], Awaitable[object]]
    node: tuple[str, object]


def _post(path: str, method: str, body: dict[str, Any]) -> Call:
    return Call(wire.post(body, path), lambda client: getattr(client, method)(**body), (method, body))


def _verify(round: Round) -> Call:
    return _post("/v1/verify", "verify", round.submission())


def _seal(game: Game) -> Call:
    return _post("/v1/seal", "seal", {"ticket": Round(game).text, "moves": game.moves})


def _replay(game: Game, *, frames: bool = False) -> Call:
    setup = {name: value for name, value in game.setup.items() if value is not None}
    return _post(
        "/v1/replay", "replay", {"game": game.ruleset.name, "moves": game.moves, "frames": frames, **setup}
    )


def _batch(size: int) -> Call:
    bodies = [Round(noku_game(0)).submission() for _ in range(size)]
    rounds = [BatchRound(**body) for body in bodies]
    for_node = [{"submission": body} for body in bodies]
    return Call(
        wire.post_batch(bodies), lambda client: client.verify_batch(rounds), ("verifyBatch", for_node)
    )


def _feed(limit: int) -> Call:
    request = wire.get(f"/v1/accepted?limit={limit}")
    return Call(request, lambda client: client.accepted(limit=limit), ("accepted", {"limit": limit}))


def _about(ticket_id: str, method: str, part: str) -> Call:
    request = wire.get(f"/v1/tickets/{ticket_id}{part}")
    return Call(request, lambda client: getattr(client, method)(ticket_id), (method, ticket_id))


def _features(driver: Driver) -> Iterator[tuple[str, bool, Callable[[], Call]]]:
    """Each with whether it is large, and what makes a new call of it."""
    noku, beads = noku_game(0), long_match(_LONG_MOVES)
    long = f"{_LONG_MOVES:,} moves of Beads"
    accepted = Round(noku)
    hidden = {"game": "mines/1", "user": "ann"}
    _, issued = driver.flat_out([_verify(accepted).http, wire.post(hidden, "/v1/tickets")])
    first_view = {"ticket": wire.json_body(issued)["ticket"], "moves": []}

    yield (
        "The list of games",
        False,
        lambda: Call(wire.get("/v1/games"), VerifierClient.games, ("games", None)),
    )
    yield (
        "A ticket",
        False,
        lambda: _post("/v1/tickets", "ticket", {"game": "noku/1", "user": "ann", "level": "easy"}),
    )
    yield "A hidden game's first view", False, lambda: _post("/v1/moves", "move", first_view)
    yield "A seal: Noku", False, lambda: _seal(noku)
    yield f"A seal: {long}", True, lambda: _seal(beads)
    yield "A verdict: Noku", False, lambda: _verify(Round(noku))
    yield f"A verdict: {long}", True, lambda: _verify(Round(beads))
    yield "A batch of 1", False, lambda: _batch(1)
    yield "A batch of 100", True, lambda: _batch(100)
    yield "A dry run: Noku", False, lambda: _replay(noku)
    yield "A dry run: Noku, with frames", False, lambda: _replay(noku, frames=True)
    yield f"A dry run: {long}", True, lambda: _replay(beads)
    yield "Finding an accept", False, lambda: _about(accepted.ticket.id, "find", "")
    yield "Its receipt", False, lambda: _about(accepted.ticket.id, "receipt", "/receipt")
    yield "The feed: 1 record", False, lambda: _feed(1)
    yield "The feed: 100 records", True, lambda: _feed(100)


class _Callers:
    """Each method makes calls one after another, and gives the caller's own CPU time."""

    def __init__(self, driver: Driver, client: VerifierClient, node: "subprocess.Popen[bytes]") -> None:
        self._driver, self._client, self._node = driver, client, node
        self._from_node()

    async def over_http(self, calls: Sequence[Call]) -> float:
        for answer in self._driver.flat_out([call.http for call in calls]):
            if wire.status(answer) != 200 or b'"reject"' in answer:
                raise wire.WrongAnswer(answer[:500].decode(errors="replace"))
        return 0

    async def in_python(self, calls: Sequence[Call]) -> float:
        began_s = time.process_time()
        answers = [await call.python(self._client) for call in calls]
        spent_s = time.process_time() - began_s
        for answer in answers:
            for each in answer if isinstance(answer, list) else [answer]:
                if each is None or isinstance(each, Exception) or hasattr(each, "reason"):
                    raise wire.WrongAnswer(repr(each))
        return spent_s

    async def in_node(self, calls: Sequence[Call]) -> float:
        assert self._node.stdin
        line = {"method": calls[0].node[0], "each": [call.node[1] for call in calls]}
        self._node.stdin.write(msgspec.json.encode(line) + b"\n")
        self._node.stdin.flush()
        return self._from_node()

    def _from_node(self) -> float:
        if not (line := self._node.stdout and self._node.stdout.readline()):
            raise wire.WrongAnswer("The TypeScript client failed.")
        return float(line)


def measure(repeats: int, check_s: float) -> str:
    with servers.verifier(games=CHECKOUT / "examples/games/mines", rounds_held=100) as server:
        rows = asyncio.run(_rows(server, repeats, check_s))
    return table(
        ("The verifier, in checks: worker + caller", "HTTP", "Python client", "TypeScript client"), rows
    )


async def _rows(server: servers.Server, repeats: int, check_s: float) -> list[list[str]]:
    url, rows = f"http://127.0.0.1:{server.port}", []
    command = ["node", str(Path(__file__).with_name("in_node.js")), url, TOKEN]
    async with VerifierClient(url, TOKEN) as client:
        with (
            Driver(server.port, 1) as driver,
            subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as node,
        ):
            callers = _Callers(driver, client, node)
            for name, is_large, make in _features(driver):
                count, cells = max(1, round(repeats * (_REPEATS_IF_LARGE if is_large else 1))), []
                for run in (callers.over_http, callers.in_python, callers.in_node):
                    await run([make() for _ in range(1 + count // 4)])
                    calls, began_s = [make() for _ in range(count)], server.cpu_s()
                    caller = await run(calls) / count / check_s
                    worker = (server.cpu_s() - began_s) / count / check_s
                    cells.append(f"{worker:,.1f} + {caller:,.1f}" if caller else f"{worker:,.1f}")
                rows.append([name, *cells])
    return rows
