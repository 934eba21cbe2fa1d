"""Whatever the README and the docs point at is there."""

import re
from functools import cache
from urllib.parse import unquote, urlsplit

import pytest

from tests.shipping.pages import PAGES, anchors, code, links
from tests.support.processes import ROOT

FOLDERS = "benchmarks|deploy|docs|examples|leaderboard|rules|scripts|tests|verifier|\\.ci"
PATH = re.compile(rf"(?<![\w/.:@-])(?:\./)?((?:{FOLDERS})/[\w./*-]*)")

pytestmark = pytest.mark.parametrize("page", PAGES)


def mentions(pattern, page):
    return {match for text in code(page) for match in re.findall(pattern, text)}


def exists(pattern):
    return any(ROOT.glob(pattern.rstrip(".")))


@cache
def names_of_tests():
    files = [
        *ROOT.glob("tests/**/*.py"),
        *ROOT.glob("examples/*/**/test_*.py"),
        *ROOT.glob("rules/testing/*.py"),
    ]
    functions = (name for file in files for name in re.findall(r"def (test_\w+)", file.read_text()))
    return {*functions, *(file.stem for file in files)}


def test_each_link_leads_to_a_file_and_a_heading(page):
    def is_broken(link):
        target = ((ROOT / page).parent / unquote(link.path)).resolve() if link.path else ROOT / page
        if link.fragment and target.suffix == ".md" and target.exists():
            return link.fragment not in anchors(target)
        return not target.exists()

    relative = [link for link in map(urlsplit, links(page)) if not link.scheme]
    assert [link.geturl() for link in relative if is_broken(link)] == []


def test_each_path_exists(page):
    assert [path for path in mentions(PATH, page) if not exists(path)] == []


def test_each_test_exists(page):
    assert mentions(r"(?<!def )\btest_\w+", page) - names_of_tests() == set()
    for file, name in mentions(r"(tests/[\w/]+\.py)::(test_\w+)", page):
        assert f"def {name}(" in (ROOT / file).read_text()


def test_each_benchmark_exists(page):
    names = mentions(r"(?:-m benchmarks\.|BENCH=)([a-z_]+)", page)
    assert [
        name for name in names if not (exists(f"benchmarks/{name}.py") or exists(f"benchmarks/{name}"))
    ] == []


def test_each_make_target_exists(page):
    targets = re.findall(r"(?m)^([a-z]+):.*##", (ROOT / "Makefile").read_text())
    assert mentions(r"(?m)(?:^|&& )make ([a-z]+)", page) - set(targets) == set()
