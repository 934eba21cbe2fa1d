"""The make targets, from a fresh clone. They get no compiler: test_installs.py covers compiling."""

import re
import sys

import pytest

from tests.shipping.commands import NO_COMPILER, Background, attempt, fetch, reserve_port, run
from tests.shipping.pages import tokens

INSTALLING = "Installing the project"
MAKE = ("make", f"PYTHON={sys.executable}")


@pytest.fixture(scope="module")
def clone(clone):
    """In a folder with a space in its name, and with a file that an old build has left behind."""
    clone = clone.rename(clone.with_name(f"my {clone.name}"))
    (clone / "build/lib/verifier").mkdir(parents=True)
    (clone / "build/lib/verifier/stale.py").touch()
    return clone


def test_make_run_sets_itself_up_and_prints_the_address_of_the_games(clone):
    with Background(*MAKE, "run", "ARGS=--port 0", cwd=clone, **NO_COMPILER) as make:
        address = make.wait_for(lambda: re.search(r"Open (\S+) to play", make.output))[1]
        pages = {"Noku": "noku", "Beads": "beads", "Orbit": "games/orbit/1/", "Mines": "games/mines/1/"}
        for title, path in pages.items():
            assert f"<title>{title}".encode() in fetch(f"{address}/{path}")
        assert ". build/app/bin/activate" in make.output
    assert run("git", "status", "--porcelain", cwd=clone) == ""
    assert list(clone.glob("build/app/**/stale.py")) == []


def test_the_readmes_way_in_serves_a_game_of_ones_own(clone, tmp_path):
    (way_in,) = [
        each.content for each in tokens("README.md") if "verifier new" in each.content and each.info == "sh"
    ]
    script = way_in.replace("games/flood", str(tmp_path / "flood"))
    variables = {"PYTHON": sys.executable, "LEADERBOARD_PORT": 0, **NO_COMPILER}
    with Background("bash", "-ec", script, cwd=clone, **variables) as shell:
        address = shell.wait_for(lambda: re.search(r"Open (http\S+) to play", shell.output))[1]
        _doctype, page = (tmp_path / "flood/page/index.html").read_bytes().split(b"\n", 1)
        assert page in fetch(f"{address}/games/flood/1/")


def test_make_verifier_and_make_demo_share_one_install(clone):
    run(*MAKE, "app", cwd=clone, **NO_COMPILER)
    port = reserve_port()
    with Background(*MAKE, "verifier", cwd=clone, VERIFIER_PORT=port, **NO_COMPILER) as make:
        make.wait_for(lambda: "Listening" in make.output)
        demo = run(
            *MAKE, "demo", f"ARGS=--game beads --url http://127.0.0.1:{port}", cwd=clone, **NO_COMPILER
        )
        assert "The honest game: accept" in demo
        assert INSTALLING not in make.output + demo


def test_the_install_follows_the_sources_and_comes_before_them_as_make_bench_needs(clone):
    run(*MAKE, "app", cwd=clone, **NO_COMPILER)
    (clone / "verifier/added.py").touch()
    assert INSTALLING in run(*MAKE, "app", cwd=clone, **NO_COMPILER)

    (clone / "benchmarks/where.py").write_text("import verifier.added; print(verifier.added.__file__)")
    recipe = run(*MAKE, "--dry-run", "--silent", "bench", "BENCH=where", cwd=clone).splitlines()[-1]
    assert "site-packages" in run("sh", "-c", recipe.replace("build/bench/", "build/app/"), cwd=clone)


def test_a_python_that_will_not_do_is_refused_with_the_cure(clone):
    refusal = attempt("make", "run", "PYTHON=false", cwd=clone)
    assert refusal.returncode
    assert "Python 3.11 or later is needed. Name yours: make run PYTHON=" in refusal.stdout
