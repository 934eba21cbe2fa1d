"""A bundler writes `/assets/game.js`, for a game at the root of a site. Here it is served further down."""

import posixpath
import re
from pathlib import PurePosixPath
from urllib.parse import unquote

from verifier.cli.adopt.builds import Files

_TEXT = (".html", ".css", ".js", ".mjs", ".json", ".webmanifest")
_ABSOLUTE = re.compile(
    rb"""(?P<opening>["'`]|url\(\s{0,9}|\b(?:src|href)=)(?P<path>/(?!/)[^"'`()<>?#$\\\r\n]{1,500})"""
)
_IMPORTED = re.compile(rb"\b(?:from|import)\s*\(?\s*\Z")
_BESIDE_THE_MODULE = re.compile(rb"""[^"'`]*["'`]\s*,\s*(?:["'`]{2}\s*\+\s*)?import\.meta\.url""")
_VITE_PRELOAD = rb"""(function\s*\([\w$]+\)\s*\{\s*return\s*)["'`]%b["'`](?=\s*\+\s*[\w$]+;?\s*\})"""
"""Vite joins the base and a chunk's name as the game runs."""


def make_relative(files: Files) -> list[str]:
    """Changes only addresses of the build's own files and folders. Gives the names of the files changed."""
    known = {*files, *(f"{parent}/" for name in files for parent in PurePosixPath(name).parents)}
    base = _base(files)
    changed = {
        name: data
        for name in sorted(files)
        if name.endswith(_TEXT) and (data := _relative(name, files[name], base, known)) != files[name]
    }
    files.update(changed)
    return list(changed)


def _base(files: Files) -> bytes:
    """Where the build expected to be: `/`, or a folder like `/my-game/`."""
    for found in _ABSOLUTE.finditer(files["index.html"]):
        parts = _path_in(found["path"]).split("/")
        for depth in range(1, len(parts)):
            if parts[-1].endswith((".js", ".mjs")) and "/".join(parts[depth:]) in files:
                return b"/".join(found["path"].split(b"/")[:depth]) + b"/"
    return b"/"


def _relative(name: str, data: bytes, base: bytes, known: set[str]) -> bytes:
    to_root = b"../" * name.count("/") or b"./"

    def replace(found: re.Match[bytes]) -> bytes:
        rest = found["path"].removeprefix(base)
        path = _path_in(rest)
        # The end of an address may be computed: "/sounds/hit" + number. Without quotes, it ends at a space.
        if not {path, path.partition(" ")[0], f"{posixpath.dirname(path) or '?'}/"} & known:
            return found[0]
        start, end = found.span()
        from_this_file = (
            name.endswith((".html", ".css"))
            or _IMPORTED.search(data, max(start - 20, 0), start)
            or _BESIDE_THE_MODULE.match(data, end, end + 200)
        )
        return found["opening"] + (to_root if from_this_file else b"./") + rest

    rewritten = _ABSOLUTE.sub(replace, data)
    if b"vite:preloadError" not in data or name.endswith(".html"):
        return rewritten
    return re.sub(_VITE_PRELOAD % re.escape(base), rb'\1 new URL("%b",import.meta.url)' % to_root, rewritten)


def _path_in(address: bytes) -> str:
    return unquote(address.decode(errors="replace")).strip()
