"""Runs the pages' build, which is scripts/bundle/build.js, in Deno.

An install holds its build. A checkout builds again whenever a source has changed. setup.py runs this file
with only the build's own requirements installed, so it imports nothing of ours.
"""

import hashlib
import os
import re
import shutil
import subprocess
from importlib import metadata
from pathlib import Path

from filelock import FileLock

PACKAGE = Path(__file__).resolve().parents[1]
PROJECT = PACKAGE.parent
INSTALLED = PACKAGE / "built"
WORK = PROJECT / "build" / "pages"
RECIPE = ("build.js", "package.json", "package-lock.json", ".npmrc")
SOURCES = ("leaderboard/static", "leaderboard/built_in/*/page", "rules/js")
TIMEOUT_S = 600


class BuildFailed(Exception):
    pass


def built() -> Path:
    """The folder with the build of today's sources. It blocks while that is made."""
    if INSTALLED.is_dir():
        return INSTALLED
    folder = WORK / f"of-{_stamp()}"
    if not folder.is_dir():
        WORK.mkdir(parents=True, exist_ok=True)
        with FileLock(WORK / "lock"):
            if not folder.is_dir():
                _build(folder)
    return folder


def _stamp() -> str:
    files = [str(PROJECT / "scripts/bundle" / name) for name in RECIPE]
    for source in (folder for pattern in SOURCES for folder in PROJECT.glob(pattern)):
        for parent, _, names in os.walk(source):
            files += (f"{parent}/{name}" for name in names if not name.startswith("."))
    changes = [(file, (at := Path(file).stat()).st_ctime_ns, at.st_mtime_ns) for file in sorted(files)]
    return hashlib.sha256(repr(changes).encode()).hexdigest()[:16]


def _build(folder: Path) -> None:
    tools, unfinished = _tools(), WORK / "of-unfinished"
    shutil.rmtree(unfinished, ignore_errors=True)
    _deno(tools, "run", "--allow-all", "build.js", PROJECT, unfinished)
    outdated = set(WORK.glob("of-*")) - {unfinished}
    unfinished.rename(folder)
    for each in outdated:
        shutil.rmtree(each)


def _tools() -> Path:
    """A copy of scripts/bundle, with the packages that its lock file names."""
    recipe, tools = PROJECT / "scripts/bundle", WORK / "tools"
    locked, installed = (recipe / "package-lock.json").read_bytes(), tools / "installed.json"
    is_current = installed.exists() and installed.read_bytes() == locked
    if not is_current:
        shutil.rmtree(tools, ignore_errors=True)
        tools.mkdir()
    for name in RECIPE:
        shutil.copy(recipe / name, tools)
    if not is_current:
        _deno(tools, "install")
        # Deno takes the versions from npm's lock file, but the checksums from the registry.
        for checksum in re.findall(rb'sha512-[^"]+', (tools / "deno.lock").read_bytes()):
            if checksum not in locked:
                raise BuildFailed(f"The registry gave a package that is not locked: {checksum.decode()}")
        installed.write_bytes(locked)
    return tools


def _deno(folder: Path, *arguments: str | Path) -> None:
    # The package's own `find_deno_bin` does not look in pip's build environment.
    deno = next(file.locate() for file in metadata.files("deno") or () if file.name in ("deno", "deno.exe"))
    variables = {"DENO_TLS_CA_STORE": "system,mozilla", "DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"}
    command = [deno, *arguments]
    done = subprocess.run(
        command,
        cwd=folder,
        env=variables | os.environ,
        capture_output=True,
        encoding="utf-8",
        timeout=TIMEOUT_S,
    )
    if done.returncode:
        raise BuildFailed(f"The pages could not be built. `deno {arguments[0]}` said:\n{done.stderr}")
