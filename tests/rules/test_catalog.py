import sys

import pytest

from rules import CatalogError, Ruleset, load_catalog
from rules.beads import BEADS
from rules.noku import NOKU
from tests.rules.plugins import add_plugin, game_source


@pytest.fixture
def install(tmp_path, monkeypatch):
    def install(source, package="chess_rules"):
        add_plugin(tmp_path, package, source)
        monkeypatch.syspath_prepend(tmp_path)

    yield install
    for module in tmp_path.glob("*.py"):
        sys.modules.pop(module.stem, None)


def refusal():
    with pytest.raises(CatalogError) as caught:
        load_catalog()
    message = str(caught.value)
    assert message.startswith("Cannot use the plug-in 'game = chess_rules:GAME' of the package chess_rules: ")
    return message


def test_our_games_come_first():
    assert list(load_catalog().items())[:2] == [("noku/1", NOKU), ("beads/1", BEADS)]


@pytest.mark.parametrize(
    "declaration",
    [
        "players = 1",
        "clock_ms = 1",
        "setup_fields = [SetupField('size', int, ''), SetupField('a_2', str, '')]",
    ],
)
def test_a_package_adds_a_game(install, declaration):
    install(game_source(declaration))
    assert load_catalog()["chess/1"] is sys.modules["chess_rules"].GAME


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import no_such_module", "ModuleNotFoundError"),
        ("def broken(:", "SyntaxError"),
        ("raise SystemExit(0)", "SystemExit"),
        ("OTHER = 1", "no attribute 'GAME'"),
        ("GAME = 7", "must be an instance of rules.Ruleset, and is 7"),
        ("from rules.beads.ruleset import Beads as GAME", "must be an instance"),
        (game_source("del name").replace("Game(Beads)", "Game(Beads.__base__)"), "abstract"),
    ],
)
def test_one_that_fails_to_load_is_named(install, source, cause):
    install(source)
    assert cause in refusal()


@pytest.mark.parametrize(
    ("declaration", "cause"),
    [
        *((f"name = {name!r}", "its name") for name in ["chess", "Chess/1", "chess/0", "a b/1", "a/1\n", 7]),
        *((f"players = {players!r}", "its players") for players in [0, 3, True, "2"]),
        *((f"clock_ms = {clock!r}", "its clock_ms") for clock in [0, -1, 1.5, None]),
        ("setup_fields = None", "its setup_fields"),
        ("setup_fields = ['size']", "its setup_fields"),
        ("setup_fields = [SetupField('Size', int, '')]", "'Size' must have a lower-case name"),
        ("setup_fields = [SetupField(7, int, '')]", "7 must have a lower-case name"),
        ("setup_fields = [SetupField('score', int, '')]", "'score' has a name that requests or verdicts"),
        ("setup_fields = [SetupField('size', int, '')] * 2", "'size' is declared twice"),
        ("setup_fields = [SetupField('size', float, '')]", "'size' must be of kind int or str"),
        ("name = 'noku/1'", "the name noku/1 is in use by a built-in game"),
    ],
)
def test_one_that_declares_itself_wrongly_is_named(install, declaration, cause):
    install(game_source(declaration))
    assert cause in refusal()


def test_one_that_declares_nothing_is_named(install):
    install("import rules\nclass Game(rules.Ruleset): replay = legal_moves = print\nGAME = Game()")
    assert "its name must be" in refusal()


def test_two_packages_with_one_name_are_both_named(install):
    install(game_source(), package="chess_rules")
    install(game_source(), package="better_chess")
    assert "chess/1 is in use by the plug-in 'game = better_chess:GAME'" in refusal()


def test_a_game_needs_no_setup_and_no_drawing_of_its_own():
    assert Ruleset.make_setup(BEADS, {}, 7) == {}
    assert Ruleset.draw(BEADS, "x.o") == "x.o"
