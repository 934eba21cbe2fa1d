"""Loads game folders. What runs their rules is imported with the first of them, and not before."""

from pathlib import Path

from rules.manifest import MAX_MANIFEST_BYTES, BadManifest, Manifest, read_manifest
from verifier.engines.folder_game import SECRET, FolderGame, LiveGame, Look, Measured
from verifier.engines.sandbox.failures import CannotLoad, GameFailed, ProcessLost
from verifier.engines.sandbox.limits import MEMORY_CAP_BYTES

__all__ = [
    "MEMORY_CAP_BYTES",
    "SECRET",
    "CannotLoad",
    "FolderGame",
    "GameFailed",
    "LiveGame",
    "Look",
    "Measured",
    "ProcessLost",
    "load_folders",
]

_GAME_FILES = ("game.json", "rules.js", "rules.wasm")


def load_folders(path: Path | str) -> list[FolderGame]:
    """Load one game's folder, or each game in a folder of them. Raises `CannotLoad`."""
    games: dict[str, FolderGame] = {}
    for folder in _game_folders(Path(path)):
        manifest = _manifest(folder / "game.json")
        if other := games.get(manifest.name):
            raise CannotLoad(
                folder / "game.json", None, f"The name {other.name} is in use by {other.folder}."
            )
        games[manifest.name] = _load(folder, manifest)
    return list(games.values())


def _game_folders(path: Path) -> list[Path]:
    try:
        if _is_game(path):
            return [path]
        found = [one for one in sorted(path.iterdir()) if not one.name.startswith(".") and _is_game(one)]
    except OSError as error:
        raise CannotLoad(
            Path(error.filename), None, f"It cannot be read as a folder: {error.strerror}."
        ) from None
    if not found:
        raise CannotLoad(path, None, "Neither it nor a folder in it has a game.json.")
    return found


def _is_game(folder: Path) -> bool:
    return folder.name != "lost+found" and any((folder / name).exists() for name in _GAME_FILES)


def _manifest(path: Path) -> Manifest:
    from verifier.engines.sandbox.sources import read_file

    try:
        return read_manifest(read_file(path, MAX_MANIFEST_BYTES))
    except BadManifest as error:
        raise CannotLoad(path, error.line, str(error)) from None


def _load(folder: Path, manifest: Manifest) -> FolderGame:
    from verifier.engines.sandbox.program import Program
    from verifier.engines.sandbox.sources import Sources

    if manifest.replay == "page":
        from verifier.engines.page_game import PageGame

        return PageGame(folder, manifest)
    has_script, has_module = (folder / "rules.js").exists(), (folder / "rules.wasm").exists()
    if has_script == has_module:
        has = "both" if has_script else "neither"
        raise CannotLoad(folder, None, f"A game needs either rules.js or rules.wasm, and this has {has}.")
    sources = Sources(folder, "rules.js" if has_script else "rules.wasm")
    return FolderGame(folder, manifest, Program(folder, manifest, sources))
