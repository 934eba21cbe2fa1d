"""Finds the files that a game's modules import, as a page would, and within its folder alone."""

import base64
import json
import os
import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

from rules.identity import plain_module
from rules.portable import imports_at_run_time, portable_module
from verifier.engines.sandbox.failures import CannotLoad, GameFailed
from verifier.engines.sandbox.limits import MAX_RULES_BYTES
from verifier.engines.sandbox.messages import Import, Source

GAME = "/game/"

_ELSEWHERE = "/outside/\0/"


def read_file(path: Path, most_bytes: int) -> bytes:
    """Gives one byte more than `most_bytes` of a file that is too long."""
    try:
        if path.exists() and not path.is_file():
            raise CannotLoad(path, None, "It is not a file.")
        with path.open("rb") as file:
            return file.read(most_bytes + 1)
    except OSError as error:
        raise CannotLoad(path, None, f"It cannot be read: {error.strerror}.") from None


def path_in_folder(module: str) -> str:
    return unquote(urlsplit(module).path).removeprefix(GAME)


class Sources:
    """Gives a process the rules' files. A module's name is its address's path under `GAME`."""

    def __init__(self, folder: Path, entry: str) -> None:
        self._folder, self.entry = folder, entry
        self._modules: dict[str, Source] = {}
        self._sealed = False
        self.files: dict[str, bytes] = {}
        """Those that were imported, without a byte-order mark and with Unix line ends."""

    def seal(self) -> dict[str, bytes]:
        """From now on the folder is not read, so an edit cannot change the rules under their hash."""
        self._sealed = True
        return self.files

    def find(self, wanted: Import) -> Source:
        importer, specifier = wanted.importer, wanted.specifier
        if importer and not self._sealed and (fault := self._fault(importer, specifier)):
            raise self._at_import(path_in_folder(importer), specifier, fault)
        module = urljoin(importer, specifier) if importer else GAME + self.entry
        if module not in self._modules:
            if self._sealed:
                raise GameFailed("threw", "The rules import a file that they did not import at first")
            self._modules[module] = self._source(module)
        return self._modules[module]

    def _source(self, module: str) -> Source:
        name = path_in_folder(module)
        if name not in self.files:
            self.files[name] = self._read(name)
        data = self.files[name]
        if name == self.entry == "rules.wasm":
            return Source(module, base64.b64encode(data).decode())
        if name.endswith(".json"):
            return Source(module, f"export default JSON.parse({json.dumps(data.decode())});")
        return Source(module, portable_module(name, data).decode(), imports_at_run_time(data))

    def _at_import(self, name: str, specifier: str, fault: str) -> CannotLoad:
        text = self.files[name].decode()
        found = re.search(rf"""["'`]{re.escape(specifier)}["'`]""", text)
        line = text.count("\n", 0, found.start()) + 1 if found else None
        return CannotLoad(self._folder / name, line, f"The import {json.dumps(specifier)} {fault}.")

    def _fault(self, importer: str, specifier: str) -> str:
        if not specifier.startswith(("./", "../")):
            return 'is no relative path. Copy it into the game\'s folder, and import it as "./its/file.js"'
        # A page serves the folder under another name, so a path may not leave it even to come back.
        if not urljoin(importer.replace(GAME, _ELSEWHERE, 1), specifier).startswith(_ELSEWHERE):
            return "is outside the game's folder"
        name = path_in_folder(urljoin(importer, specifier))
        path = self._folder / name
        if (spelt := self._spelling(name)) != name:
            return f"differs in letter case from the file, {spelt}. Most servers tell the two apart"
        if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises for a name that is too long)
            return "names no file. Give the whole name, with its .js"
        if not path.resolve().is_relative_to(self._folder.resolve()):
            return "leads outside the game's folder"
        if name.startswith("page/"):
            return "is in page/, which is no part of the rules"
        if name == "game.json":
            return "is not allowed, since a new title would then change the rules"
        return ""

    def _spelling(self, name: str) -> str:
        """The name as the folder has it, if it has it in any letter case."""
        found: list[str] = []
        for part in name.split("/"):
            with suppress(OSError, ValueError):
                names = [path.name for path in self._folder.joinpath(*found).iterdir()]
                part = part if part in names else {one.lower(): one for one in names}.get(part.lower(), part)
            found.append(part)
        return "/".join(found)

    def _read(self, name: str) -> bytes:
        path = self._folder / name
        data = read_file(path, MAX_RULES_BYTES)
        if sum(map(len, self.files.values())) + len(data) > MAX_RULES_BYTES:
            raise CannotLoad(path, None, f"With this file the rules pass {MAX_RULES_BYTES >> 20} MiB.")
        if name == self.entry == "rules.wasm":
            if not data.startswith(b"\0asm"):
                raise CannotLoad(path, None, "It is not in WebAssembly's binary format.")
            return data
        try:
            return plain_module(data)
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
            raise CannotLoad(path, line, "A page reads modules as UTF-8 alone. Save it so.") from None
