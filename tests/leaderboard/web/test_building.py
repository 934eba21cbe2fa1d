"""A checkout's pages are built from its sources as they are now."""

import json
import runpy
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.processes import ROOT

pytestmark = pytest.mark.slow

PAGE = '<body><main></main><script type="module" src="main.js"></script></body>'


@pytest.fixture
def built(tmp_path):
    """That of a copy of the project."""
    for folder in ("leaderboard", "rules/js", "scripts/bundle"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    (tmp_path / "verifier").mkdir()
    shutil.copy(ROOT / "verifier/building.py", tmp_path / "verifier")
    return runpy.run_path(tmp_path / "verifier/building.py")["PAGES"].folder


def test_an_edit_renames_only_its_own_bundle_and_a_broken_one_is_named(built, tmp_path):
    def bundles():
        return {file.name: file.read_text() for file in built().glob("static/bundled/*.js")}

    folder = tmp_path / "leaderboard/built_in/new/page"
    folder.mkdir(parents=True)
    (folder / "index.html").write_text(PAGE)
    (folder / "main.js").write_text("alert('one')")
    with ThreadPoolExecutor() as pool:
        before, *others = pool.map(lambda _: bundles(), range(3))
    assert others == [before, before]

    (folder / "main.js").write_text("alert('two')")
    ((name, text),) = bundles().items() - before.items()
    assert "two" in text and name not in before
    assert name in (built() / "built_in/new/page/index.html").read_text()

    (folder / "main.js").write_text("alert(")
    with pytest.raises(Exception, match=r"new/page/main\.js:1"):
        built()


def test_a_package_that_differs_from_the_lock_is_refused(built, tmp_path):
    file = tmp_path / "scripts/bundle/package-lock.json"
    lock = json.loads(file.read_text())
    assert not any("resolved" in package for package in lock["packages"].values())
    lock["packages"]["node_modules/@noble/ed25519"]["integrity"] = "sha512-" + "A" * 86 + "=="
    file.write_text(json.dumps(lock))
    with pytest.raises(Exception, match="not locked"):
        built()
