"""Builds the Dockerfile with no container engine and no registry of images.

Debian's packages are unpacked into two root folders, which take the names of the Dockerfile's base images in
a store of our own. The machine's apt, pip and Deno fetch everything beforehand, with their own settings.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import venv
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import install_tools
from dockerfile import BUILD_BASES, DEBIAN_SUITE, PYTHON_VERSION, RUN_BASE, TAG
from tools import ROOT, output_of

RUN_PACKAGES = ("?essential", "python3", f"python{PYTHON_VERSION}")
BUILD_PACKAGES = (*RUN_PACKAGES, "python3-venv", "python3-dev", "gcc", "libc6-dev")
PATH = "/usr/local/bin:/usr/sbin:/usr/bin"


def buildah(folder: Path) -> list[str]:
    return ["buildah", f"--root={folder}/store", f"--runroot={folder}/state", "--storage-driver=vfs"]


def build(folder: Path) -> None:
    """Leaves the image in the folder's store, and the wheels that it was offered beside that."""
    if sys.platform != "linux" or os.geteuid() != 0:
        sys.exit("With no Docker or Podman, the build needs root on Linux. Start one of them, or use sudo.")
    install_tools.main(["buildah"])
    for made_before in ("store", "state", "wheels"):
        shutil.rmtree(folder / made_before, ignore_errors=True)
    folder.mkdir(parents=True, exist_ok=True)

    print(f"Making a stand-in base from Debian {DEBIAN_SUITE}.", flush=True)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        wheels, deno_cache = folder / "wheels", Path(scratch, "deno")
        with ThreadPoolExecutor() as pool:
            steps = [
                pool.submit(_make_build_base, folder, Path(scratch, "build")),
                pool.submit(_make_run_base, folder, Path(scratch, "run")),
                pool.submit(_fetch_packages, wheels, deno_cache, Path(scratch, "pip")),
            ]
        for step in steps:
            step.result()
        options = ("--isolation=chroot", "--pull-never", "--format=docker", f"--tag={TAG}")
        volumes = (f"--volume={wheels}:/wheels:ro", f"--volume={deno_cache}:/deno-cache")
        _run(*buildah(folder), "build", *options, *volumes, ROOT)
    _output(*buildah(folder), "rmi", *BUILD_BASES)


def _make_build_base(folder: Path, root: Path) -> None:
    _unpack_debian(root, BUILD_PACKAGES)
    # Debian's pip does not start without this file, which a package's script would have made.
    certificates = sorted(root.glob("usr/share/ca-certificates/mozilla/*.crt"))
    (root / "etc/ssl/certs/ca-certificates.crt").write_bytes(b"".join(map(Path.read_bytes, certificates)))
    # As in the real base, `python` and `pip` are in /usr/local, and pip may install there.
    _run("chroot", root, "/usr/bin/python3", "-m", "venv", "/usr/local")
    offline = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": "/wheels", "DENO_DIR": "/deno-cache"}
    _commit(folder, root, BUILD_BASES, offline)


def _make_run_base(folder: Path, root: Path) -> None:
    _unpack_debian(root, RUN_PACKAGES)
    _commit(folder, root, [RUN_BASE], {})


def _unpack_debian(root: Path, packages: tuple[str, ...]) -> None:
    mirrors = output_of("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian").split()
    includes = (f"--include={package}" for package in packages)
    retries = '--aptopt=Acquire::Retries "5"'
    _run("mmdebstrap", "--quiet", "--variant=extract", retries, *includes, DEBIAN_SUITE, root, *mirrors[:1])


def _commit(folder: Path, root: Path, names: list[str], variables: dict[str, str]) -> None:
    container = _output(*buildah(folder), "from", f"--name={root.name}", "scratch")
    mounted = Path(_output(*buildah(folder), "mount", container))
    for entry in list(root.iterdir()):
        entry.rename(mounted / entry.name)
    settings = (f"--env={name}={value}" for name, value in (variables | {"PATH": PATH}).items())
    _run(*buildah(folder), "config", *settings, container)
    image = _output(*buildah(folder), "commit", "--quiet", "--rm", "--format=docker", container)
    _run(*buildah(folder), "tag", image, *names)


def _fetch_packages(wheels: Path, deno_cache: Path, environment: Path) -> None:
    """The lock's and no others, so the build fails if the lock lacks one."""
    venv.create(environment, symlinks=True, with_pip=True)
    exactly = ("--no-deps", "--only-binary=:all:", f"--python-version={PYTHON_VERSION}")
    pip = (environment / "bin/python", "-m", "pip", "-qq")
    _run(*pip, "download", *exactly, "--dest", wheels, "--requirement", ROOT / "requirements.lock")
    _run(*pip, "install", "--no-index", "--find-links", wheels, "deno")
    copy = shutil.copytree(ROOT / "scripts/bundle", environment / "bundle")
    variables = {"DENO_TLS_CA_STORE": "system,mozilla", **os.environ, "DENO_DIR": str(deno_cache)}
    subprocess.run([environment / "bin/deno", "install", "--quiet"], cwd=copy, env=variables, check=True)


def _run(*command: str | Path) -> None:
    subprocess.run(command, check=True)


def _output(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True).strip()
