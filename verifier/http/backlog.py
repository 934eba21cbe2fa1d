"""The connections that wait to be accepted."""

import asyncio
import contextlib
import socket
from collections.abc import Callable, Iterator
from itertools import islice

BACKLOG = 4_096

_SWEEP_EVERY_S = 0.05
_MOST_A_SWEEP = 1_024


async def sweep_backlog(listener: socket.socket, protocol: Callable[[], asyncio.Protocol]) -> None:
    """Accept what the event loop has not got round to, until cancelled.

    uvloop takes one connection a turn. That shares them out among the workers, but an overloaded worker has
    few turns, and a probe would wait minutes behind the others.
    """
    loop = asyncio.get_running_loop()
    listener.setblocking(False)
    while True:
        await asyncio.sleep(_SWEEP_EVERY_S)
        found = islice(_waiting(listener), _MOST_A_SWEEP)
        await asyncio.gather(
            *(loop.connect_accepted_socket(protocol, each) for each in found), return_exceptions=True
        )


def _waiting(listener: socket.socket) -> Iterator[socket.socket]:
    with contextlib.suppress(OSError):
        while True:
            yield listener.accept()[0]
