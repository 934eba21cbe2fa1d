"""With `--dev`, a page reloads itself when a game's page is edited or the site has been started anew."""

import asyncio
import os
import re
import secrets
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from pathlib import Path

from aiohttp import web

RULE_SUFFIXES = (".js", ".mjs", ".json", ".wasm")
NOT_WATCHED = ("node_modules", "logs", "target", "__pycache__")

VERSION: web.AppKey[Callable[[], Awaitable[str]]] = web.AppKey("version")

_DOCTYPE = re.compile(rb"<!doctype[^>]*>", re.IGNORECASE)


def setup(app: web.Application, games: Path) -> None:
    start = secrets.token_hex(4)

    async def version() -> str:
        return f"{start}.{await asyncio.to_thread(stamp, games, of_pages=True)}"

    app[VERSION] = version


async def with_script(app: web.Application, page: bytes, root: str) -> bytes:
    """The script comes first, to hear every error of the page. It adds no line, so errors keep theirs."""
    address = f"{root}static/site/dev.js?version={await app[VERSION]()}"
    start = doctype.end() if (doctype := _DOCTYPE.search(page)) else 0
    return page[:start] + f'<script src="{address}"></script>'.encode() + page[start:]


def watched_files(folder: Path) -> Iterator[Path]:
    for parent, inner, names in os.walk(folder):
        inner[:] = [name for name in inner if not name.startswith(".") and name not in NOT_WATCHED]
        yield from (Path(parent, name) for name in names if not name.startswith("."))


def stamp(games: Path, *, of_pages: bool) -> int:
    """Changes with any file of the games' pages, or else with any that could be of their rules."""
    files = set()
    for path in watched_files(games):
        parts = path.parent.relative_to(games).parts
        if "page" in parts:
            is_watched = of_pages or _has_no_rules(games.joinpath(*parts[: parts.index("page")]))
        else:
            is_watched = not of_pages and path.suffix in RULE_SUFFIXES
        if is_watched:
            with suppress(OSError):
                status = path.stat()
                files.add((str(path), status.st_ctime_ns, status.st_mtime_ns, status.st_size))
    return hash(frozenset(files))


def _has_no_rules(folder: Path) -> bool:
    """Then its page is what the verifier replays."""
    return not any((folder / name).exists() for name in ("rules.js", "rules.wasm"))
