"""What `/games/{name}/` serves: a game's page, its rule files, and our screens for its boards."""

import asyncio
from functools import lru_cache, partial
from pathlib import PurePosixPath

from aiohttp import web

from leaderboard.catalog.folders.agreement import require_agreement
from leaderboard.catalog.folders.folder import GameFolder
from leaderboard.web import pages
from rules.portable import portable_module

BOARDS_PAGE = "static/site/game.html"
BOARDS_POLICY = {
    "Content-Security-Policy": pages.CONTENT_SECURITY_POLICY.replace(
        "script-src", "script-src 'wasm-unsafe-eval'"
    )
}
CONTENT_TYPES = {".json": "application/json", ".wasm": "application/wasm"}
# A game's page is the operator's own code, so it may load and run what it likes.
PAGE_POLICY = {"Content-Security-Policy": "frame-ancestors 'none'"}

_as_the_verifier_runs_it = lru_cache(maxsize=256)(portable_module)


def add(app: web.Application, folder: GameFolder, path: str) -> None:
    pages.add_page(app, f"{path}boards", BOARDS_PAGE, BOARDS_POLICY)
    pages.add_spelling(app, path, path)
    app.router.add_get(path + "{file:.*}", partial(_get_file, folder))


async def _get_file(folder: GameFolder, request: web.Request) -> web.StreamResponse:
    name = request.match_info["file"]
    if name.startswith("rules/") and (rule_file := await _rule_file(folder, name.removeprefix("rules/"))):
        return rule_file
    if path := folder.page_file(f"{name}index.html" if name[-1:] in ("", "/") else name):
        return await pages.send_file(request, path, PAGE_POLICY)
    if not name:
        return await pages.send_file(request, pages.ROOT / BOARDS_PAGE, BOARDS_POLICY)
    if name.startswith("rules/") and not folder.agreed and name != "rules/rules.js":
        await require_agreement(request, folder)
        return await _get_file(folder, request)
    if folder.page_file(f"{name}/index.html"):
        return pages.redirect(request, f"{request.rel_url.raw_path}/")
    raise web.HTTPNotFound


async def _rule_file(folder: GameFolder, name: str) -> web.Response | None:
    body = folder.manifest_text if name == "game.json" else folder.rules.files.get(name)
    if body is None:
        return None
    body = await asyncio.to_thread(_as_the_verifier_runs_it, name, body)
    return web.Response(
        body=body, content_type=CONTENT_TYPES.get(PurePosixPath(name).suffix, "text/javascript")
    )
