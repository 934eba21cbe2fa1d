"""Reading the README and the docs."""

import re
from functools import cache
from itertools import pairwise

from markdown_it import MarkdownIt

from tests.support.processes import ROOT

PAGES = sorted(str(path.relative_to(ROOT)) for path in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")])


@cache
def tokens(page):
    return MarkdownIt().enable("table").parse((ROOT / page).read_text())


def inline(page, kind):
    return [child for token in tokens(page) for child in token.children or () if child.type == kind]


def code(page):
    """The text of each span and block of code."""
    fences = [token for token in tokens(page) if token.type == "fence"]
    return [token.content for token in inline(page, "code_inline") + fences]


def links(page):
    return [token.attrs["href"] for token in inline(page, "link_open")] + [
        token.attrs["src"] for token in inline(page, "image")
    ]


def anchors(page):
    """Each heading's anchor, as GitHub makes it."""
    headings = (text.content for start, text in pairwise(tokens(page)) if start.type == "heading_open")
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}
