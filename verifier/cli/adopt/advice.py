"""What an author still has to do, as far as the files show it."""

import posixpath
import re
from collections.abc import Iterator
from itertools import islice
from urllib.parse import unquote

from verifier.cli.adopt.builds import Files

CALLS = {"score": "window.ranked?.score(points);", "end": "window.ranked?.end();"}

_WHEN = {"score": "whenever the score changes", "end": "when the round is over"}
_LIKELY = {
    "score": re.compile(r"(?:score|points)\s*(?:\+=|\+\+)|\+\+\s*[\w.]{0,40}score", re.IGNORECASE),
    "end": re.compile(r"game_?over\s*(?:=\s*true|\([^()]*\)\s*\{)|game over", re.IGNORECASE),
}
_LONGEST_WRITTEN_LINE = 200
_SCRIPTS = (".html", ".js", ".mjs")
_HOST = r"""((?:https?:)?//[\w.-]+[^\s"'`()<>]*)"""
_TAG = r"""<(?:script|img|audio|video|source|iframe|link(?=[^<>]*stylesheet))\b[^<>]*?\s(?:src|href)=["']?"""
_FROM_ANOTHER_HOST = re.compile(
    rf"""(?:{_TAG}|\burl\(\s*["']?|\b(?:from|import|importScripts|fetch)\s*\(?\s*["'`]){_HOST}""",
    re.IGNORECASE,
)
_IMPORT_MAP = re.compile(r"importmap[^<>]*>[^<]*")
_OWN_FILE = re.compile(rf"""{_TAG}(?!\w+:|//)((?<=["'])[^"'<>?#$+{{]+|[^\s"'<>?#$+{{]+)""", re.IGNORECASE)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)


def other_hosts(files: Files) -> Iterator[tuple[str, str]]:
    """Gives each one's place, and a warning."""
    for name, text in _texts(files, (*_SCRIPTS, ".css")):
        found = list(_FROM_ANOTHER_HOST.finditer(text))
        for imports in _IMPORT_MAP.finditer(text) if name.endswith(".html") else ():
            found += re.compile(_HOST).finditer(text, *imports.span())
        for address, each in {each[1]: each for each in found}.items():
            yield (
                _place(name, text, each.start(1)),
                f"{address} is on another host, which the game cannot reach here. "
                "If the game needs it, put a copy in your build and load that.",
            )


def missing_files(files: Files) -> Iterator[tuple[str, str]]:
    """Those that index.html names."""
    text = _text("index.html", files)
    by_lower_case = {name.lower(): name for name in files}
    for found in _OWN_FILE.finditer(text):
        if "." in (path := posixpath.normpath(unquote(found[1]))) and path not in files:
            other = by_lower_case.get(path.lower())
            hint = f" It has {other}, and case matters on a server." if other else ""
            yield _place("index.html", text, found.start(1)), f"The build has no {found[1]}.{hint}"


def missing_calls(files: Files) -> set[str]:
    # For older browsers, `ranked?.end()` becomes `(e=window.ranked)==null||e.end()`.
    texts = [text for _, text in _texts(files, _SCRIPTS) if "ranked" in text]
    patterns = {call: re.compile(rf"(?s)\branked\b.{{0,80}}?\.{call}\s*\(") for call in CALLS}
    return {call for call, pattern in patterns.items() if not any(map(pattern.search, texts))}


def where_calls_go(files: Files) -> str:
    if not (missing := missing_calls(files)):
        return "It has both calls, ranked.score and ranked.end."
    lines = ["Add to your game's source, then build it and run this command again:"]
    for call in (each for each in CALLS if each in missing):
        lines.append(f"  {CALLS[call]:30} // {_WHEN[call]}")
        lines += (f"      perhaps at {place}" for place in islice(_likely_places(files, call), 3))
    return "\n".join(lines)


def _likely_places(files: Files, call: str) -> Iterator[str]:
    for name, text in _texts(files, _SCRIPTS):
        for number, line in enumerate(text.split("\n"), 1):
            if len(line) <= _LONGEST_WRITTEN_LINE and _LIKELY[call].search(line):
                yield f"{name}:{number}: {''.join(filter(str.isprintable, line.strip()))}"


def _texts(files: Files, suffixes: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    return ((name, _text(name, files)) for name in sorted(files) if name.endswith(suffixes))


def _text(name: str, files: Files) -> str:
    """Without HTML's comments, but with their lines."""
    text = files[name].decode(errors="replace")
    return _COMMENT.sub(lambda found: "\n" * found[0].count("\n"), text) if name.endswith(".html") else text


def _place(name: str, text: str, at: int) -> str:
    line = text.count("\n", 0, at) + 1
    return f"{name}:{line}"
