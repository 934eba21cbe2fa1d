"""A link that was bent on its way leads to its page, and a person never gets a failure as JSON."""

import re
from html import escape
from urllib.parse import quote

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from leaderboard.web import branding, pages

SCREEN = re.compile(r"#|(?=/(?:room|replay|match|join|event)/.)")
"""Where the page's own part of a link starts, after a program has escaped or dropped its `#`."""

PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="{root}static/ui/logo.svg">
<link rel="stylesheet" href="{root}static/site/site.css">
<script src="{root}looks.js"></script>
<main><div class="stack narrow dead-end">
<h1>{title}</h1>
<p class="notice bad">{detail}</p>
<a class="button primary" href="{root}games">See the games</a>
</div></main>
"""


@web.middleware
async def answer_people(request: web.Request, handler: Handler) -> web.StreamResponse:
    response = await handler(request)
    if request.method not in ("GET", "HEAD") or response.content_type != "application/problem+json":
        return response
    if response.status == 404 and (meant := _meant(request)):
        return meant
    if "text/html" not in request.headers.get("Accept", ""):
        return response
    assert isinstance(response, web.Response)
    title = "Nothing here" if response.status == 404 else "That did not work"
    return failure_page(request, response.status, title, msgspec.json.decode(response.text or "")["detail"])


def failure_page(request: web.Request, status: int, title: str, detail: str) -> web.Response:
    root = pages.way_to_root(request)
    page = branding.branded(request, PAGE.format(root=root, title=escape(title), detail=escape(detail)), root)
    return web.Response(status=status, text=page, content_type="text/html")


def _meant(request: web.Request) -> web.Response | None:
    path, *screen = SCREEN.split(request.path, maxsplit=1)
    if page := pages.page_meant(request.app, path):
        return pages.redirect(request, page, "".join(f"#{quote(each, errors='replace')}" for each in screen))
    return None
