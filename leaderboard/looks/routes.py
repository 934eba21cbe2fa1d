"""How the site appears: as JSON for the SDK, and as `/looks.js`, which also applies a player's look."""

import hashlib
import json
from collections.abc import Sequence

from aiohttp import web

from leaderboard.looks import catalog
from leaderboard.looks.colours import BLACK, WHITE, contrast
from leaderboard.looks.look import TOKENS, BadLook, Look
from leaderboard.runtime.settings import CannotStart
from leaderboard.web import branding
from leaderboard.web.app_keys import SETTINGS
from leaderboard.web.pages import LOOKS_SCRIPT


def setup(app: web.Application, built_in_pages: Sequence[str], has_matches: bool) -> None:
    settings = app[SETTINGS]
    branding.setup(app, settings)
    try:
        looks = catalog.with_defaults_first(catalog.load(settings.looks), settings.default_look)
    except BadLook as error:
        raise CannotStart(str(error)) from None
    offered = {kind: [_for_the_page(look) for look in looks if look.kind == kind] for kind in TOKENS}
    apply = (catalog.FOLDER / "apply.js").read_text(encoding="utf-8")
    site = {
        "title": settings.title,
        "logo": app[branding.BRAND].logo_path,
        "wallets": not settings.no_wallets,
        "tournaments": has_matches,
        "pages": built_in_pages,
        "looks": offered,
    }
    data = json.dumps(site).replace("<", "\\u003c")  # It stands inside a page's <script> too.
    script = app[LOOKS_SCRIPT] = f"window.offeredLooks = (window.leaderboardSite = {data}).looks;\n{apply}"
    etag = hashlib.sha256(script.encode()).hexdigest()[:32]

    async def get_script(request: web.Request) -> web.Response:
        if any(held.value == etag for held in request.if_none_match or ()):
            response = web.Response(status=304)
        else:
            response = web.Response(text=script, content_type="text/javascript")
        response.etag = etag
        return response

    async def get_appearance(_request: web.Request) -> web.Response:
        return web.json_response(site | {"looks": {kind: each[:1] for kind, each in offered.items()}})

    app.router.add_get("/looks.js", get_script)
    app.router.add_get("/api/appearance", get_appearance)


def _for_the_page(look: Look) -> dict[str, object]:
    style = {f"--{token}": str(value) for token, value in look.tokens.items()}
    if look.kind == "arena":
        page = look.colour("page")
        style["color-scheme"] = "light" if contrast(page, BLACK) > contrast(page, WHITE) else "dark"
    return {"id": look.id, "name": look.name, "badge": look.badge, "style": style}
