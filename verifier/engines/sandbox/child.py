"""A child process that ends with ours, and whose input and output can be waited on with a timeout."""

import os
import queue
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

Command = Sequence[str | Path]
_CHUNK_BYTES = 1 << 16


class PipeChild:
    """For Windows, where only a thread can wait on a pipe. `send` and `receive` raise `TimeoutError`."""

    def __init__(
        self, command: Command, variables: Mapping[str, str], niceness: int, timeout_s: float
    ) -> None:
        flags = 0
        if sys.platform == "win32":
            from verifier.system.windows import end_children_on_exit

            end_children_on_exit()
            variables = {"SYSTEMROOT": os.environ["SYSTEMROOT"], **variables}
            flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.BELOW_NORMAL_PRIORITY_CLASS
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            command, 0, stdin=pipe, stdout=pipe, stderr=pipe, env=variables, cwd="/", creationflags=flags
        )
        self._timeout_s = timeout_s
        self._unsent: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._unread: queue.Queue[bytes] = queue.Queue(1)
        self._closed = False
        for work in (self._write, self._read):
            threading.Thread(target=work, name="sandbox-pipe", daemon=True).start()

    def send(self, data: memoryview) -> int:
        self._unsent.put(bytes(data))
        return len(data)

    def receive(self) -> bytes:
        try:
            return self._unread.get(timeout=self._timeout_s)
        except queue.Empty:
            raise TimeoutError from None

    def close(self) -> None:
        assert self.process.stderr
        self.process.stderr.close()
        self._closed = True
        self._unsent.put(b"")
        with suppress(queue.Empty):
            self._unread.get_nowait()  # The reader may be waiting for room.

    def _write(self) -> None:
        assert self.process.stdin
        with suppress(OSError), self.process.stdin as pipe:
            while data := memoryview(self._unsent.get()):
                while data:
                    data = data[pipe.write(data) :]

    def _read(self) -> None:
        assert self.process.stdout
        with self.process.stdout as pipe:
            chunk = b"."
            while chunk and not self._closed:
                self._unread.put(chunk := pipe.read(_CHUNK_BYTES))


if sys.platform == "win32":
    Child = PipeChild
else:
    import fcntl

    class Child:
        """The same on a socket, which needs no thread."""

        def __init__(
            self, command: Command, variables: Mapping[str, str], niceness: int, timeout_s: float
        ) -> None:
            with ExitStack() as theirs, ExitStack() as ours:
                self._socket, channel = socket.socketpair()
                ours.enter_context(self._socket).settimeout(timeout_s)
                theirs.enter_context(channel)
                lifeline, held = os.pipe()
                ours.callback(os.close, held)
                theirs.callback(os.close, lifeline)
                self.process = subprocess.Popen(
                    command,
                    bufsize=0,  # A buffer has a lock, which a forked worker could inherit while it is held.
                    stdin=channel.fileno(),
                    stdout=channel.fileno(),
                    stderr=subprocess.PIPE,
                    env=variables,
                    cwd="/",
                    pass_fds=[lifeline],
                    process_group=0,  # Ctrl+C is for the worker, which finishes its requests first.
                )
                assert self.process.stderr
                ours.enter_context(self.process.stderr)
                _subordinate(self.process.pid, niceness, lifeline)
                self._files = ours.pop_all()

        def send(self, data: memoryview) -> int:
            return self._socket.send(data)

        def receive(self) -> bytes:
            return self._socket.recv(_CHUNK_BYTES)

        def close(self) -> None:
            self._files.close()

    def _subordinate(pid: int, niceness: int, lifeline: int) -> None:
        """The worker's requests go first, and a machine that runs out of memory ends this process first."""
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, pid, os.getpriority(os.PRIO_PROCESS, 0) + niceness)
            Path(f"/proc/{pid}/oom_score_adj").write_text("1000")
        if sys.platform == "linux":
            # When the worker's end of the pipe closes, however it died, the kernel kills even a busy process.
            fcntl.fcntl(lifeline, fcntl.F_SETOWN, pid)
            fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
            fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
