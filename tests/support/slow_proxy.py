"""A loopback TCP proxy that adds a round trip and jitter, as a phone's network does."""

import asyncio
import random
import time
from contextlib import suppress


class SlowProxy:
    """`async with SlowProxy(target_port) as proxy`, then use `proxy.url`.

    Each way takes half of `round_trip_ms`, give or take up to `jitter_ms`. Bytes keep their order. Nothing is
    delivered while `flowing` is cleared.
    """

    def __init__(self, target_port, round_trip_ms=150, jitter_ms=30, seed=0):
        self.target_port, self._one_way_ms, self._jitter_ms = target_port, round_trip_ms / 2, jitter_ms
        self._chance = random.Random(seed)
        self._serving = set()
        self.flowing = asyncio.Event()
        self.flowing.set()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        self._server.close()
        await self.cut()

    async def cut(self):
        """Close the present connections, and lose what was on its way. New ones work."""
        for task in self._serving:
            task.cancel()
        await asyncio.gather(*self._serving, return_exceptions=True)

    def _accept(self, reader, writer):
        task = asyncio.create_task(self._serve(reader, writer))
        self._serving.add(task)
        task.add_done_callback(self._serving.discard)
        task.add_done_callback(lambda _: writer.close())

    async def _serve(self, from_client, to_client):
        with suppress(OSError):
            from_server, to_server = await asyncio.open_connection("127.0.0.1", self.target_port)
            try:
                async with asyncio.TaskGroup() as tasks:
                    for reader, writer in ((from_client, to_server), (from_server, to_client)):
                        on_the_way = asyncio.Queue()
                        tasks.create_task(self._take(reader, on_the_way))
                        tasks.create_task(self._deliver(on_the_way, writer))
            finally:
                to_server.close()

    async def _take(self, reader, on_the_way):
        with suppress(OSError):
            while data := await reader.read(65536):
                delay_ms = self._one_way_ms + self._chance.uniform(-self._jitter_ms, self._jitter_ms)
                on_the_way.put_nowait((time.monotonic() + delay_ms / 1000, data))
        on_the_way.put_nowait(None)

    async def _deliver(self, on_the_way, writer):
        while sent := await on_the_way.get():
            due_s, data = sent
            await asyncio.sleep(due_s - time.monotonic())
            await self.flowing.wait()
            if not writer.is_closing():
                writer.write(data)
        writer.close()
