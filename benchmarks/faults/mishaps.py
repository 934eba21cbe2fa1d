"""The faults. Each strikes, lasts a while, and returns once what it broke is back."""

import os
import resource
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from random import Random

import psutil

from benchmarks.faults.stage import WORKERS, Stage
from tests.support.processes import SharedClock, wait_until
from tests.support.proxy import Proxy
from tests.support.redis_servers import RedisServer, SentinelSet

Fault = Callable[[Stage, Random], None]

_FULL_DISK_BYTES = 64 * 1024
_STEPS_MS = (2 * 3_600_000, 25 * 3_600_000)


def kill_a_worker(stage: Stage, random: Random) -> None:
    verifier = random.choice(stage.verifiers)
    wait_until(lambda: len(verifier.workers()) == WORKERS, "every worker")
    victim = random.choice(verifier.workers())
    sandboxes = psutil.Process(victim).children()
    os.kill(victim, signal.SIGKILL)
    wait_until(lambda: not any(map(_is_alive, sandboxes)), "the worker's sandboxes to end with it")
    wait_until(lambda: len(set(verifier.workers()) - {victim}) == WORKERS, "a new worker")


def kill_a_verifier(stage: Stage, random: Random) -> None:
    verifier = random.choice(stage.verifiers)
    verifier.kill()
    _last_a_while(random)
    verifier.start()


def freeze_a_worker(stage: Stage, random: Random) -> None:
    victim = random.choice(_workers(stage))
    victim.suspend()
    _last_a_while(random)
    victim.resume()


def kill_sandboxes(stage: Stage, random: Random) -> None:
    """Again and again, so that some die idle, some in a replay, and some as they start."""
    for _ in range(random.choice((1, 5, 20))):
        _signal(_sandboxes(stage), random.choice((signal.SIGKILL, signal.SIGTERM)))
        time.sleep(random.uniform(0, 0.1))


def freeze_sandboxes(stage: Stage, random: Random) -> None:
    victims = _sandboxes(stage)
    _signal(victims, signal.SIGSTOP)
    if random.random() < 0.5:
        _last_a_while(random)
    else:
        wait_until(lambda: not all(map(_is_alive, victims)), "a worker to give up on a frozen sandbox")
    _signal(victims, signal.SIGCONT)


def fill_the_disk(stage: Stage, random: Random) -> None:
    _, ceiling = usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    workers = _workers(stage)
    for worker in workers:
        worker.rlimit(resource.RLIMIT_FSIZE, (_FULL_DISK_BYTES, ceiling))
    _last_a_while(random)
    for worker in workers:
        worker.rlimit(resource.RLIMIT_FSIZE, usual)


def step_verifiers_forward(stage: Stage, random: Random) -> None:
    _step(_some_verifier_clocks(stage, random), random.choice(_STEPS_MS))


def step_verifiers_back(stage: Stage, random: Random) -> None:
    _step(_some_verifier_clocks(stage, random), -random.choice(_STEPS_MS))


def step_redis_forward(stage: Stage, random: Random) -> None:
    _step_redis(stage, random.choice(_STEPS_MS))


def step_redis_back(stage: Stage, random: Random) -> None:
    _step_redis(stage, -random.choice(_STEPS_MS))


def drop_verdicts(stage: Stage, random: Random) -> None:
    _drop(random.choice(stage.proxies), b"/v1/verify", random.randint(3, 12), cut=True)


def drop_redis_replies(stage: Stage, random: Random) -> None:
    _drop(_a_master(stage, random).proxy, b"}:t:", random.randint(2, 8), cut=random.random() < 0.7)


def kill_redis(stage: Stage, random: Random) -> None:
    server = random.choice(stage.servers)
    server.kill()
    _last_a_while(random)
    server.start()


def freeze_redis(stage: Stage, random: Random) -> None:
    server = random.choice(stage.servers)
    server.freeze()
    _last_a_while(random)
    server.thaw()


def fill_redis(stage: Stage, random: Random) -> None:
    server = _a_master(stage, random)
    server.command("CONFIG", "SET", "maxmemory", 1)
    _last_a_while(random)
    server.command("CONFIG", "SET", "maxmemory", 0)


def kill_the_master(stage: Stage, random: Random) -> None:
    _lose_master(_sentinels(stage), RedisServer.kill, RedisServer.start)


def freeze_the_master(stage: Stage, random: Random) -> None:
    _lose_master(_sentinels(stage), RedisServer.freeze, RedisServer.thaw)


def depose_the_master(stage: Stage, random: Random) -> None:
    """Fail over while the old master lives on, and still believes in itself."""
    group = _sentinels(stage)
    group.fail_over()
    _last_a_while(random)
    group.settle()


def kill_the_replica(stage: Stage, random: Random) -> None:
    group = _sentinels(stage)
    replica = group.replica
    replica.kill()
    _last_a_while(random)
    replica.start()
    group.settle()


_EVERYWHERE: list[Fault] = [
    kill_a_worker,
    drop_verdicts,
    kill_a_verifier,
    kill_sandboxes,
    freeze_sandboxes,
    step_verifiers_forward,
    step_verifiers_back,
]
_EVERY_REDIS: list[Fault] = [*_EVERYWHERE, drop_redis_replies, step_redis_forward, step_redis_back]
_REDIS: list[Fault] = [kill_redis, freeze_redis, fill_redis]
_SENTINEL: list[Fault] = [kill_the_master, freeze_the_master, depose_the_master, kill_the_replica]
FAULTS = {
    "sqlite": [*_EVERYWHERE, freeze_a_worker, fill_the_disk],
    "redis": _EVERY_REDIS + _REDIS,
    "sentinel": _EVERY_REDIS + _SENTINEL,
    "cluster": _EVERY_REDIS + _REDIS,
}


def schedule(set_up: str, random: Random) -> Iterator[Fault]:
    """Deal the faults like cards, so that even a short run meets every kind."""
    while True:
        yield from random.sample(FAULTS[set_up], len(FAULTS[set_up]))


def _last_a_while(random: Random) -> None:
    # Some outlast the ledger's deadline, and some do not.
    time.sleep(random.choice((0.1, 0.4, 1.8)))


def _some_verifier_clocks(stage: Stage, random: Random) -> list[SharedClock]:
    return random.sample(stage.verifier_clocks, random.randint(1, len(stage.verifier_clocks)))


def _step(clocks: list[SharedClock], step_ms: int) -> None:
    for clock in clocks:
        clock.advance(step_ms)
    time.sleep(1.2)  # two heartbeats
    for clock in clocks:
        clock.advance(-step_ms)


def _step_redis(stage: Stage, step_ms: int) -> None:
    _step([stage.redis_clock], step_ms)
    # Redis itself takes the step for a silence, and drops its replicas.
    if stage.sentinels:
        stage.sentinels.settle()


def _workers(stage: Stage) -> list[psutil.Process]:
    for verifier in stage.verifiers:
        wait_until(lambda verifier=verifier: len(verifier.workers()) == WORKERS, "every worker")
    return [psutil.Process(pid) for verifier in stage.verifiers for pid in verifier.workers()]


def _sandboxes(stage: Stage) -> list[psutil.Process]:
    workers = _workers(stage)
    return wait_until(lambda: [child for worker in workers for child in worker.children()], "a sandbox")


def _signal(processes: list[psutil.Process], number: signal.Signals) -> None:
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def _drop(proxy: Proxy, marker: bytes, times: int, *, cut: bool) -> None:
    before = proxy.dropped
    proxy.drop_replies(marker, times, cut)
    wait_until(lambda: proxy.dropped > before, "a reply to drop")


def _a_master(stage: Stage, random: Random) -> RedisServer:
    return stage.sentinels.master if stage.sentinels else random.choice(stage.servers)


def _sentinels(stage: Stage) -> SentinelSet:
    assert stage.sentinels
    return stage.sentinels


def _lose_master(
    group: SentinelSet, strike: Callable[[RedisServer], None], mend: Callable[[RedisServer], None]
) -> None:
    old = group.master
    strike(old)
    group.wait_for_successor(old)
    mend(old)
    group.settle()
