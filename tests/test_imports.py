"""Imports run one way, and neither program's parts know which games they serve."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SOURCES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for package in ("rules", "verifier", "leaderboard")
    for path in (ROOT / package).rglob("*.py")
}


def imports_of(module):
    found = set()
    for node in ast.walk(ast.parse(SOURCES[module].read_text())):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{module} has a relative import"
            names = {f"{node.module}.{alias.name}" for alias in node.names}
            found |= {name if name in SOURCES else node.module for name in names}
    return found


def within(name, *packages):
    return any(name == package or name.startswith(f"{package}.") for package in packages)


def reached_from(package, but=()):
    modules = [module for module in SOURCES if within(module, package) and not within(module, *but)]
    assert modules
    return {name for module in modules for name in imports_of(module) if not within(name, package)}


def test_the_rules_import_nothing_of_ours_and_no_clock_chance_or_io():
    barred = (
        "verifier",
        "leaderboard",
        "time",
        "datetime",
        "random",
        "secrets",
        "os",
        "io",
        "pathlib",
        "socket",
    )
    assert [name for name in reached_from("rules", but=["rules.testing"]) if within(name, *barred)] == []


AUDIT = ["leaderboard.audit", "leaderboard.cli.audit"]


def test_the_leaderboard_reaches_the_verifier_through_its_client_alone():
    reached = {name for name in reached_from("leaderboard", but=AUDIT) if within(name, "verifier")}
    # Both programs handle logs, settings and files in one way, which tells nothing of a verdict.
    shared = {f"verifier.runtime.{name}" for name in ("logs", "secrets", "variables")}
    shared |= {"verifier.protocol.problems", "verifier.protocol.text", "verifier.files", "verifier.system"}
    # Both are built in one way, and take a page's files from one place.
    shared |= {"verifier.building", "verifier.recorder"}
    shared |= {"verifier.packing"}  # Both store records in one way.
    assert {name for name in reached if not within(name, *shared)} == {"verifier.client"}


def test_the_sites_audit_has_one_way_to_the_verifiers_decision():
    reached = {name for part in AUDIT for name in reached_from(part) if within(name, "verifier")}
    shared = {"verifier.files", "verifier.protocol.problems", "verifier.runtime.terminal"}
    assert reached - shared == {"verifier.offline"}


def test_the_verifier_knows_no_host():
    assert [name for name in reached_from("verifier") if within(name, "leaderboard")] == []


LAYERS = [
    "system",
    "files",
    "packing",
    "building",
    "recorder",
    "protocol",
    "crypto",
    "engines",
    "ledger",
    "core",
    "runtime",
    "http",
    "client",
    "offline",
    "server",
    "cli",
]


@pytest.mark.parametrize("layer", LAYERS)
def test_a_part_of_the_verifier_imports_only_those_before_it(layer):
    allowed = [f"verifier.{earlier}" for earlier in LAYERS[: LAYERS.index(layer)]]
    reached = [name for name in reached_from(f"verifier.{layer}") if within(name, "verifier")]
    assert [name for name in reached if not within(name, *allowed)] == []


def test_every_part_of_the_verifier_has_its_place():
    assert {name.split(".")[1] for name in SOURCES if name.startswith("verifier.")} == {*LAYERS, "__main__"}


def test_the_core_has_no_io_no_clock_and_only_the_ledgers_contract():
    barred = ("aiohttp", "http", "asyncio", "time", "os", "pathlib", "sqlite3", "redis", "verifier.ledger")
    reached = reached_from("verifier.core") - {"verifier.ledger.contract"}
    assert [name for name in reached if within(name, *barred, "verifier.protocol.clock")] == []


SITE_LAYERS = [
    *("storage", "runtime", "web", "looks", "catalog", "identity", "accepts", "boards", "ratings", "log"),
    *("solo", "live", "competitions", "moderation", "erasure", "audit", "built_in", "migrations"),
]


def test_a_package_of_the_leaderboard_imports_only_those_before_it():
    """The modules beside `app.py` stand above them all, and `cli/` above those."""
    packages = {path.parent.name for path in (ROOT / "leaderboard").glob("*/__init__.py")}
    assert packages <= {*SITE_LAYERS, "cli"}
    upward = {
        (layer, name)
        for layer in packages - {"cli"}
        for name in reached_from(f"leaderboard.{layer}")
        if within(name, "leaderboard") and name.split(".")[1] not in SITE_LAYERS[: SITE_LAYERS.index(layer)]
    }
    assert upward == set()
    assert not any(within(name, "leaderboard.cli") for name in imports_of("leaderboard.app"))


def test_at_most_three_files_of_the_leaderboard_name_a_game():
    naming = [
        str(path.relative_to(ROOT))
        for path in (ROOT / "leaderboard").rglob("*")
        if path.suffix in (".py", ".js", ".ts", ".css", ".html", ".svg", ".json")
        and not {"built_in", "migrations", "bundled"} & set(path.relative_to(ROOT).parts)
        and re.search("noku|beads|duel", f"{path.name} {path.read_text('utf-8')}", re.IGNORECASE)
    ]
    assert len(naming) <= 3, naming


def test_no_import_goes_round_in_a_circle():
    graph = {module: imports_of(module) & SOURCES.keys() for module in SOURCES}
    assert set(TopologicalSorter(graph).static_order()) == set(SOURCES)


def test_only_the_demo_imports_a_game():
    reached = reached_from("verifier", but=["verifier.cli.demo"])
    assert [name for name in reached if within(name, "rules.noku", "rules.beads", "rules.duel")] == []
