"""What a real verifier holds with a hundred game folders, against a few."""

import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from benchmarks.rig import servers, usage, wire
from benchmarks.rig.driver import Driver
from benchmarks.rig.report import Row
from benchmarks.sandbox.games import write_game
from verifier.engines.sandbox.pool import IDLE_FOR_S

FEW = 3
MANY = 100


def rows(root: Path, scale: float) -> Iterator[Row]:
    for count in (FEW, max(int(MANY * scale), FEW + 1)):
        games = root / f"{count}-folders"
        names = [f"{write_game(games / f'tiles{number}', 'tiles.js').name}/1" for number in range(count)]
        requests = [wire.post({"game": name, "seed": 1, "moves": [[0, 1]]}, "/v1/replay") for name in names]
        with servers.verifier(sqlite=True, games=games) as server:
            [worker] = server.workers
            started = f"{usage.family_cpu_s(worker):.1f} s of CPU; {_held(worker)}"
            yield Row(f"Starting with {count} folders", started)
            with Driver(server.port, 1) as driver:
                wire.expect(driver.flat_out(requests), "accept")
            yield Row("After a replay of each", _held(worker))
            if count == MANY:
                time.sleep(idle_s := IDLE_FOR_S + 2)
                yield Row(
                    f"After {idle_s:.0f} idle seconds", _held(worker), "no sandbox", not worker.children()
                )


def _held(worker: psutil.Process) -> str:
    return f"{usage.family_memory_mb(worker):.0f} MB, with {len(worker.children())} sandboxes"
