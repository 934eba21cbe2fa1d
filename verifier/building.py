"""Runs a build of scripts/bundle in Deno.

An install holds its builds. A checkout builds again whenever a source has changed. setup.py runs this file
with only the build's own requirements installed, so it imports nothing of ours.
"""

import hashlib
import os
import re
import shutil
import subprocess
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

PROJECT = Path(__file__).resolve().parents[1]
RECIPE = PROJECT / "scripts" / "bundle"
WORK = PROJECT / "build" / "bundles"
TIMEOUT_S = 600


class BuildFailed(Exception):
    pass


class Build(NamedTuple):
    script: str
    """Its name in scripts/bundle."""
    sources: tuple[str, ...]
    """The folders that it reads."""
    installed: str
    """Where an install holds it."""

    def folder(self) -> Path:
        """The build of today's sources. It blocks while that is made."""
        if (PROJECT / self.installed).is_dir():
            return PROJECT / self.installed
        folder = WORK / f"{self.script}-{self._stamp()}"
        if not folder.is_dir():
            WORK.mkdir(parents=True, exist_ok=True)
            with FileLock(WORK / "lock"):
                if not folder.is_dir():
                    self._run(folder)
        return folder

    def _stamp(self) -> str:
        files = [str(file) for file in _recipe()]
        for source in (folder for pattern in self.sources for folder in PROJECT.glob(pattern)):
            for parent, _, names in os.walk(source):
                files += (f"{parent}/{name}" for name in names if not name.startswith("."))
        changes = [(file, (at := Path(file).stat()).st_ctime_ns, at.st_mtime_ns) for file in sorted(files)]
        return hashlib.sha256(repr(changes).encode()).hexdigest()[:16]

    def _run(self, folder: Path) -> None:
        tools, unfinished = _tools(), WORK / f"{self.script}-unfinished"
        shutil.rmtree(unfinished, ignore_errors=True)
        _deno(tools, "run", "--allow-all", f"{self.script}.js", PROJECT, unfinished)
        outdated = set(WORK.glob(f"{self.script}-*")) - {unfinished}
        unfinished.rename(folder)
        for each in outdated:
            shutil.rmtree(each)


PAGES = Build("build", ("leaderboard/static", "leaderboard/built_in/*/page", "rules/js"), "leaderboard/built")
RECORDER = Build("recorder", ("verifier/recorder/v*", "rules/js/runner"), "verifier/recorder/built")


def _recipe() -> list[Path]:
    return [file for file in RECIPE.iterdir() if file.is_file()]


def _tools() -> Path:
    """A copy of scripts/bundle, with the packages that its lock file names."""
    tools = WORK / "tools"
    locked, installed = (RECIPE / "package-lock.json").read_bytes(), tools / "installed.json"
    is_current = installed.exists() and installed.read_bytes() == locked
    if not is_current:
        shutil.rmtree(tools, ignore_errors=True)
        tools.mkdir()
    for file in _recipe():
        shutil.copy(file, tools)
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
    done = subprocess.run(
        [deno, *arguments],
        cwd=folder,
        env=variables | os.environ,
        capture_output=True,
        encoding="utf-8",
        timeout=TIMEOUT_S,
    )
    if done.returncode:
        raise BuildFailed(f"The build failed. `deno {arguments[0]}` said:\n{done.stderr}")
