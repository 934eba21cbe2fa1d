"""How a page's files are served, so that its frame can read no key and reach no other host."""

from pathlib import PurePosixPath
from typing import Final

SANDBOX: Final = "allow-scripts allow-pointer-lock allow-forms"
ALLOW: Final = "autoplay *; gamepad *"

# A game can read these, so they cannot come from the machine's own table.
_TYPES: Final = {
    "text/html": "html htm",
    "text/javascript": "js mjs cjs",
    "text/css": "css",
    "text/plain": "txt",
    "application/json": "json",
    "application/xml": "xml",
    "application/wasm": "wasm",
    "image/svg+xml": "svg",
    "image/jpeg": "jpg jpeg",
    "audio/mpeg": "mp3",
    "audio/mp4": "m4a",
    "audio/ogg": "ogg oga opus",
    **{f"image/{kind}": kind for kind in ("png", "gif", "webp", "avif", "bmp")},
    **{f"audio/{kind}": kind for kind in ("wav", "flac", "aac")},
    **{f"video/{kind}": kind for kind in ("mp4", "webm")},
    **{f"font/{kind}": kind for kind in ("ttf", "otf", "woff", "woff2")},
}
_BY_SUFFIX: Final = {f".{suffix}": kind for kind, suffixes in _TYPES.items() for suffix in suffixes.split()}


def media_type(name: str) -> str:
    return _BY_SUFFIX.get(PurePosixPath(name).suffix.lower(), "application/octet-stream")


def frame_headers(name: str, base_url: str) -> dict[str, str]:
    """`base_url` is the folder's address, with a slash at its end."""
    kind = media_type(name)
    sources = f"'self' {base_url} data: blob: 'unsafe-inline' 'unsafe-eval'"
    barred = "; ".join(f"{use} 'none'" for use in ("frame-src", "object-src", "form-action", "base-uri"))
    return {
        "Content-Type": f"{kind}; charset=utf-8" if kind.startswith("text/") else kind,
        "Content-Security-Policy": f"sandbox {SANDBOX}; default-src {sources}; {barred}",
        "Access-Control-Allow-Origin": "*",
        "X-Content-Type-Options": "nosniff",
    }
