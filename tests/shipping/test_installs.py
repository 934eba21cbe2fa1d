"""Each way to install the project, into an empty environment outside the checkout.

Every one of them then plays a round of 45 real seconds, so they all run at once.
"""

import re
import shutil
import sys
import sysconfig
import tarfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.shipping.commands import NO_BYTECODE, NO_COMPILER, Background, fetch, path_with, reserve_port, run
from tests.shipping.examples import in_order, read_examples, run_examples
from tests.support.redis_servers import DURABLE, RedisServer

PACKAGES = ("wheel", "sdist", "git")
DEMO_VERDICTS = (
    "The honest game: accept",
    "The same ticket again: reject, ticket_used",
    "A raised score: reject, score_mismatch",
    "An illegal move: reject, illegal_move",
)


class Install(NamedTuple):
    programs: Path
    demos: dict[str, str]


def install_and_demo(folder, package, **variables):
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    run(sys.executable, "-m", "pip", "--python", folder / "bin/python", "install", package, **variables)
    with RedisServer(**DURABLE) as redis, ThreadPoolExecutor() as pool:
        ledgers = {"SQLite": [], "Redis": ["--redis", redis.url]}
        demos = pool.map(lambda flags: run("bin/verifier", "demo", *flags, cwd=folder), ledgers.values())
        return Install(folder / "bin", dict(zip(ledgers, demos, strict=True)))


def without_node(folder):
    """The variables of a machine with git and a C compiler, and nothing that runs JavaScript."""
    for name in ("git", "sh", "uname", "as", "ld", "cc", sysconfig.get_config_var("CC").split()[0]):
        link = folder / Path(name).name
        if not link.exists():
            link.symlink_to(shutil.which(name))
    return {"PATH": folder, **NO_BYTECODE}


def follow_the_guide(clone, folder):
    ports = {8080: reserve_port(), 3000: reserve_port()}
    examples = read_examples("docs/adopting.md", folder, ports)
    sections = {
        each.section: [other for other in examples if other.section == each.section] for each in examples
    }
    install, start, with_curl, with_node, finish = map(in_order, sections.values())
    # The guide says that either way works without the other, so each has a shell of its own.
    script = f"{install}{start}({with_curl}) & curl=$!\n({with_node})\nwait $curl\n{finish}"
    places = {"VERIFIER_PORT": ports[8080], "PORT": ports[3000], "TMPDIR": folder}
    (folder / "python3").symlink_to(Path(sys.executable).resolve())
    run_examples(examples, clone, script, PATH=path_with(folder), **places, **NO_COMPILER)
    return examples


def add_a_game(programs, clone, folder):
    ports = {8080: reserve_port(), 3000: reserve_port()}
    examples = read_examples("docs/adding-a-game.md", folder, ports)
    places = {"VERIFIER_PORT": ports[8080], "PORT": ports[3000], "clone": clone}
    run_examples(examples, folder, PATH=path_with(programs), **places)
    assert "MOVES = 8" in (folder / "games/flood/rules.js").read_text()


@pytest.fixture(scope="module")
def jobs(clone, tmp_path_factory):
    folder = tmp_path_factory.mktemp
    dist = folder("dist")
    with ThreadPoolExecutor(max_workers=4) as pool:
        jobs = {
            "guide": pool.submit(
                follow_the_guide, shutil.copytree(clone, folder("copy") / "clone"), folder("guide")
            ),
            "git": pool.submit(
                install_and_demo, folder("git"), f"git+file://{clone}", **without_node(folder("path"))
            ),
        }
        run(sys.executable, "-m", "build", "--outdir", dist, clone, cwd=dist)
        (wheel,), (sdist,) = dist.glob("*.whl"), dist.glob("*.tar.gz")
        jobs["wheel"] = pool.submit(install_and_demo, folder("wheel"), wheel, **NO_BYTECODE)
        # `build` made that wheel from the sdist, which shows that the sdist compiles. This shows it need not.
        jobs["sdist"] = pool.submit(install_and_demo, folder("sdist"), sdist, **NO_COMPILER)
        yield jobs | {"sdist file": sdist}


@pytest.mark.parametrize("ledger", ["SQLite", "Redis"])
@pytest.mark.parametrize("package", PACKAGES)
def test_the_demo_ends_with_an_accept_and_three_cheats_rejected(jobs, package, ledger):
    demo = jobs[package].result().demos[ledger]
    assert f"the ledger in {ledger}" in demo
    assert [line for line in demo.splitlines() if line in DEMO_VERDICTS] == list(DEMO_VERDICTS)


@pytest.mark.parametrize(
    ("package", "rules"), [("wheel", "compiled"), ("git", "compiled"), ("sdist", "uncompiled")]
)
def test_the_rules_are_compiled_where_there_was_a_compiler_and_the_verifier_says_which(jobs, package, rules):
    assert f"with {rules} rules" in jobs[package].result().demos["SQLite"]


@pytest.mark.parametrize("package", PACKAGES)
def test_the_games_are_served_with_every_file_of_theirs(jobs, clone, package, tmp_path):
    files = {f"rules/{file.relative_to(clone / 'rules/js')}": file for file in clone.glob("rules/js/**/*.js")}
    files |= {file.relative_to(clone / "leaderboard"): file for file in clone.glob("leaderboard/**/*.svg")}
    port, programs = reserve_port(), jobs[package].result().programs
    url = f"http://127.0.0.1:{port}"

    with Background(programs / "leaderboard", "serve", "--port", port, cwd=tmp_path) as site:
        site.wait_for(lambda: f"Open {url}" in site.output)
        for route, file in files.items():
            assert fetch(f"{url}/{route}") == file.read_bytes()
        for page in ("noku", "beads", "duels", "games", "admin"):
            styles, script = re.findall(r'"\./(\S+)" data-needed', fetch(f"{url}/{page}").decode())
            assert b"--radius" in fetch(f"{url}/{styles}") and b"/api/" in fetch(f"{url}/{script}")
        assert b"SdkError" in fetch(f"{url}/sdk.js")
        assert b"solana-wallet" in fetch(f"{url}/static/bundled/mobile-wallet-adapter.js")
        assert b"@noble/ed25519" in fetch(f"{url}/static/bundled/licences.txt")
        site.process.terminate()
        assert site.process.wait(60) == 0


def test_the_sdist_holds_the_whole_project(jobs, clone):
    with tarfile.open(jobs["sdist file"]) as sdist:
        packed = {name.partition("/")[2] for name in sdist.getnames()}
    assert set(run("git", "ls-files", cwd=clone).splitlines()) - packed == set()


def test_a_game_of_ones_own_gets_from_new_to_an_audited_accept_with_no_python_written(jobs, clone, tmp_path):
    add_a_game(jobs["wheel"].result().programs, clone, tmp_path)


def test_every_command_of_the_adopting_guide_works_and_both_ways_get_an_accept(jobs):
    *_, audit = jobs["guide"].result()
    assert "Sound and signed by every player: 2." in audit.output
