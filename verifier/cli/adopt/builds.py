"""Reads a built web game: a folder, a zip or one HTML file."""

import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from click import ClickException

from verifier.recorder.page import MAX_FILES, MAX_PAGE_BYTES

Files = dict[str, bytes]
"""By their paths from the page's folder, with forward slashes."""


_LITTER = re.compile(r"\..*|node_modules|__MACOSX|Thumbs\.db|desktop\.ini|.*\.(m?js|css)\.map")
_BUILD_FOLDERS = ("dist", "build", "www", "out")
_NEEDS_A_COMPILER = re.compile(rb"""<script[^<>]*\ssrc=["']?[^\s"'<>]*\.(?:tsx?|jsx)["'\s>]""")
_BARE_IMPORT = re.compile(rb"""(?m)^\s{0,40}import\s[^;"']{0,400}["'][@\w][^:"'\s]*["']""")


class _Entry(NamedTuple):
    path: PurePosixPath
    size: int
    read: Callable[[], bytes]


def read_build(build: Path, leaving_out: Path | None = None) -> Files:
    """The files always have an index.html. Hidden files and source maps are not among them."""
    if build.is_dir():
        return _game_among(_in_folder(build, leaving_out), build)
    if build.suffix.lower() in (".html", ".htm"):
        return _game_among(
            [_Entry(PurePosixPath("index.html"), build.stat().st_size, build.read_bytes)], build
        )
    try:
        with zipfile.ZipFile(build) as archive:
            return _game_among(_in_zip(archive), build)
    # A password is a RuntimeError, and so is an unknown way of packing.
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise ClickException(
            f"{build} is no folder or HTML file, and cannot be read as a zip: {error}."
        ) from error


def _in_folder(build: Path, leaving_out: Path | None) -> Iterator[_Entry]:
    root, left_out = build.resolve(), leaving_out and leaving_out.resolve()
    for parent, folders, names in os.walk(root):
        folders[:] = [
            each for each in folders if not _LITTER.fullmatch(each) and Path(parent, each) != left_out
        ]
        for path in (Path(parent, each) for each in (*folders, *names) if not _LITTER.fullmatch(each)):
            if path.is_symlink() and (path.is_dir() or not path.resolve().is_relative_to(root)):
                raise ClickException(f"{path} is a link. Put a copy of what it leads to in its place.")
            if path.is_file():
                yield _Entry(
                    PurePosixPath(*path.relative_to(root).parts), path.stat().st_size, path.read_bytes
                )


def _in_zip(archive: zipfile.ZipFile) -> Iterator[_Entry]:
    for member in archive.infolist():
        name = member.filename.replace("\\", "/")  # As PowerShell packs them.
        path = PurePosixPath(name)
        if path.is_absolute() or ".." in path.parts or ":" in name:
            raise ClickException(f"The zip has a file outside its own folder: {name!r}.")
        if path.parts and not name.endswith("/") and not any(map(_LITTER.fullmatch, path.parts)):
            yield _Entry(path, member.file_size, partial(archive.read, member))


def _game_among(found: Iterable[_Entry], build: Path) -> Files:
    entries, size = [], 0
    for entry in found:
        entries.append(entry)
        size += entry.size
        if len(entries) > MAX_FILES or size > MAX_PAGE_BYTES:
            raise ClickException(f"{build} has over {MAX_FILES:,} files or {MAX_PAGE_BYTES >> 20} MiB.")
    page = _first_page([entry.path for entry in entries], build)
    files = {
        "index.html" if path == page else str(path.relative_to(page.parent)): read()
        for path, _, read in entries
        if path.is_relative_to(page.parent)
    }
    _refuse_sources(files, build)
    return files


def _first_page(paths: list[PurePosixPath], build: Path) -> PurePosixPath:
    """A zip often has the game in a folder, and some engines name the page after the game."""
    pages = [path for path in paths if path.suffix.lower() in (".html", ".htm")]
    pages = [path for path in pages if path.name == "index.html"] or pages
    if not pages:
        raise ClickException(
            f"{build} has no index.html. Name the folder that your build writes, such as dist."
        )
    depth = min(len(path.parts) for path in pages)
    first, *others = sorted(path for path in pages if len(path.parts) == depth)
    if others:
        raise ClickException(
            f"{build} has {first} and {others[0]}. Name a folder with one index.html at its top."
        )
    return first


def _refuse_sources(files: Files, build: Path) -> None:
    if "package.json" not in files:
        return
    built = next((name for name in _BUILD_FOLDERS if f"{name}/index.html" in files), None)
    page = files["index.html"]
    named = (data for name, data in files.items() if name.endswith(".js") and name.encode() in page)
    needs_a_bundler = b"importmap" not in page and any(map(_BARE_IMPORT.search, named))
    if built or needs_a_bundler or _NEEDS_A_COMPILER.search(page):
        raise ClickException(
            f"{build} is the game's source, which a browser cannot run as it is. "
            f"Build it, as with `npm run build`, and adopt {build / (built or 'dist')}."
        )
