"""A plug-in's calls run in processes of their own, since only a process can be stopped whatever it does."""

import asyncio
import gc
import os
import pickle
import signal
import socket
import subprocess
import sys
import warnings
from collections.abc import Callable
from typing import Any, BinaryIO, TypeVar

from rules.catalog import load_catalog
from rules.contract import Ruleset
from verifier.engines.calls import RulesetFailed
from verifier.protocol.problems import Overloaded, Problem

if sys.platform == "win32":
    from verifier.system.windows import end_children_on_exit

TIME_LIMIT_S = 3

Result = TypeVar("Result")

_LENGTH_BYTES = 4


class PluginProcesses:
    """The processes of one plug-in. There are as many as calls have run at once."""

    def __init__(self, game: Ruleset) -> None:
        self._game = game
        self._idle: list[_Process] = []

    async def call(self, function: Callable[..., Result], *arguments: object) -> Result:
        """Give `function(game, *arguments)`, or raise the `Problem` that it raised."""
        process = await self._take()
        try:
            async with asyncio.timeout(TIME_LIMIT_S):
                kind, *answer = await process.ask((function, arguments))
        except BaseException as error:
            process.kill()
            if isinstance(error, TimeoutError):
                raise RulesetFailed(self._game.name, f"no answer within {TIME_LIMIT_S} seconds") from error
            if isinstance(error, EOFError | OSError):
                raise RulesetFailed(self._game.name, "its process ended") from error
            raise
        self._idle.append(process)
        if kind != "result":
            raise RulesetFailed(self._game.name, *answer) if kind == "failure" else Problem(*answer)
        result: Result = answer[0]
        return result

    def close(self) -> None:
        while self._idle:
            self._idle.pop().kill()

    async def _take(self) -> "_Process":
        while self._idle:
            if (process := self._idle.pop()).is_alive():
                return process
            process.kill()
        try:
            return await _start(self._game)
        except OSError as error:  # out of memory, processes or files, which is not the request's fault
            raise Overloaded from error


class _Process:
    def __init__(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, end: Callable[[], None]
    ) -> None:
        self._reader, self._writer, self._end = reader, writer, end

    async def ask(self, call: object) -> Any:
        self._writer.write(_packed(call))
        length = int.from_bytes(await self._reader.readexactly(_LENGTH_BYTES))
        return pickle.loads(await self._reader.readexactly(length))

    def is_alive(self) -> bool:
        return not self._reader.at_eof()

    def kill(self) -> None:
        self._end()
        self._writer.transport.abort()


if sys.platform == "win32":

    async def _start(game: Ruleset) -> _Process:
        """There is no fork, so a new Python loads the plug-in."""
        end_children_on_exit()
        child = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", __name__, game.name),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            creationflags=subprocess.CREATE_NEW_PROCESS_GROUP,
        )
        assert child.stdout and child.stdin
        await child.stdout.read(1)  # Loading is no part of a call's time.
        return _Process(child.stdout, child.stdin, lambda: child.kill() if child.returncode is None else None)

else:

    async def _start(game: Ruleset) -> _Process:
        ours, theirs = socket.socketpair()
        with theirs, warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            # Python warns of a fork beside threads. The child never touches what ours may have locked.
            if not (pid := os.fork()):
                try:
                    _leave_the_worker(theirs.fileno())
                    _serve(game, theirs.makefile("rb"), theirs.makefile("wb"), signal.alarm)
                finally:
                    os._exit(0)

        def end() -> None:
            os.kill(pid, signal.SIGKILL)
            asyncio.get_running_loop().run_in_executor(None, os.waitpid, pid, 0)

        return _Process(*await asyncio.open_unix_connection(sock=ours), end)

    def _leave_the_worker(channel: int) -> None:
        """Let go of the worker's sockets, files and signals, without running any of its clean-up."""
        gc.freeze()
        signal.set_wakeup_fd(-1)
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        for stop in (signal.SIGTERM, signal.SIGINT):  # a stopping worker still finishes its requests
            signal.signal(stop, signal.SIG_IGN)
        os.closerange(3, channel)
        os.closerange(channel + 1, os.sysconf("SC_OPEN_MAX"))


def _serve(game: Ruleset, calls: BinaryIO, answers: BinaryIO, alarm: Callable[[int], object]) -> None:
    """Answer calls until the worker hangs up."""
    while length := int.from_bytes(calls.read(_LENGTH_BYTES)):
        function, arguments = pickle.loads(calls.read(length))
        alarm(2 * TIME_LIMIT_S)  # ends an endless call even if the worker was killed meanwhile
        answer = _answer(function, game, arguments)
        alarm(0)
        answers.write(_packed(answer))
        answers.flush()


def _answer(function: Callable[..., object], game: Ruleset, arguments: tuple[object, ...]) -> object:
    try:
        return "result", function(game, *arguments)
    except RulesetFailed as failure:
        return "failure", failure.cause, failure.details
    except Problem as problem:
        return "problem", problem.detail


def _packed(message: object) -> bytes:
    data = pickle.dumps(message)
    return len(data).to_bytes(_LENGTH_BYTES) + data


def _serve_on_windows(name: str) -> None:
    with os.fdopen(os.dup(sys.stdout.fileno()), "wb") as answers:
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # What a plug-in prints is no answer.
        game = load_catalog()[name]
        answers.write(b".")
        answers.flush()
        _serve(game, sys.stdin.buffer, answers, alarm=lambda _: None)


if __name__ == "__main__":
    _serve_on_windows(sys.argv[1])
