"""A game's folder, as far as the leaderboard reads it. It never runs the rules."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from leaderboard.runtime.settings import CannotStart
from rules.identity import plain_module, rules_hash
from rules.manifest import MAX_MANIFEST_BYTES, BadManifest, Manifest, manifest_text, read_manifest
from verifier.recorder import BadPage, read_page

ICONS = ("icon.svg", "icon.png")


class Rules(NamedTuple):
    hash: str
    files: Mapping[str, bytes]


class Folder:
    def __init__(self, path: Path, manifest: Manifest, text: str) -> None:
        self.path = path
        self.manifest = manifest
        self.manifest_text = text.encode()
        self.name = self.manifest.name
        self.entry_file = self._entry_file()
        self.rules = self.read_rules([self.entry_file])
        """What pages get. It is held here, so that an edit cannot make them play other rules."""
        self.agreed = False
        """Whether the verifier has had these very rules. Only it knows which files they import."""

    def _entry_file(self) -> str:
        return "rules.wasm" if (self.path / "rules.wasm").exists() else "rules.js"

    def read_rules(self, names: Iterable[str]) -> Rules:
        """A file that cannot be read is left out, and so changes the hash."""
        files = {}
        for name in names:
            with suppress(OSError, UnicodeDecodeError):
                # A build may leave the first file as a link to one elsewhere.
                if path := self.path / name if name == self.entry_file else _file_within(self.path, name):
                    data = path.read_bytes()
                    files[name] = data if name == "rules.wasm" else plain_module(data)
        return Rules(rules_hash(self.manifest, files), files)

    def rule_files(self) -> dict[str, bytes]:
        """The files of a folder that has these very rules, and nothing else."""
        return {"game.json": self.manifest_text, **self.rules.files}

    def page_file(self, name: str) -> Path | None:
        """Hidden files, such as `.env` and `.git/`, are no part of a page."""
        if any(part.startswith(".") for part in name.split("/")):
            return None
        return _file_within(self.path / "page", name)

    def has_page(self) -> bool:
        return self.page_file("index.html") is not None

    def icon(self) -> str | None:
        return next((name for name in ICONS if self.page_file(name)), None)


class PageFolder(Folder):
    """A game whose page is its rules. All of it is read at the start, and is served only to a frame."""

    def __init__(self, path: Path, manifest: Manifest, text: str) -> None:
        self.page = read_page(path, manifest)
        super().__init__(path, manifest, text)

    def _entry_file(self) -> str:
        return "page/index.html"

    def read_rules(self, _names: Iterable[str]) -> Rules:
        return Rules(rules_hash(self.manifest, self.page.files), self.page.files)


def read_folders(path: Path | None, taken: Iterable[str]) -> dict[str, Folder]:
    """One game's folder, or each game in a folder of them, by name."""
    folders: dict[str, Folder] = {}
    for file in _manifests(path) if path else ():
        try:
            folder = _read_folder(file)
        except BadManifest as error:
            raise CannotStart(f"{file}{f':{error.line}' if error.line else ''}: {error}") from None
        except BadPage as error:
            raise CannotStart(f"{error.file}: {error}") from None
        except OSError as error:
            raise CannotStart(f"{file}: It cannot be read: {error.strerror}.") from None
        if folder.name in {*taken, *folders}:
            raise CannotStart(f"{file}: another game has the name {folder.name}.")
        folders[folder.name] = folder
    return folders


def agreed_files(folders: Collection[Folder]) -> dict[str, bytes] | None:
    """The files of a folder of games that has these very rules. None while some are not known."""
    if not all(folder.agreed for folder in folders):
        return None
    return {
        f"{folder.name.replace('/', '-')}/{name}": data
        for folder in folders
        for name, data in folder.rule_files().items()
    }


def _read_folder(file: Path) -> Folder:
    with file.open("rb") as opened:
        data = opened.read(MAX_MANIFEST_BYTES + 1)
    manifest = read_manifest(data)
    return (PageFolder if manifest.replay == "page" else Folder)(file.parent, manifest, manifest_text(data))


def _manifests(path: Path) -> list[Path]:
    found = list(path.glob("game.json")) or sorted(path.glob("[!.]*/game.json"))
    if not found:
        raise CannotStart(f"{path}: Neither it nor a folder in it has a game.json.")
    return found


def _file_within(folder: Path, name: str) -> Path | None:
    with suppress(OSError, ValueError, RuntimeError):
        path = (folder / name).resolve()
        if path.is_relative_to(folder.resolve()) and path.is_file():
            return path
    return None
