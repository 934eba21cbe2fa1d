"""The Lua that runs inside Redis. Each script is `history.lua` and `timeline.lua`, then its own."""

import hashlib
from importlib.resources import files
from typing import NamedTuple


class Script(NamedTuple):
    source: bytes
    sha: str


def _load(*names: str, runs_when_full: bool, declares_loss: bool = False) -> Script:
    # With this first line Redis refuses a script whole, before it writes, if it is full or read-only.
    header = b"#!lua flags=allow-oom\n" if runs_when_full else b"#!lua\n"
    header += b"local DECLARES_LOSS = %s\n" % (b"true" if declares_loss else b"false")
    folder = files("verifier.ledger.redis") / "lua"
    parts = [(folder / f"{name}.lua").read_bytes() for name in ("history", "timeline", *names)]
    source = header + b"".join(parts)
    return Script(source, hashlib.sha1(source, usedforsecurity=False).hexdigest())


CLAIM = _load("tickets", "claim", runs_when_full=False)
TAKE = _load("tickets", "take", runs_when_full=False)
FIND = _load("find", runs_when_full=True)
FEED = _load("feed", runs_when_full=True)
HOLD = _load("hold", runs_when_full=True)
RESTORE = _load("tickets", "restore", runs_when_full=False)
DECLARE_LOSS = _load("tickets", "restore", runs_when_full=True, declares_loss=True)
TRIM = _load("tickets", "trim", runs_when_full=True)
