"""One run on one set-up."""

import asyncio
from contextlib import AsyncExitStack
from itertools import count, islice
from random import Random

from benchmarks.faults.history import History
from benchmarks.faults.hosts import Hosts
from benchmarks.faults.mishaps import schedule
from benchmarks.faults.stage import Stage, staged
from tests.support.service import Api

HOSTS = 16


def run(set_up: str, *, seed: int, rounds: int, faults: int, atomic: bool = True) -> History:
    """Play at least `rounds` rounds. The seed fixes the faults and the rounds, but not their timing."""
    with staged(set_up, atomic=atomic) as stage:
        return asyncio.run(_run(stage, set_up, seed, rounds, faults))


async def _run(stage: Stage, set_up: str, seed: int, rounds: int, faults: int) -> History:
    history, random = History(), Random(f"{seed}/faults")
    share = max(-(-rounds // (faults + 1)), 2 * HOSTS)

    async def let_rounds_through() -> None:
        goal = len(history.rounds) + share
        while len(history.rounds) < goal:
            await asyncio.sleep(0.01)

    async with AsyncExitStack() as stack:
        replicas = [await stack.enter_async_context(Api(f"http://127.0.0.1:{p.port}")) for p in stage.proxies]
        players, reader = Hosts(replicas, seed, history), Hosts(replicas, seed, history)
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(reader.follow_feed())
            numbers = count()
            playing = [tasks.create_task(players.play(numbers)) for _ in range(HOSTS)]
            await let_rounds_through()
            for fault in islice(schedule(set_up, random), faults):
                await asyncio.to_thread(fault, stage, random)
                history.faults[fault.__name__] += 1
                await let_rounds_through()
            players.finished = True
            await asyncio.wait(playing)
            played = iter(history.rounds)
            await asyncio.gather(*(players.post_again(played) for _ in range(HOSTS)))
            reader.finished = True
        await reader.follow_feed()
    return history
