"""The log, on standard error: one JSON object a line, or plain lines where that is a terminal.

Either way, a request's text stays on its own line.
"""

import atexit
import logging
import os
import sys
import time
import traceback
from collections.abc import Callable

import msgspec

from verifier.protocol.clock import system_clock
from verifier.runtime.log_writer import LogWriter

_STDERR = 2
_FLUSH_TIMEOUT_S = 1


def log(level: str, event: str, **fields: object) -> None:
    """Never waits: a log that is full, closed or unread must not cost a round."""
    # A reject must stay cheap for us, and `logging` costs a third of a signature check a line.
    _writer.write(_line(level, event, fields))


def flush() -> None:
    """Give the lines that wait a moment to be read. Only an exit that skips `atexit` needs to call this."""
    _writer.flush(_FLUSH_TIMEOUT_S)


def _json_line(level: str, event: str, fields: dict[str, object]) -> bytes:
    return msgspec.json.encode({"time": system_clock(), "level": level, "event": event, **fields}) + b"\n"


def _plain_line(level: str, event: str, fields: dict[str, object]) -> bytes:
    rest = {name: value for name, value in fields.items() if value is not None}
    frames = str(rest.pop("traceback", "")).splitlines()
    # A `message` says all that the other fields do.
    if not (text := rest.get("message")):
        title, detail = event.replace("_", " ").capitalize(), rest.pop("detail", None)
        facts = ", ".join(f"{name} {value}" for name, value in rest.items())
        text = title + (f": {detail}" if detail else "") + (f" ({facts})" if facts else "")
    label = "" if level == "info" else f"{level.capitalize()}: "
    lines = [f"{time.strftime('%H:%M:%S')} {label}{text}", *(f"    {frame}" for frame in frames)]
    return "".join(f"{_escaped(line)}\n" for line in lines).encode()


def _escaped(text: str) -> str:
    """A terminal would obey control characters."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


_line = _plain_line if os.isatty(_STDERR) else _json_line
_writer = LogWriter(_STDERR, report=lambda count: _line("warning", "logs_dropped", {"lines": count}))
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_writer.reset)
atexit.register(flush)


def trace(error: BaseException) -> str:
    return "".join(traceback.format_exception(error)).encode(errors="replace").decode()


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info[1] if record.exc_info else None
        fields = {"traceback": trace(error)} if error else {}
        message = record.getMessage().encode(errors="replace").decode()
        log(record.levelname.lower(), record.name, message=message, **fields)


def route_logging(on_drop: Callable[[], object] | None = None) -> None:
    """Send what the ledger and the libraries log the same way. `on_drop` hears of each line that is lost."""
    if on_drop:
        _writer.on_drop = on_drop
    logging.basicConfig(level=logging.WARNING, handlers=[_Handler()], force=True)
    logging.getLogger("verifier").setLevel(logging.INFO)
    logging.captureWarnings(True)
