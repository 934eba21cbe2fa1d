"""The processes of a run: two verifiers of two workers each, a proxy before each, and their ledger."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.support.processes import VerifierProcess
from tests.support.proxy import Proxy
from tests.support.redis_servers import DURABLE, RedisCluster, RedisServer, SentinelSet

SET_UPS = {
    "sqlite": "SQLite",
    "redis": "One Redis, every write on disk",
    "sentinel": "Sentinel, `--redis-wait 1`, nothing on disk",
    "cluster": "Three shards, every write on disk",
}
WORKERS = 2


@dataclass
class Stage:
    verifiers: list[VerifierProcess]
    proxies: list[Proxy]
    servers: list[RedisServer]
    sentinels: SentinelSet | None


class _NonAtomicVerifier(VerifierProcess):
    def start(self) -> VerifierProcess:
        self._command[2] = "benchmarks.faults.non_atomic"
        return super().start()


@contextmanager
def staged(set_up: str, *, atomic: bool) -> Iterator[Stage]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="faults-")))
        servers, sentinels, flags = [], None, ["--data", str(folder / "data")]
        if set_up == "redis":
            servers = [stack.enter_context(RedisServer(proxied=True, **DURABLE))]
            flags = ["--redis", servers[0].url]
        elif set_up == "sentinel":
            sentinels = stack.enter_context(SentinelSet(proxied=True))
            servers, flags = sentinels.servers, ["--redis", sentinels.url, "--redis-wait", "1"]
        elif set_up == "cluster":
            cluster = stack.enter_context(RedisCluster(proxied=True, **DURABLE))
            servers, flags = cluster.servers, ["--redis", cluster.url]
        launch = VerifierProcess if atomic else _NonAtomicVerifier
        verifiers = [
            stack.enter_context(launch(folder / name, "--workers", WORKERS, *flags)) for name in "ab"
        ]
        proxies = [stack.enter_context(Proxy(int(each.url.rpartition(":")[2]))) for each in verifiers]
        yield Stage(verifiers, proxies, servers, sentinels)
