"""Serves a game's `page/` as engines export it."""

import asyncio
import hashlib
from functools import lru_cache
from pathlib import Path

from aiohttp import web
from aiohttp.abc import AbstractStreamWriter

from leaderboard.catalog.folder import Folder
from leaderboard.web import origins, pages, reloading

TYPES = {
    **dict.fromkeys((".js", ".mjs", ".cjs"), "text/javascript"),
    **dict.fromkeys((".data", ".mem", ".pck"), "application/octet-stream"),
    ".wasm": "application/wasm",
    ".css": "text/css",
    ".html": "text/html",
    ".symbols.json": "application/json",
}
"""What engines compress for the browser to unpack. A game unpacks any other `.gz` by itself."""
ENCODINGS = {".gz": "gzip", ".br": "br"}
ISOLATION = {
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Embedder-Policy": "require-corp",
    "Cross-Origin-Resource-Policy": "cross-origin",
}


class _ExactFile(web.FileResponse):
    """Left to itself, aiohttp sends any `.gz` beside the file, and knows a file by its size and date."""

    def __init__(self, path: Path, version: str, headers: dict[str, str]) -> None:
        super().__init__(path, headers=headers)
        self.version = version

    async def prepare(self, request: web.BaseRequest) -> AbstractStreamWriter | None:
        has_changed = request.headers.get("If-Range") not in (None, f'"{self.version}"')
        names = ("Origin",) if has_changed else ("Origin", "Range")
        kept = {name: request.headers[name] for name in names if name in request.headers}
        return await super().prepare(request.clone(headers=kept))


def setup(app: web.Application) -> None:
    app.on_response_prepare.append(_name_by_content)


def policy(app: web.Application, folder: Folder) -> dict[str, str]:
    """A game's page is the operator's own code, so it may load and run what it likes."""
    isolation = ISOLATION if folder.manifest.isolated else {}
    return {"Content-Security-Policy": origins.frame_policy(app), **isolation}


async def send(request: web.Request, folder: Folder, path: Path) -> web.StreamResponse:
    headers = policy(request.app, folder)
    if path.suffix == ".html" and reloading.VERSION in request.app:
        return await pages.send_file(request, path, headers)
    version = await asyncio.to_thread(version_of, path)
    if request.query.get("v") == version:
        headers |= pages.FOR_GOOD
    if any(tag.value == version for tag in request.if_none_match or ()):
        return web.Response(status=304, headers=headers | {"ETag": f'"{version}"'})
    return _ExactFile(path, version, headers | _kind(path))


def version_of(path: Path) -> str:
    """Changes with the content. No program can put back the time of a file's last change."""
    status = path.stat()
    return _digest(path, (status.st_ctime_ns, status.st_mtime_ns, status.st_size, status.st_ino))


@lru_cache(maxsize=16_384)
def _digest(path: Path, _status: object) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def _kind(path: Path) -> dict[str, str]:
    encoding = ENCODINGS.get(path.suffix.lower())
    name = (path.stem if encoding else path.name).lower()
    for ending, content_type in TYPES.items():
        if name.endswith(ending):
            return {"Content-Type": content_type} | ({"Content-Encoding": encoding} if encoding else {})
    return {}


async def _name_by_content(_request: web.Request, response: web.StreamResponse) -> None:
    if isinstance(response, _ExactFile):
        response.etag, response.last_modified = response.version, None
