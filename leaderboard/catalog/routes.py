"""The list of games, the front page, and what each game serves: its page, its rule files and its boards."""

import asyncio
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache, partial
from pathlib import PurePosixPath

from aiohttp import web
from yarl import URL

from leaderboard.catalog import CATALOG, Game, framed, page_files, versions
from leaderboard.catalog.agreement import require_agreement
from leaderboard.catalog.folder import Folder, PageFolder
from leaderboard.web import origins, pages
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
    *("url", "archived", "stats", "decimals", "overall", "daily", "turn_ms", "replay", "screen", "trust"),
)
CONTENT_TYPES = {".json": "application/json", ".wasm": "application/wasm"}

_as_the_verifier_runs_it = lru_cache(maxsize=256)(portable_module)


def setup(app: web.Application) -> None:
    catalog = app[CATALOG]
    app.router.add_get("/api/games", _get_games)
    pages.add_page(app, "/games", FRONT_PAGE)
    pages.add_page(app, "/", FRONT_PAGE if catalog.folders else _own_page(next(iter(catalog.games.values()))))
    page_files.setup(app)
    for game in catalog.games.values():
        _add_pages(app, game)
    for game in versions.newest(catalog.games.values()):
        pages.add_spelling(app, f"/games/{game.slug}", game.page_path)


def _add_pages(app: web.Application, game: Game) -> None:
    if game.players == 1:
        pages.add_page(app, f"/games/{game.name}/boards", BOARDS_PAGE, BOARDS_POLICY, game)
    spellings = [f"/games/{game.name}"]
    if isinstance(game.folder, PageFolder):
        framed.add_routes(app, game.folder, _open_to_frames(app, BOARDS_POLICY))
    elif game.folder:
        app.router.add_get(game.page_path + "{file:.*}", partial(_get_file, game.folder))
    else:
        pages.add_page(app, game.page_path, _own_page(game), _open_to_frames(app, pages.HEADERS))
        spellings += [f"/{game.slug}", f"/{game.built_in}"]
    for spelling in spellings:
        pages.add_spelling(app, spelling, game.page_path)


def _open_to_frames(app: web.Application, headers: Mapping[str, str]) -> dict[str, str]:
    policy = headers["Content-Security-Policy"].replace("frame-ancestors 'none'", origins.frame_policy(app))
    return {"Content-Security-Policy": policy}


def _own_page(game: Game) -> str:
    return f"built_in/{game.built_in}/page/index.html"


async def _get_games(request: web.Request) -> web.Response:
    catalog = request.app[CATALOG]
    folders_first = sorted(catalog.solo.values(), key=lambda game: game.folder is None)
    return json_response({"games": _listed(folders_first), "matches": _listed(catalog.matches.values())})


def _listed(games: Iterable[Game]) -> list[dict[str, object]]:
    return [
        _describe(newest) | {"earlier": [*map(_describe, earlier)]}
        for newest, *earlier in versions.by_game(games)
    ]


def _describe(game: Game) -> dict[str, object]:
    about = {name: getattr(game, name) for name in LISTED_FIELDS}
    if folder := game.folder:
        icon = folder.icon()
        file = folder.page_file(icon) if icon else None
        picture = file and f"{game.page_path}{icon}?v={page_files.version_of(file)}"
        return about | {
            "page": folder.has_page() or bool(game.url),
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
    # A page with no origin gets a fresh copy of the rules only from a fresh address.
    name = re.sub(r"^rules/~[0-9]+/", "rules/", request.match_info["file"])
    if name.startswith("rules/") and (rule_file := await _rule_file(folder, name.removeprefix("rules/"))):
        return rule_file
    if path := folder.page_file(f"{name}index.html" if name[-1:] in ("", "/") else name):
        return await page_files.send(request, folder, path)
    if not name and folder.manifest.url:
        elsewhere = URL(folder.manifest.url).update_query(request.query)
        return web.Response(status=302, headers={"Location": str(elsewhere)})
    if not name:
        return await pages.send_file(
            request,
            pages.ROOT / BOARDS_PAGE,
            _open_to_frames(request.app, BOARDS_POLICY),
            folder.manifest,
        )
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
