"""Installs the project into a virtual environment, unless that already holds these very sources."""

import argparse
import fcntl
import hashlib
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import tomllib
import venv
from pathlib import Path

from tools import ROOT, has_compiler

RECIPE = ("pyproject.toml", "setup.py")
CONTENTS = ("README.md", "LICENSE", "rules", "verifier", "leaderboard", "scripts/bundle")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--extra", help="an extra of pyproject.toml")
    parser.add_argument("--editable", action="store_true", help="run the checkout's sources, uncompiled")
    parser.add_argument("--lowest", action="store_true", help="take each dependency at its lower bound")
    asked = parser.parse_args()

    (ROOT / "build").mkdir(exist_ok=True)
    with (ROOT / "build" / "environment.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # `make run` and `make demo` may start side by side
        folder = asked.folder.absolute()
        create(folder)
        extra = f"[{asked.extra}]" if asked.extra else ""
        refresh(folder, extra, lowest_versions() if asked.lowest else [], editable=asked.editable)


def create(folder: Path) -> None:
    """An environment works only in the place, and with the Python, that it was made for."""
    stamp, origin = folder / "made-for", f"{folder} {sys.version}"
    if not stamp.exists() or stamp.read_text() != origin:
        venv.create(folder, clear=stamp.exists(), symlinks=True, with_pip=True)
        stamp.write_text(origin)


def refresh(folder: Path, extra: str, pins: list[str], *, editable: bool) -> None:
    files = files_of(RECIPE if editable else RECIPE + CONTENTS)
    stamp, wanted = folder / "made-from", f"{digest(files)} {extra} {pins} {editable=} {has_compiler()=}"
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing the project into {folder}. This can take a minute.", flush=True)
    stamp.unlink(missing_ok=True)
    if editable:
        # Most of it is never imported, so none is compiled ahead.
        pip_install(folder, "--no-compile", "--editable", f"{ROOT}{extra}", *pins)
    else:
        install_a_copy(folder, files, extra, pins)
    stamp.write_text(wanted)


def install_a_copy(folder: Path, files: list[Path], extra: str, pins: list[str]) -> None:
    """Setuptools builds in place, and would pack whatever an earlier build had left there."""
    with tempfile.TemporaryDirectory() as copy:
        for file in files:
            Path(copy, file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / file, Path(copy, file))
        pip_install(folder, f"{copy}{extra}", *pins)
    # The benchmarks are in no package. This finds them in the checkout, behind all that is installed.
    packages = sysconfig.get_path("purelib", "venv", {"base": str(folder)})
    Path(packages, "checkout.pth").write_text(f"{ROOT}\n")


def lowest_versions() -> list[str]:
    wanted = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    if unbounded := [each for each in wanted if ">=" not in each and "==" not in each]:
        sys.exit(f"Give a lower bound in pyproject.toml for {', '.join(unbounded)}.")
    return [each.replace(">=", "==", 1) for each in wanted]


def files_of(names: tuple[str, ...]) -> list[Path]:
    found = (path for name in names for path in (ROOT / name, *sorted((ROOT / name).rglob("*"))))
    return [path.relative_to(ROOT) for path in found if path.is_file() and path.suffix not in (".pyc", ".so")]


def digest(files: list[Path]) -> str:
    contents = [(str(file), (ROOT / file).read_bytes()) for file in files]
    return hashlib.sha256(repr(contents).encode()).hexdigest()


def pip_install(folder: Path, *arguments: str) -> None:
    command = [str(folder / "bin" / "python"), "-m", "pip", "install", "--quiet", *arguments]
    if subprocess.run(command).returncode:
        sys.exit(f"pip could not install the project into {folder}. Its message, above, says why.")


if __name__ == "__main__":
    main()
