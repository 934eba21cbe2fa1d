"""The one bound socket that all workers share."""

import contextlib
import errno
import socket
import sys
from collections.abc import Iterator
from pathlib import Path

from verifier.http.backlog import BACKLOG
from verifier.protocol.problems import CannotStart
from verifier.runtime.settings import Settings


@contextlib.contextmanager
def listening(settings: Settings) -> Iterator[socket.socket]:
    with (
        _bind_path(settings.socket)
        if settings.socket
        else _bind_port(settings.host, settings.port) as listener
    ):
        try:
            yield listener
        finally:
            if settings.socket:
                settings.socket.unlink(missing_ok=True)


def address(listener: socket.socket) -> str:
    """The socket's address, as `verifier.client` takes it."""
    name = listener.getsockname()
    if isinstance(name, str):
        return f"unix:{name}"
    return (
        f"http://[{name[0]}]:{name[1]}"
        if listener.family == socket.AF_INET6
        else f"http://{name[0]}:{name[1]}"
    )


def _bind_port(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=BACKLOG)
    except (OSError, TypeError) as error:
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            raise CannotStart(
                f"Port {port} is in use on {host}. Stop what uses it, or give another --port."
            ) from error
        raise CannotStart(
            f"Cannot listen on {host}, port {port}: {error}. Change --host or --port."
        ) from error


def _bind_path(path: Path) -> socket.socket:
    if sys.platform == "win32":
        raise NotImplementedError  # `checked` has refused the setting.
    listener = socket.socket(socket.AF_UNIX)
    try:
        if path.is_socket():
            if _answers(path):
                raise CannotStart(f"Another process listens on {path}. Stop it, or give another --socket.")
            path.unlink()
        listener.bind(str(path))
        path.chmod(0o660)
        listener.listen(BACKLOG)
    except OSError as error:
        listener.close()
        raise CannotStart(
            f"Cannot listen on {path}: {error.strerror or error}. "
            "Give --socket a short, unused path in a folder that this user can write."
        ) from error
    return listener


def _answers(path: Path) -> bool:
    if sys.platform == "win32":
        raise NotImplementedError  # `checked` has refused the setting.
    with socket.socket(socket.AF_UNIX) as probe:
        probe.settimeout(1)
        return probe.connect_ex(str(path)) != errno.ECONNREFUSED
