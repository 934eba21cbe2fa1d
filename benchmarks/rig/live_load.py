"""A real leaderboard under many live matches at once, and what they cost it."""

import asyncio
import os
import resource
import tempfile
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median, quantiles

import aiohttp
import psutil

from benchmarks.rig.live_player import PlayedMatch
from tests.leaderboard.process import served
from tests.support.postgres import Postgres
from tests.support.processes import VerifierProcess
from tests.support.service import TOKEN

SEATING_AT_ONCE = 20


@dataclass
class Hosts:
    urls: list[str]
    processes: list[psutil.Process]
    verifier: list[psutil.Process]

    def cpu_s(self) -> float:
        return sum(sum(process.cpu_times()[:2]) for process in self.processes)

    def verifier_cpu_s(self) -> float:
        """With its sandboxes, living and ended."""
        total_s = 0.0
        for process in [each for top in self.verifier for each in (top, *top.children(recursive=True))]:
            with suppress(psutil.NoSuchProcess):
                total_s += sum(process.cpu_times()[:4])
        return total_s

    def memory_bytes(self) -> int:
        return sum(process.memory_info().rss for process in self.processes)


@contextmanager
def serving(postgres: bool, games: Path | None = None) -> Iterator[Hosts]:
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with ExitStack() as stack:
        folders = [Path(stack.enter_context(tempfile.TemporaryDirectory())) for _ in range(1 + postgres)]
        # Every simulated player has the same address.
        variables: dict[str, object] = {"LEADERBOARD_RATE_LIMIT": 1_000_000}
        flags = ["--games", games] if games else []
        if postgres:
            verifier = stack.enter_context(VerifierProcess(folders[0], *flags))
            url = stack.enter_context(Postgres(durable=True)).new_database()
            variables.update(
                LEADERBOARD_DATABASE=url, LEADERBOARD_VERIFIER=verifier.url, VERIFIER_TOKEN=TOKEN
            )
        servers = [stack.enter_context(served(folder, *flags, **variables)) for folder in folders]
        processes = [psutil.Process(each.pid) for each in servers]
        its_verifier = [psutil.Process(verifier.process.pid)] if postgres else processes[0].children()
        yield Hosts([each.url for each in servers], processes, its_verifier)


def flush_ms() -> float:
    """A move is on disk before it is passed on, so this is the least that it can take."""
    with tempfile.TemporaryFile(buffering=0) as file:
        file.write(bytes(4096))
        began = time.perf_counter()
        os.fsync(file.fileno())
        return 1000 * (time.perf_counter() - began)


def p99(times_ms: list[float]) -> float:
    return quantiles(times_ms, n=100, method="inclusive")[-1]


def spread(times_ms: list[float]) -> str:
    return f"{median(times_ms):.1f}, {p99(times_ms):.1f} ms"


@dataclass
class Load:
    played: list[PlayedMatch]
    elapsed_s: float
    cpu_s: float
    verifier_cpu_s: float
    grown_bytes: int
    flushes_ms: list[float]

    @property
    def delays_ms(self) -> list[float]:
        return [delay for match in self.played for delay in match.delays_ms]

    @property
    def verified(self) -> list[PlayedMatch]:
        return [match for match in self.played if match.state["status"] == "verified"]


async def play_at_once(
    hosts: Hosts, matches: int, play: Callable[..., Awaitable[PlayedMatch]], thinking_s: float
) -> Load:
    """`play` is `play_match` or `play_duel`. Each match has a watcher, and all begin together."""
    seating, all_seated = asyncio.Semaphore(SEATING_AT_ONCE), asyncio.Barrier(matches + 1)

    async def on_seated() -> None:
        seating.release()
        await all_seated.wait()

    async def play_one(name: str) -> PlayedMatch:
        await seating.acquire()
        return await play(http, hosts.urls, name, thinking_s, watchers=1, on_seated=on_seated)

    bytes_before = peak_bytes = hosts.memory_bytes()
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as http:
        playing = asyncio.gather(*(play_one(f"{matches} {number}") for number in range(matches)))
        await asyncio.wait([playing, asyncio.create_task(all_seated.wait())], return_when="FIRST_COMPLETED")
        began, cpu_before_s, flushes_ms = time.perf_counter(), hosts.cpu_s(), [flush_ms(), flush_ms()]
        verifier_before_s = hosts.verifier_cpu_s()
        while not (await asyncio.wait([playing], timeout=0.05))[0]:
            flushes_ms.append(await asyncio.to_thread(flush_ms))
            peak_bytes = max(peak_bytes, hosts.memory_bytes())
    elapsed_s, cpu_s = time.perf_counter() - began, hosts.cpu_s() - cpu_before_s
    verifier_s = hosts.verifier_cpu_s() - verifier_before_s
    return Load(await playing, elapsed_s, cpu_s, verifier_s, peak_bytes - bytes_before, flushes_ms)
