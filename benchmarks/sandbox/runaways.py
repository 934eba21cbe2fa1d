"""A real verifier, while requests drive a game into its default caps."""

import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from statistics import quantiles

from benchmarks.rig import servers, usage, wire
from benchmarks.rig.driver import Driver
from benchmarks.rig.report import Row
from benchmarks.rig.rounds import honest_requests
from benchmarks.sandbox.games import write_game

WAYS = ("An endless loop", "Endless memory", "Endless recursion", "An exception")
AT_ONCE = 3
FLOOD_CONNECTIONS = 16
PER_S = 100
SAMPLE_EVERY_S = 0.05
TARGET_CPU_S = 3


def rows(root: Path, scale: float) -> Iterator[Row]:
    write_game(root / "runaway", "runaway.js", work=scale)
    write_game(root / "hidden", "tiles.js", hidden=True)
    failing = [
        wire.post({"game": "runaway/1", "seed": 1, "moves": [[0, way]]}, "/v1/replay") for way in range(4)
    ]
    with servers.verifier(sqlite=True, games=root) as server:
        port = server.port
        for way, request in zip(WAYS, failing, strict=True):
            yield _until_refused(server, way, request)

        count = max(int(5 * PER_S * scale), 20)
        _latencies_ms(port, 20)  # starts the other game's sandboxes
        calm = _latencies_ms(port, count)
        over = threading.Event()
        connections = max(int(FLOOD_CONNECTIONS * scale), 4)
        with ThreadPoolExecutor(connections) as threads:
            floods = [threads.submit(_flood, port, failing[n % 2], over) for n in range(connections)]
            try:
                flooded = _latencies_ms(port, count)
            finally:
                over.set()
        for what in calm:
            yield Row(
                f"{what} beside a flood of those: median, p99", f"{flooded[what]} (alone: {calm[what]})"
            )
        answers = sum((flood.result() for flood in floods), Counter[str]())
        said = ", ".join(f"{number} of {status}" for status, number in sorted(answers.items()))
        yield Row("The flood's answers", said, "400 or 503", answers.keys() <= {"400", "503"})
        yield Row("The worker's own peak memory", f"{usage.peak_memory_mb(server.workers[0].pid):.0f} MB")


def _until_refused(server: servers.Server, way: str, request: bytes) -> Row:
    [worker] = server.workers
    with Driver(server.port, AT_ONCE) as driver, ThreadPoolExecutor(1) as thread:
        started_s, used_s, peak_mb = time.perf_counter(), usage.family_cpu_s(worker), 0.0
        answers = thread.submit(driver.flat_out, [request] * AT_ONCE)
        while wait([answers], SAMPLE_EVERY_S).not_done:
            peak_mb = max(peak_mb, usage.family_memory_mb(worker))
        seconds, each_s = time.perf_counter() - started_s, (usage.family_cpu_s(worker) - used_s) / AT_ONCE
    wire.expect(answers.result(), "400")
    peak_mb = max(peak_mb, usage.family_memory_mb(worker))
    measured = f"400 in {seconds:.2f} s; {each_s:.2f} s of CPU each; {peak_mb:,.0f} MB in all"
    return Row(f"{way}, {AT_ONCE} at once", measured, f"{TARGET_CPU_S} s of CPU", each_s <= TARGET_CPU_S)


def _flood(port: int, request: bytes, over: threading.Event) -> Counter[str]:
    answers = Counter[str]()
    with Driver(port, 1) as driver:
        while not over.is_set():
            answers.update(map(wire.gist, driver.flat_out([request])))
    return answers


def _latencies_ms(port: int, count: int) -> dict[str, str]:
    with Driver(port, 8) as driver:
        kinds = {
            "A Noku verdict": honest_requests(count),
            "A probe": [wire.PROBE] * count,
            "Another game's move": _hidden_moves(driver, count),
        }
        mixed = [request for requests in zip(*kinds.values(), strict=True) for request in requests]
        answers, latencies_s = driver.paced(mixed, len(kinds) * PER_S)
    wire.expect(answers[0::3], "accept")
    if unseen := [answer for answer in answers[2::3] if "view" not in wire.json_body(answer)]:
        raise wire.WrongAnswer(f"Expected a view, and got: {unseen[0]!r}")
    cuts = (quantiles(latencies_s[first::3], n=100, method="inclusive") for first in range(3))
    figures = (f"{cut[49] * 1000:.1f}, {cut[98] * 1000:.1f} ms" for cut in cuts)
    return dict(zip(kinds, figures, strict=True))


def _hidden_moves(driver: Driver, count: int) -> list[bytes]:
    """Each is the first of its round, so that they may arrive in any order."""
    asked = [wire.post({"game": "hidden/1", "user": str(user)}, "/v1/tickets") for user in range(count)]
    tickets = [wire.json_body(answer)["ticket"] for answer in driver.flat_out(asked)]
    return [wire.post({"ticket": ticket, "moves": [[0, 1]]}, "/v1/moves") for ticket in tickets]
