"""With `--dev`, each error of a game's rules or page is shown in the log and on every open page.

They come from `verifier check`, from the pages' own reports, and from requests for files that are missing.
"""

import asyncio
import logging
import os
import re
import sys
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from urllib.parse import unquote

from aiohttp import web
from aiohttp.typedefs import Handler

from leaderboard.catalog import CATALOG
from leaderboard.catalog.folder import Folder
from leaderboard.runtime.background import keep_running
from leaderboard.web import reloading
from leaderboard.web.bodies import Body, json_response, read_json

MOST_ERRORS = 20
PAGE_SOURCES = (".html", ".js", ".mjs", ".css")

_FRAME = re.compile(r"/games/([\w-]+/\d+)/([^\s?#:]*)(?:[?#][^\s:]*)?:([1-9]\d{0,8})")
_MISSPELT = re.compile(r"ReferenceError: (\S+) is not defined")
_QUOTED = re.compile(r"""["']([^"'\s]+)["']""")

log = logging.getLogger(__name__)


class Report(Body):
    version: str
    message: str
    stack: str


class Errors:
    """One for each place. Those that pages met are forgotten when a page is edited."""

    def __init__(self, app: web.Application) -> None:
        self._app = app
        self._version = ""
        self._of_check: dict[str, str] = {}
        self._of_pages: dict[str, str] = {}

    async def get(self, _request: web.Request) -> web.Response:
        version = await self._current_version()
        return json_response(
            {"version": version, "errors": [*self._of_check.values(), *self._of_pages.values()]}
        )

    async def post(self, request: web.Request) -> web.Response:
        report = await read_json(request, Report)
        if report.version == await self._current_version():
            place = await asyncio.to_thread(_place_of, report, self._app[CATALOG].folders)
            self._add(self._of_pages, place or "The page", report.message)
        return json_response({})

    @web.middleware
    async def note_missing_files(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            return await handler(request)
        except web.HTTPNotFound:
            name = request.path.rpartition("/")[2]
            # The SDK asks for rules.js to learn whether the game is in WebAssembly.
            if "." in name and not request.path.endswith("/rules/rules.js"):
                await self._current_version()
                if place := await asyncio.to_thread(_mention, name, self._app[CATALOG].folders.values()):
                    self._add(self._of_pages, place, f"There is no file at {request.path}.")
            raise

    async def run_check(self, games: Path) -> None:
        """A page game is left out: its check needs a browser, and its rounds are replayed anyway."""
        folders = self._app[CATALOG].folders.values()
        of_rules = [folder.path for folder in folders if folder.manifest.replay != "page"]
        paths = [games] if len(of_rules) == len(folders) else of_rules
        for line in [line for path in paths for line in (await check(path)).splitlines()]:
            place, is_error, message = line.partition(": error: ")
            if is_error:
                self._add(self._of_check, place, message)
        await asyncio.Event().wait()  # A task that ends is started again.

    async def _current_version(self) -> str:
        version = await self._app[reloading.VERSION]()
        if version != self._version:
            self._version, self._of_pages = version, {}
        return version

    def _add(self, errors: dict[str, str], place: str, message: str) -> None:
        text = f"{place}: {message}"
        key = place if place[-1:].isdecimal() else text
        if key not in self._of_check | self._of_pages and len(errors) < MOST_ERRORS:
            errors[key] = text
            log.error("%s", text)


def setup(app: web.Application, games: Path) -> None:
    errors = Errors(app)
    app.router.add_get("/api/dev", errors.get)
    app.router.add_post("/api/dev/errors", errors.post)
    app.middlewares.append(errors.note_missing_files)
    keep_running(app, partial(errors.run_check, games))


async def check(games: Path) -> str:
    """What a short `verifier check` prints, or nothing if it passes."""
    with tempfile.TemporaryDirectory(prefix="leaderboard-") as scratch:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "verifier", "check", "--rounds", "2", str(games)),
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "TMPDIR": scratch},
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
            start_new_session=True,
        )
        try:
            output, _ = await process.communicate()
        finally:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()
    return output.decode(errors="replace").strip() if process.returncode else ""


def _place_of(report: Report, folders: dict[str, Folder]) -> str | None:
    """The file and line of the innermost call that is in a game's own files."""
    for game, address, line in _FRAME.findall(report.stack):
        if game in folders and (path := _file_at(folders[game], unquote(address))):
            # Chrome puts a misspelt name in `() => name?.field` on the file's first line.
            if line == "1" and (name := _MISSPELT.match(report.message)):
                return _find(rf"(?<![\w$.]){re.escape(name[1])}\?\.", [path]) or f"{path}:1"
            return f"{path}:{line}"
    # A browser gives no place for an import that it cannot resolve, and only quotes it.
    quoted = _QUOTED.search(report.message)
    return _mention(quoted[1], folders.values()) if quoted else None


def _file_at(folder: Folder, address: str) -> Path | None:
    if address.startswith("rules/") and (name := address.removeprefix("rules/")) in folder.rules.files:
        return folder.path / name
    name = f"{address}index.html" if address[-1:] in ("", "/") else address
    return folder.path / "page" / name if folder.page_file(name) else None


def _mention(name: str, folders: Iterable[Folder]) -> str | None:
    """The file and line where a page first has an address that ends in `name`."""
    paths = (path for folder in folders for path in reloading.watched_files(folder.path / "page"))
    sources = (path for path in paths if path.suffix in PAGE_SOURCES)
    return _find(rf"""["'`/(]{re.escape(name)}["'`)?#]""", sources)


def _find(pattern: str, paths: Iterable[Path]) -> str | None:
    for path in paths:
        with suppress(OSError):
            if found := re.search(pattern, text := path.read_text("utf-8", "replace")):
                line = text.count("\n", 0, found.start()) + 1
                return f"{path}:{line}"
    return None
