"""The list of games, the front page, and what each game serves: its page, its rule files and its boards."""

import asyncio
from functools import lru_cache, partial
from pathlib import PurePosixPath

from aiohttp import web

from leaderboard.catalog import CATALOG, Game
from leaderboard.catalog.agreement import require_agreement
from leaderboard.catalog.folder import Folder
from leaderboard.web import pages
from leaderboard.web.bodies import json_response
from rules.portable import portable_module

FRONT_PAGE = "static/site/index.html"
BOARDS_PAGE = "static/site/game.html"
BOARDS_POLICY = {
    "Content-Security-Policy": pages.CONTENT_SECURITY_POLICY.replace(
        "script-src", "script-src 'wasm-unsafe-eval'"
    )
}
LISTED_FIELDS = (
    *("name", "title", "description", "players", "page_path"),
    *("best", "unit", "options", "choice_names", "hidden"),
)
CONTENT_TYPES = {".json": "application/json", ".wasm": "application/wasm"}
# A game's page is the operator's own code, so it may load and run what it likes.
PAGE_POLICY = {"Content-Security-Policy": "frame-ancestors 'none'"}

_as_the_verifier_runs_it = lru_cache(maxsize=256)(portable_module)


def setup(app: web.Application) -> None:
    catalog = app[CATALOG]
    app.router.add_get("/api/games", _get_games)
    pages.add_page(app, "/games", FRONT_PAGE)
    pages.add_page(app, "/", FRONT_PAGE if catalog.folders else _own_page(next(iter(catalog.games.values()))))
    # An address without a version leads to the latest.
    for game in sorted(catalog.games.values(), key=lambda each: int(each.name.partition("/")[2])):
        _add_pages(app, game)


def _add_pages(app: web.Application, game: Game) -> None:
    if game.players == 1:
        pages.add_page(app, f"/games/{game.name}/boards", BOARDS_PAGE, BOARDS_POLICY)
    spellings = [f"/games/{game.slug}", f"/games/{game.name}"]
    if game.folder:
        app.router.add_get(game.page_path + "{file:.*}", partial(_get_file, game.folder))
    else:
        pages.add_page(app, game.page_path, _own_page(game))
        spellings += [f"/{game.slug}", f"/{game.built_in}"]
    for spelling in spellings:
        pages.add_spelling(app, spelling, game.page_path)


def _own_page(game: Game) -> str:
    return f"built_in/{game.built_in}/page/index.html"


async def _get_games(request: web.Request) -> web.Response:
    catalog = request.app[CATALOG]
    folders_first = sorted(catalog.solo.values(), key=lambda game: game.folder is None)
    return json_response(
        {"games": [*map(_describe, folders_first)], "matches": [*map(_describe, catalog.matches.values())]}
    )


def _describe(game: Game) -> dict[str, object]:
    about = {name: getattr(game, name) for name in LISTED_FIELDS}
    if folder := game.folder:
        icon = folder.icon()
        file = folder.page_file(icon) if icon else None
        picture = file and pages.versioned(f"{game.page_path}{icon}", file)
        return about | {
            "page": folder.has_page(),
            "icon": icon,
            "picture": picture,
            "rules": folder.entry_file,
        }
    files = f"/built_in/{game.built_in}/page"
    return about | {
        "page": True,
        "picture": pages.versioned(f"{files}/icon.svg", pages.ROOT / files[1:] / "icon.svg"),
        "module": f"{files}/game.js",
        "styles": f"{files}/game.css",
    }


async def _get_file(folder: Folder, request: web.Request) -> web.StreamResponse:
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


async def _rule_file(folder: Folder, name: str) -> web.Response | None:
    body = folder.manifest_text if name == "game.json" else folder.rules.files.get(name)
    if body is None:
        return None
    body = await asyncio.to_thread(_as_the_verifier_runs_it, name, body)
    return web.Response(
        body=body, content_type=CONTENT_TYPES.get(PurePosixPath(name).suffix, "text/javascript")
    )
