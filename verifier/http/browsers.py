"""Keeps web pages away from a verifier that has no token.

Such a verifier listens on loopback alone, but any page in a browser on that machine can send it requests. A
page can also read the answers, if its owner points the page's own host name at 127.0.0.1.
"""

import ipaddress
from functools import lru_cache

from aiohttp import hdrs, web
from yarl import URL

from verifier.http.problems import HttpProblem
from verifier.protocol.problems import excerpt
from verifier.runtime.settings import Settings

_PRIVATE_ENDINGS = (
    *(".localhost", ".localdomain", ".local", ".internal", ".home.arpa"),
    *(".svc", ".default", "_default"),  # Kubernetes' names, and a Compose network's
)
"""Nobody can register a name that ends so."""


def refuse_web_pages(request: web.BaseRequest, settings: Settings) -> None:
    headers = request.headers
    # Node's fetch sends `Sec-Fetch-Mode`, and neither of these. `none` is an address that a person typed.
    if hdrs.ORIGIN in headers or headers.get("Sec-Fetch-Site", "none") != "none":
        raise HttpProblem(
            403,
            "A web page sent this request, as its `Origin` or `Sec-Fetch-Site` header shows, and this "
            "verifier has no token. Call it from your server, or set VERIFIER_TOKEN.",
        )
    host = headers.get(hdrs.HOST)
    if host and not settings.socket and not _is_private(host, settings.host):
        raise HttpProblem(
            403,
            f"The `Host` header names {excerpt(host)}, which a web page could own, and this verifier has no "
            "token. Call it as 127.0.0.1 or localhost, or set VERIFIER_TOKEN.",
        )


@lru_cache(maxsize=32)
def _is_private(host: str, own_name: str) -> bool:
    try:
        name = (URL.build(authority=host, encoded=True).raw_host or "").lower()
    except ValueError:
        return False
    if "." not in name or _is_address(name):
        return True
    name = name.removesuffix(".")
    return f".{name}".endswith(_PRIVATE_ENDINGS) or name == own_name.lower()


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
