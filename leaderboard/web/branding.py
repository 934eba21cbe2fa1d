"""The site's title and logo, in a browser's tab and in a link's preview."""

import hashlib
import re
from html import escape
from pathlib import Path
from typing import NamedTuple

from aiohttp import web

from leaderboard.runtime.settings import CannotStart, Settings

MAX_LOGO_BYTES = 1_000_000
OUR_LOGO = Path(__file__).parents[1] / "static/ui/logo.svg"
UNTITLED = "Games"

_BEGINNINGS = {
    "image/png": rb"\x89PNG",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8",
    "image/webp": rb"RIFF....WEBP",
    "image/x-icon": rb"\x00\x00\x01\x00",
    "image/svg+xml": rb"(\xef\xbb\xbf)?\s*(?=<).*<svg[\s>]",
}


class Logo(NamedTuple):
    content: bytes
    content_type: str

    @property
    def path(self) -> str:
        """From the site's root. It changes with the picture."""
        return f"logo?v={hashlib.sha256(self.content).hexdigest()[:16]}"


class Brand(NamedTuple):
    title: str | None = None
    logo_path: str | None = None
    public_url: str | None = None


BRAND = web.AppKey("brand", Brand)


def setup(app: web.Application, settings: Settings) -> None:
    logo = _read_logo(settings.logo or OUR_LOGO)
    path = logo.path
    public_url = settings.public_url and str(settings.public_url).rstrip("/")
    app[BRAND] = Brand(settings.title, path if settings.logo else None, public_url or None)

    async def get_logo(request: web.Request) -> web.Response:
        headers = {"Cross-Origin-Resource-Policy": "cross-origin"}  # The SDK shows it on other sites.
        if request.path_qs[1:] == path:
            headers["Cache-Control"] = "public, max-age=31536000, immutable"
        return web.Response(body=logo.content, content_type=logo.content_type, headers=headers)

    app.router.add_get("/logo", get_logo)
    app.router.add_get("/favicon.ico", get_logo)  # A game's own page that names no icon gets this one.


def _read_logo(file: Path) -> Logo:
    try:
        with file.open("rb") as opened:
            content = opened.read(MAX_LOGO_BYTES + 1)
    except OSError as error:
        raise CannotStart(f"The logo {file} cannot be read: {error.strerror}.") from None
    if len(content) > MAX_LOGO_BYTES:
        raise CannotStart(f"The logo {file} is over {MAX_LOGO_BYTES:,} bytes. Save a smaller one.")
    for content_type, beginning in _BEGINNINGS.items():
        if re.match(beginning, content, re.DOTALL):
            return Logo(content, content_type)
    raise CannotStart(f"The logo {file} is no PNG, JPEG, GIF, WebP, ICO or SVG picture.")


def branded(request: web.Request, page: str, root: str, title: str | None = None) -> str:
    """One of our pages with the site's title and logo. `title` takes the place of the page's own."""
    brand = request.app.get(BRAND, Brand())
    before, own, after = re.split("<title>(.*?)</title>", page, maxsplit=1)
    own, site = escape(title) if title else own, brand.title and escape(brand.title)
    shown = own if not site else site if own in (UNTITLED, site) else f"{own} · {site}"
    description = re.search('<meta name="description" content="(.*?)">', page)
    preview = {"title": shown, "site_name": site, "description": description and description[1]}
    if brand.logo_path:
        after = re.sub('(?<=<link rel="icon" href=")[^"]+', root + brand.logo_path, after, count=1)
        address = brand.public_url or f"{request.scheme}://{request.host}"
        preview["image"] = escape(f"{address}/{brand.logo_path}")
    tags = "".join(f'<meta property="og:{name}" content="{text}">' for name, text in preview.items() if text)
    return f"{before}<title>{shown}</title>{tags}{after}"
