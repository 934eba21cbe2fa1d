"""The processes of a run: two verifiers of two workers each, a proxy before each, and their ledger."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.support.folders import DOORS, add_game
from tests.support.processes import SharedClock, VerifierProcess
from tests.support.proxy import Proxy
from tests.support.redis_servers import DURABLE, RedisCluster, RedisServer, SentinelSet
from tests.support.stepped_clock import on_clock

SET_UPS = {
    "sqlite": "SQLite",
    "redis": "One Redis, every write on disk",
    "sentinel": "Sentinel, `--redis-wait 1`, nothing on disk",
    "cluster": "Three shards, every write on disk",
}
WORKERS = 2
HIDDEN_GAME = "doors/1"
OPEN_GAME = "slow/1"
_SLOW_RULES = """
    export const start = () => ({ total: 0, noise: 0 });
    export function play(state, [, number]) {
      for (let step = 0; step < 3e6; step++) state.noise = (state.noise * 31 + step) % 1009;
      state.total += number;
    }
    export const score = (state) => state.total;
"""
"""Adds up the moves' numbers, slowly, so that a fault finds replays under way."""


@dataclass
class Stage:
    verifiers: list[VerifierProcess]
    proxies: list[Proxy]
    servers: list[RedisServer]
    sentinels: SentinelSet | None
    verifier_clocks: list[SharedClock]
    redis_clock: SharedClock


class _NonAtomicVerifier(VerifierProcess):
    def start(self) -> VerifierProcess:
        self._command[2] = "benchmarks.faults.non_atomic"
        return super().start()


@contextmanager
def staged(set_up: str, *, atomic: bool) -> Iterator[Stage]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="faults-")))
        add_game(folder / "games", HIDDEN_GAME, DOORS, hidden=True)
        add_game(folder / "games", OPEN_GAME, _SLOW_RULES)
        clocks = {name: SharedClock(folder / f"{name}.clock") for name in "ab"}
        redis_clock = SharedClock(folder / "redis.clock")
        servers, sentinels, flags = [], None, ["--data", str(folder / "data")]
        if set_up == "redis":
            servers = [stack.enter_context(RedisServer(proxied=True, clock=redis_clock, **DURABLE))]
            flags = ["--redis", servers[0].url]
        elif set_up == "sentinel":
            sentinels = stack.enter_context(SentinelSet(proxied=True, clock=redis_clock))
            servers, flags = sentinels.servers, ["--redis", sentinels.url, "--redis-wait", "1"]
        elif set_up == "cluster":
            cluster = stack.enter_context(RedisCluster(proxied=True, clock=redis_clock, **DURABLE))
            servers, flags = cluster.servers, ["--redis", cluster.url]
        flags += ["--workers", str(WORKERS), "--games", str(folder / "games")]
        launch = VerifierProcess if atomic else _NonAtomicVerifier
        verifiers = [
            stack.enter_context(launch(folder / name, *flags, **on_clock(clock)))
            for name, clock in clocks.items()
        ]
        proxies = [stack.enter_context(Proxy(int(each.url.rpartition(":")[2]))) for each in verifiers]
        yield Stage(verifiers, proxies, servers, sentinels, list(clocks.values()), redis_clock)
