"""Rewrites a page's scripts for the recorder. Every line keeps its number."""

import json
import re
from html.parser import HTMLParser

from rules.portable import portable_module, with_imports_replaced

_RUNS = re.compile(r"|module|(text|application)/(x-)?(java|ecma)script.*")


def portable_script(name: str, source: bytes) -> bytes:
    """As the rules' modules are rewritten, and with `import()` on the game's clock."""
    return with_imports_replaced(portable_module(name, source), f"ranked$import({json.dumps(name)}, ")


class Document(HTMLParser):
    """`index.html` with portable scripts. Its modules move to files, whose start a browser reports."""

    def __init__(self, text: str) -> None:
        super().__init__(convert_charrefs=False)
        self.doctype = ""
        self.root_attributes: dict[str, str] = {}
        self.modules: dict[str, bytes] = {}
        self._text = text
        self._line_starts = [0, *(found.end() for found in re.finditer("\n", text))]
        self._pieces: list[str] = []
        self._done = 0
        self._script: tuple[str, int] | None = None
        """The type of the open script, and where its text starts."""
        self.feed(text)
        self.html = "".join([*self._pieces, text[self._done :]])

    def handle_decl(self, decl: str) -> None:
        self.doctype = self.doctype or f"<!{decl}>"

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = {name: value or "" for name, value in reversed(attrs)}
        kind = attributes.get("type", "").strip().lower()
        if tag == "html":
            self.root_attributes = attributes | self.root_attributes
        if tag == "script" and "src" not in attributes and _RUNS.fullmatch(kind):
            self._script = kind, self._offset() + len(self.get_starttag_text() or "")

    def handle_endtag(self, tag: str) -> None:
        if tag != "script" or not self._script:
            return
        (kind, start), end, self._script = self._script, self._offset(), None
        code = portable_script("index.html", self._text[start:end].encode())
        if kind == "module":
            name = f"ranked-inline-{len(self.modules)}.js"
            self.modules[name] = b"\n" * self._text.count("\n", 0, start) + code
            self._pieces += [self._text[self._done : start - 1], f' src="{name}">']
        else:
            self._pieces += [self._text[self._done : start], code.decode()]
        self._done = end

    def _offset(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column
