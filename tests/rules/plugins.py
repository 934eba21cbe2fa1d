"""Packages that add a game, laid out as pip leaves them."""

import textwrap

GAME = """
    from rules import SetupField
    from rules.beads.ruleset import Beads

    class Game(Beads):
        name = "chess/1"
        {declaration}

    GAME = Game()
"""


def game_source(declaration="pass"):
    return GAME.format(declaration=declaration)


def add_plugin(folder, package, source):
    (folder / f"{package}.py").write_text(textwrap.dedent(source))
    info = folder / f"{package}-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(f"[replay_verifier.rulesets]\ngame = {package}:GAME\n")
