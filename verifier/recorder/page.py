"""A game's `page/`: its files as they were written, and as a frame and the sandbox get them."""

import html
import os
import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Final

import msgspec

from rules.manifest import Manifest
from verifier.building import RECORDER
from verifier.recorder.frame import media_type
from verifier.recorder.scripts import Document, portable_script

MAX_PAGE_BYTES: Final = 128 << 20
MAX_FILES: Final = 5000

_OURS = re.compile(r"ranked-(recorder\.js|settings\.json|inline-\d+\.js)")
_MEASURES = re.compile(rb"getBoundingClientRect|getScreenCTM|\.offset[XY]\b")
_TEXT = re.compile(r"text/.*|.*(json|xml)")


class BadPage(Exception):
    def __init__(self, file: Path, cause: str) -> None:
        super().__init__(cause)
        self.file = file


class Page:
    def __init__(self, manifest: Manifest, files: Mapping[str, bytes]) -> None:
        self._manifest = manifest
        self.files = files
        """By their path in the game's folder. The `rules_hash` covers them."""

    @cached_property
    def served(self) -> Mapping[str, bytes]:
        """All that the frame may fetch. Its `index.html` holds only the recorder, which builds the page."""
        doctype, settings, files = self._prepared
        script = (
            f'<script src="ranked-recorder.js" data-settings="{html.escape(settings.decode())}"></script>'
        )
        shell = f'{doctype}<meta charset="utf-8">{script}'
        return {**files, "index.html": shell.encode(), "ranked-recorder.js": self._recorder("browser")}

    @cached_property
    def sandboxed(self) -> Mapping[str, bytes]:
        """All that the sandbox may ask for."""
        _, settings, files = self._prepared
        return {**files, "ranked-settings.json": settings, "ranked-recorder.js": self._recorder("sandbox")}

    @cached_property
    def _prepared(self) -> tuple[str, bytes, dict[str, bytes]]:
        written = {name.removeprefix("page/"): data for name, data in self.files.items()}
        document = Document(_text_of(written.pop("index.html")))
        files = document.modules | {
            name: portable_script(name, _text_of(data).encode()) if _is_script(name) else data
            for name, data in written.items()
        }
        scripts = [document.html.encode(), *(data for name, data in files.items() if _is_script(name))]
        manifest = self._manifest
        settings = {
            "doctype": document.doctype,
            "html": document.html,
            "root_attributes": document.root_attributes,
            "files": {name: media_type(name) for name in files},
            "measures": any(_MEASURES.search(script) for script in scripts),
            "stats": list(manifest.stats),
            **{
                name: getattr(manifest, name) for name in ("screen", "trust", "best", "end_tick", "max_moves")
            },
        }
        return document.doctype, msgspec.json.encode(settings), files

    def _recorder(self, side: str) -> bytes:
        return (RECORDER.folder() / f"v{self._manifest.recorder}" / f"{side}.js").read_bytes()


def read_page(folder: Path, manifest: Manifest) -> Page:
    """Raises `BadPage`."""
    root, files, size = folder / "page", dict[str, bytes](), 0
    try:
        for path in _files_in(root):
            name = path.relative_to(root).as_posix()
            if _OURS.fullmatch(name):
                raise BadPage(path, "The recorder uses this name for a file of its own. Rename it.")
            if not path.resolve().is_relative_to(folder.resolve()) or not path.is_file():
                raise BadPage(path, "It is no file in the game's folder.")
            if (size := size + path.stat().st_size) > MAX_PAGE_BYTES or len(files) == MAX_FILES:
                raise BadPage(
                    path, f"With this the page passes {MAX_PAGE_BYTES >> 20} MiB or {MAX_FILES} files."
                )
            files[f"page/{name}"] = _plain(name, path.read_bytes())
    except OSError as error:
        raise BadPage(Path(error.filename or root), f"It cannot be read: {error.strerror}.") from None
    if "page/index.html" not in files:
        raise BadPage(root / "index.html", 'It is missing, and a game with "replay": "page" starts from it.')
    return Page(manifest, files)


def _files_in(root: Path) -> Iterator[Path]:
    """Without hidden files, source maps, and what a file manager leaves behind."""
    for parent, folders, names in os.walk(root):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            if not re.fullmatch(r"\..*|.*\.(js|mjs|css)\.map|thumbs\.db|desktop\.ini", name.lower()):
                yield Path(parent, name)


def _plain(name: str, data: bytes) -> bytes:
    """Text has Unix line ends, so that a Windows checkout is the same game."""
    if not _TEXT.fullmatch(media_type(name)):
        return data
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        data = data.decode("utf-16", "replace").encode()
    return data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")


def _text_of(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def _is_script(name: str) -> bool:
    return media_type(name) == "text/javascript"
