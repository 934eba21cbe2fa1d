"""Finds the addresses in a game's page that will give a 404.

It starts at `index.html`, and follows what each file names outright. It cannot know an address that a
script puts together.
"""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from html.parser import HTMLParser
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote, urljoin, urlsplit

import tree_sitter_javascript
from tree_sitter import Language, Parser, Query, QueryCursor

from verifier.cli.check.report import Report
from verifier.engines.folders import FolderGame

_SITE_FILES = re.compile(r"/(sdk\.js|looks\.js|(api|static|rules|built_in|games/[^/]+/[0-9]+)/.*|[^.]*)")
_ATTRIBUTES = {"src", "href", "poster", "data"}
_SCRIPT_TYPES = (None, "", "module", "text/javascript")
_IN_STYLES = re.compile(r"""(?s)/\*.*?\*/|(?:url\(|@import(?=\s*["']))\s*(?:"(.*?)"|'(.*?)'|([^\s)]+))""")
_JAVASCRIPT = Language(tree_sitter_javascript.language())
# A `module` is relative to its own file, and a `load` to the page.
_IN_SCRIPTS = Query(
    _JAVASCRIPT,
    r"""
    (_ source: (string . (string_fragment) @module .) (#match? @module "^[./]"))
    (call_expression function: (import) arguments: (arguments . (string . (string_fragment) @module .))
      (#match? @module "^[./]"))
    (new_expression constructor: (identifier) @_kind
      arguments: (arguments . (string . (string_fragment) @module .) . (member_expression) @_base)
      (#eq? @_kind "URL") (#eq? @_base "import.meta.url") (#match? @module "[.][A-Za-z0-9]+$"))
    (call_expression function: (identifier) @_kind
      arguments: (arguments . (string . (string_fragment) @load .)) (#eq? @_kind "fetch"))
    (new_expression constructor: (identifier) @_kind
      arguments: (arguments . (string . (string_fragment) @load .)) (#any-of? @_kind "Audio" "Worker"))
    (assignment_expression left: (member_expression property: (_) @_kind)
      right: (string . (string_fragment) @load .) (#eq? @_kind "src") (#match? @load "[.][A-Za-z0-9]+$"))
    (string . (string_fragment) @text . (#match? @text "[.][A-Za-z0-9]+$"))
    """,
)


class _Mention(NamedTuple):
    address: str
    line: int
    base: str
    is_sure: bool = True
    """Any other may be no address, so it counts only where a file has nearly that name."""


def report_missing_files(game: FolderGame, report: Report) -> None:
    served = _served(game.folder / "page")
    root = f"/games/{game.name}/"
    rules = {f"rules/{name}" for name in (*game.files, "game.json")}
    waiting = [("index.html", f"{root}index.html")] if "index.html" in served else []
    seen = {"index.html"}
    for file, page in waiting:
        for mention in _mentions(game.folder / "page" / file, root + file, page):
            if (path := _path_of(mention)) is None:
                continue
            name = path.removeprefix(root)
            name = next(
                (each for each in (f"{name}index.html", f"{name}/index.html") if each in served), name
            )
            if name in served and name not in seen:
                seen.add(name)
                waiting.append((name, root + name if name.endswith(".html") else page))
            if name in served or name in rules or name == "boards" or _SITE_FILES.fullmatch(name):
                continue
            hint = _hint(name, served)
            if hint or mention.is_sure:
                report.warning(f"{mention.address} will give a 404.{hint}", f"page/{file}", mention.line)


def _served(page: Path) -> set[str]:
    """By their exact names, which an author's own disk may not insist on."""
    files = (path for path in page.rglob("*") if path.is_file())
    names = (path.relative_to(page) for path in files if path.resolve().is_relative_to(page.resolve()))
    return {name.as_posix() for name in names if not any(part.startswith(".") for part in name.parts)}


def _path_of(mention: _Mention) -> str | None:
    """None for an address that is no file of this site."""
    with suppress(ValueError):
        parts = urlsplit(urljoin(mention.base, mention.address.strip()))
        if not (parts.scheme or parts.netloc or mention.address.startswith("#")):
            return unquote(parts.path)
    return None


def _hint(name: str, served: Collection[str]) -> str:
    if name.startswith("/") and name[1:] in served:
        return f' The page is not at the site\'s root: write "./{name[1:]}", or give Vite base: "./".'
    other = next((each for each in served if each.lower() == name.lower()), None)
    return f" The file is {other}, and capitals count." if other else ""


def _mentions(path: Path, own: str, page: str) -> Iterator[_Mention]:
    """`own` is the file's address, and `page` that of the page that loads it."""
    kind = PurePosixPath(own).suffix.lower()
    if kind not in (".html", ".css", ".js", ".mjs", ".cjs"):
        return
    text = path.read_text("utf-8", errors="replace")
    if kind == ".html":
        markup = _Markup(own)
        with suppress(AssertionError):  # How html.parser refuses some broken declarations.
            markup.feed(text)
        yield from markup.found
    else:
        yield from _in_styles(text, own) if kind == ".css" else _in_script(text, own, page)


def _in_styles(text: str, base: str, line: int = 1) -> Iterator[_Mention]:
    counted = 0
    for found in _IN_STYLES.finditer(text):
        line, counted = line + text.count("\n", counted, found.start()), found.start()
        if address := found[1] or found[2] or found[3]:
            yield _Mention(address, line, base)


def _in_script(text: str, own: str, page: str, line: int = 1) -> Iterator[_Mention]:
    source = text.encode()
    found = QueryCursor(_IN_SCRIPTS).captures(Parser(_JAVASCRIPT).parse(source).root_node)
    kinds = {node.byte_range: kind for kind in ("text", "load", "module") for node in found.get(kind, ())}
    counted = 0
    for (start, end), kind in sorted(kinds.items()):
        line, counted = line + source.count(b"\n", counted, start), start
        yield _Mention(source[start:end].decode(), line, own if kind == "module" else page, kind != "text")


class _Markup(HTMLParser):
    def __init__(self, own: str) -> None:
        super().__init__()
        self.found: list[_Mention] = []
        self._base = own
        self._inside = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given, line = dict(attrs), self.getpos()[0]
        self._inside = tag if given.get("type") in _SCRIPT_TYPES or tag == "style" else given["type"] or ""
        if tag == "base":
            with suppress(ValueError):
                self._base = urljoin(self._base, given.get("href"))
            return
        self.found += [
            _Mention(value, line, self._base) for name, value in attrs if value and name in _ATTRIBUTES
        ]
        self.found += _in_styles(given.get("style") or "", self._base, line)

    def handle_endtag(self, tag: str) -> None:
        self._inside = ""

    def handle_data(self, data: str) -> None:
        line = self.getpos()[0]
        if self._inside == "script":
            self.found += _in_script(data, self._base, self._base, line)
        elif self._inside == "style":
            self.found += _in_styles(data, self._base, line)
        elif self._inside == "importmap":
            with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
                files = [each for each in json.loads(data)["imports"].values() if not each.endswith("/")]
                self.found += [_Mention(each, line, self._base) for each in files]
