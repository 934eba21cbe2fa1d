"""The pages' layers import one way, and know the built-in games only through the catalog."""

import os
import re
from pathlib import Path

import leaderboard

ROOT = Path(leaderboard.__file__).parent
LAYERS = ("ui", "sdk", "site", "admin")
FILES = sorted(file for layer in LAYERS for file in (ROOT / "static" / layer).rglob("*") if file.is_file())
# Modules and style sheets, at run time or for their types.
IMPORT = re.compile(r"""(?:\bfrom|\bimport)\s*\(?\s*["'`]([./][^"'`]*)""")
RULES_OF_NO_GAME = ("rules/runner/", "rules/computer/folder.js", "rules/messages.js", "rules/sha256.js")


def imports(file):
    """As paths from the site's root."""
    paths = IMPORT.findall(file.read_text())
    return [Path(os.path.relpath(file.parent / path, ROOT)).as_posix() for path in paths]


def test_a_layer_imports_only_those_before_it_and_no_games_rules():
    assert "static/ui/api.js" in imports(ROOT / "static/sdk/connect.js")
    wrong = []
    for file in FILES:
        own = LAYERS.index(file.relative_to(ROOT).parts[1])
        allowed = (*(f"static/{layer}/" for layer in LAYERS[: own + 1]), "static/bundled/", *RULES_OF_NO_GAME)
        wrong += [(file.relative_to(ROOT), path) for path in imports(file) if not path.startswith(allowed)]
    assert wrong == []


def test_one_file_names_a_built_in_game():
    names = re.compile("|".join(page.parent.name for page in ROOT.glob("built_in/*/page")), re.IGNORECASE)
    naming = [file for file in FILES if names.search(file.name + file.read_text())]
    assert naming == [ROOT / "static/ui/built-in.js"]


def test_a_game_for_two_imports_the_sdk_by_one_entry():
    files = [*ROOT.glob("built_in/beads/page/*.js"), *ROOT.glob("built_in/duel/page/*.js")]
    used = {path for file in files for path in imports(file) if path.startswith("static/")}
    # A worker has no document, which that entry needs.
    beside = {f"static/sdk/{name}.js" for name in ("types", "live/types", "live/matches", "live/thinker")}
    assert used - beside == {"static/sdk/live/index.js"}
