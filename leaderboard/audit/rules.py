"""Downloads the rules that a site's log pins. They are a stranger's code, which only the sandbox runs."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

import msgspec

from leaderboard.audit.report import Report
from leaderboard.audit.visitor import BadAnswer, Missing, Visitor
from leaderboard.catalog import Catalog
from leaderboard.catalog.folder import read_folders
from leaderboard.log import leaves
from leaderboard.log.rules import FilePart
from leaderboard.runtime.settings import CannotStart
from rules.identity import rules_hash
from rules.manifest import BadManifest, read_manifest
from verifier.offline import MAX_FILES, MAX_PAGE_BYTES, CannotLoad, RecordChecker

MAX_GAMES = 256
MAX_GAME_BYTES = MAX_PAGE_BYTES * 3 // 2
"""The largest game that a site can serve, in base64 and with its names."""
MAX_TOTAL_BYTES = 1024**3
MAX_DEPTH = 24
DOWNLOAD_TIMEOUT_S = 900

_UNSAFE_PART = re.compile(r"(?is)[. ]*|.*[\\:\0].*|(con|prn|aux|nul|com\d|lpt\d)(\..*)?")
"""On some system, it names no file or one outside its folder."""


class _Unusable(Exception):
    """These rules cannot be run here, which shows no fault of the site."""


class SiteRules:
    """Adds to the checker and the catalog each game that they lack."""

    def __init__(self, visitor: Visitor, checker: RecordChecker, catalog: Catalog, report: Report) -> None:
        self._visitor, self._checker, self._catalog, self._report = visitor, checker, catalog, report
        self._bytes_left = MAX_TOTAL_BYTES

    async def fetch(self, pins: Iterable[leaves.Rules], into: Path) -> None:
        latest: dict[str, leaves.Rules] = {}
        for pin in pins:
            if pin.game in latest or (len(latest) < MAX_GAMES and pin.game not in self._catalog.games):
                latest[pin.game] = pin
        for number, pin in enumerate(latest.values()):
            self._report.progress("Games downloaded", number, len(latest))
            try:
                self._load(pinned_files(await self._download(pin), pin), into / str(number))
            except Missing:
                pass  # A site may take a game away. Any entry of it is then reported as not checked.
            except BadAnswer as error:
                self._report.fault(str(error))
            except (_Unusable, BadManifest, CannotLoad, CannotStart, OSError) as error:
                self._report.unchecked.note(f"The site's rules of {pin.game} cannot be run here. {error}")

    async def _download(self, pin: leaves.Rules) -> bytes:
        if self._bytes_left <= 0:
            raise _Unusable(f"The audit has downloaded {MAX_TOTAL_BYTES >> 20:,} MiB of rules already.")
        path = f"log/rules/{pin.game}/{pin.rules_hash}"
        try:
            body = await self._visitor.get(path, None, MAX_GAME_BYTES, DOWNLOAD_TIMEOUT_S)
        except BadAnswer as error:
            self._bytes_left -= 0 if isinstance(error, Missing) else MAX_GAME_BYTES
            raise
        self._bytes_left -= len(body)
        return body

    def _load(self, files: Mapping[str, bytes], folder: Path) -> None:
        for name, data in files.items():
            if name.count("/") > MAX_DEPTH or any(map(_UNSAFE_PART.fullmatch, name.split("/"))):
                raise _Unusable(f"A file has the name {name!r}, which is not safe to write.")
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
        [game] = read_folders(folder, taken=self._catalog.games).values()
        self._checker.add(folder)
        self._catalog.add(game)
        self._report.fetched_rules.note(game.name)


def pinned_files(body: bytes, pin: leaves.Rules) -> dict[str, bytes]:
    """Read a download. Raises `BadAnswer` unless it holds the rules that the leaf pins, or `BadManifest`."""
    found, title = defaultdict[str, bytearray](bytearray), f"The site's rules of {pin.game}"
    for line in re.finditer(rb".+", body):
        try:
            part = msgspec.json.decode(line[0], type=FilePart)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise BadAnswer(f"{title} cannot be read: {error}") from error
        found[part.name] += part.data
        if len(found) > MAX_FILES + 1:
            raise BadAnswer(f"{title} have more than {MAX_FILES:,} files.")
    files = {name: bytes(data) for name, data in found.items()}
    if (text := files.pop("game.json", None)) is None:
        raise BadAnswer(f"{title} have no game.json.")
    manifest = read_manifest(text)
    if (manifest.name, rules_hash(manifest, files)) != (pin.game, pin.rules_hash):
        raise BadAnswer(f"{title} are not those that its log pins.")
    return files | {"game.json": text}
