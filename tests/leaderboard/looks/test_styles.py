"""A look reaches every page, and every colour on it."""

import re

import pytest
import tinycss2
from tinycss2 import color4

from leaderboard.web.pages import ROOT, STATIC

TOKEN_FILES = {*STATIC.glob("ui/looks/*.css"), STATIC / "ui/tokens.css"}
STYLES = sorted(set(ROOT.rglob("*.css")) - TOKEN_FILES)


def values_in(nodes):
    """Each part of each declaration's value, however deep in rules and functions."""
    for node in nodes:
        if node.type in ("qualified-rule", "at-rule"):
            yield from values_in(tinycss2.parse_blocks_contents(node.content or []))
        elif node.type == "declaration":
            yield from values_in(node.value)
        else:
            yield node
            yield from values_in(getattr(node, "arguments", []))


def literal_colours(css):
    parts = values_in(tinycss2.parse_stylesheet(css))
    colours = [part.serialize() for part in parts if isinstance(color4.parse_color(part), color4.Color)]
    return [colour for colour in colours if colour != "transparent"]


def test_no_style_has_a_colour_of_its_own():
    sample = "@media print { #add { color: red; fill: color-mix(in srgb, #123, rgb(1 2 3)) } }"
    assert literal_colours(sample) == ["red", "#123", "rgb(1 2 3)"]
    assert {file.name: found for file in STYLES if (found := literal_colours(file.read_text()))} == {}


def test_every_token_that_a_style_uses_is_set_somewhere():
    sources = "".join(file.read_text() for pattern in ("*.css", "*.js") for file in ROOT.rglob(pattern))
    known = set(re.findall(r"(--[\w-]+)[:\"]", sources))
    used = {
        (file.name, name) for file in STYLES for name in re.findall(r"var\((--[\w-]+)\)", file.read_text())
    }
    assert {(file, name) for file, name in used if name not in known} == set()


@pytest.mark.parametrize("page", sorted(ROOT.rglob("*.html")), ids=lambda page: page.parent.name)
def test_every_page_applies_the_look_before_its_body(page):
    assert re.search(r'<script src="(\.\./)*looks\.js"></script>.*<body', page.read_text(), re.DOTALL)
