"""The programs that the make targets need: how to tell that each is there, and where it comes from."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

_PYTHON = f"python{sysconfig.get_python_version()}"


@dataclass(frozen=True)
class Tool:
    title: str
    is_ready: Callable[[], bool]
    packages: dict[str, str]
    """Its packages under each package manager. Any other manager has them under "*", if at all."""
    conda: str | None = None
    """Its package on conda-forge."""
    programs: tuple[str, ...] = ()
    """What to take from that package."""


def has(*programs: str) -> bool:
    return all(map(shutil.which, programs))


def has_compiler() -> bool:
    compiler = (os.environ.get("CC") or sysconfig.get_config_var("CC")).split()[0]
    return has(compiler) and Path(sysconfig.get_path("include"), "Python.h").exists()


def _has_chromium() -> bool:
    return any(map(has, (os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome")))


def postgres_folder() -> Path:
    """Where the server's programs are. Debian keeps them off the PATH."""
    on_path = shutil.which("postgres")
    versions = sorted(
        Path("/usr/lib/postgresql").glob("*/bin/postgres"), key=lambda path: float(path.parts[-3])
    )
    return Path(on_path or (versions[-1] if versions else "/usr/bin/postgres")).resolve().parent


def pgbouncer_program() -> str | None:
    """Debian keeps it off an ordinary user's PATH."""
    return shutil.which("pgbouncer") or shutil.which("/usr/sbin/pgbouncer")


def output_of(program: str, *arguments: str) -> str:
    if not has(program):
        return ""
    return subprocess.run([program, *arguments], capture_output=True, text=True).stdout


def _major_version(program: str, flag: str = "--version") -> int:
    number = re.search(r"(\d+)\.\d+", output_of(program, flag))
    return int(number[1]) if number else 0


TOOLS = {
    "venv": Tool(
        "Python's venv module", lambda: bool(find_spec("ensurepip")), {"apt-get": f"{_PYTHON}-venv"}
    ),
    "compiler": Tool(
        "a C compiler with Python's headers",
        has_compiler,
        {
            "apt-get": f"gcc libc6-dev {_PYTHON}-dev",
            "dnf": "gcc python3-devel",
            "apk": "gcc musl-dev python3-dev",
            "pacman": "gcc",
        },
    ),
    "git": Tool("git", lambda: has("git"), {"*": "git"}),
    "curl": Tool("curl", lambda: has("curl"), {"*": "curl"}),
    "jq": Tool("jq", lambda: has("jq"), {"*": "jq"}),
    "openssl": Tool(
        "OpenSSL 3 or later",
        lambda: (
            output_of("openssl", "version").startswith("OpenSSL")
            and _major_version("openssl", "version") >= 3
        ),
        {"*": "openssl"},
        conda="openssl>=3",
        programs=("openssl",),
    ),
    "redis": Tool(
        "redis-server 7 or later",
        lambda: _major_version("redis-server") >= 7 and has("redis-cli"),
        {"apt-get": "redis-server", "*": "redis"},
        conda="redis-server>=7",
        programs=("redis-server", "redis-cli"),
    ),
    "postgres": Tool(
        "PostgreSQL 14 or later",
        lambda: _major_version(str(postgres_folder() / "postgres")) >= 14,
        {"dnf": "postgresql-server", "*": "postgresql"},
        conda="postgresql>=14",
        programs=("postgres",),
    ),
    "pgbouncer": Tool("PgBouncer", lambda: bool(pgbouncer_program()), {"*": "pgbouncer"}),
    "node": Tool(
        "Node.js 18 or later, with npm",
        lambda: _major_version("node") >= 18 and has("npm"),
        {"brew": "node", "*": "nodejs npm"},
        conda="nodejs>=20",
        programs=("node", "npm", "npx"),
    ),
    "chromium": Tool("Chromium (or a Chrome that CHROMIUM names)", _has_chromium, {"*": "chromium"}),
    "firefox": Tool(
        "Firefox",
        lambda: has("firefox-esr") or has("firefox"),
        {"apt-get": "firefox-esr", "*": "firefox"},
    ),
    "webkit": Tool(
        "WebKitGTK's WebKitWebDriver, with Xvfb",
        lambda: has("WebKitWebDriver", "Xvfb"),
        {"apt-get": "webkit2gtk-driver xvfb"},
    ),
    "fonts": Tool(
        "fontconfig with a font",
        lambda: sys.platform == "darwin" or bool(output_of("fc-list")),
        {
            "apt-get": "fontconfig fonts-dejavu-core",
            "dnf": "fontconfig dejavu-sans-fonts",
            "apk": "fontconfig font-dejavu",
            "pacman": "fontconfig ttf-dejavu",
        },
    ),
    "prometheus": Tool(
        "Prometheus with promtool", lambda: has("prometheus", "promtool"), {"*": "prometheus"}
    ),
    "wabt": Tool("wat2wasm", lambda: has("wat2wasm"), {"*": "wabt"}),
    "haproxy": Tool("HAProxy", lambda: has("haproxy"), {"*": "haproxy"}),
    "caddy": Tool("Caddy", lambda: has("caddy"), {"*": "caddy"}),
    "systemd": Tool("systemd-analyze", lambda: has("systemd-analyze"), {"*": "systemd"}),
    "wine": Tool(
        "Wine, MinGW and micromamba",
        lambda: has("wine", "x86_64-w64-mingw32-gcc", "micromamba"),
        {"apt-get": "wine wine64 gcc-mingw-w64-x86-64-win32"},
    ),
    "buildah": Tool(
        "Buildah and mmdebstrap",
        lambda: has("buildah", "mmdebstrap"),
        {"apt-get": "buildah mmdebstrap debian-archive-keyring"},
    ),
    "compose": Tool(
        "docker-compose",
        lambda: has("docker-compose"),
        {"apk": "", "*": "docker-compose"},
        conda="docker-compose",
        programs=("docker-compose",),
    ),
}
