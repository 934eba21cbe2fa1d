"""Installs those of the named tools that are missing: python scripts/install_tools.py redis node

They come from the system's package manager. Where that has none new enough, and micromamba is there, they
come from conda-forge and stay under build/tools.
"""

import os
import subprocess
import sys
from pathlib import Path

from tools import ROOT, TOOLS, has, output_of

INSTALL_COMMANDS = {
    "apt-get": "apt-get install --yes -qq --no-install-recommends --no-upgrade",
    "dnf": "dnf install --assumeyes",
    "apk": "apk add",
    "pacman": "pacman --sync --needed --noconfirm",
    "brew": "brew install",
}
# Debian's is the retired version 1.
CONDA_FIRST = ("compose",)
DAEMONS = ("redis-server", "postgresql", "pgbouncer", "haproxy", "caddy", "prometheus")
LINKS = ROOT / "build" / "tools" / "bin"


def main(names: list[str]) -> None:
    os.environ["PATH"] = f"{LINKS}{os.pathsep}{os.environ['PATH']}"
    from_conda(missing([name for name in names if name in CONDA_FIRST]))
    from_system(missing(names))
    from_conda(missing(names))
    if titles := [TOOLS[name].title for name in missing(names)]:
        sys.exit(f"Could not install: {'; '.join(titles)}. Install that yourself, and run this again.")


def missing(names: list[str]) -> list[str]:
    return [name for name in names if not TOOLS[name].is_ready()]


def from_system(names: list[str]) -> None:
    manager = next(filter(has, INSTALL_COMMANDS), None)
    if not (names and manager):
        return
    sudo = [] if os.geteuid() == 0 or manager == "brew" else ["sudo"]
    if not has(*sudo):
        print(f"{manager} needs root, and there is no sudo.", file=sys.stderr)
        return
    if manager == "apt-get":
        run(*sudo, "apt-get", "update", "-qq")
    for name in names:  # one by one, so that a package that this system lacks holds up no other
        offered = TOOLS[name].packages
        packages = offered.get(manager, offered.get("*", "")).split()
        if packages and manager == "apt-get":
            from_apt(sudo, packages)
        elif packages:
            run(*sudo, *INSTALL_COMMANDS[manager].split(), *packages)


def from_apt(sudo: list[str], packages: list[str]) -> None:
    """Debian starts a server that it installs, now and at every boot. The tests start their own."""
    new_daemons = [name for name in packages if name in DAEMONS and not apt_has(name)]
    if run(*sudo, "env", "DEBIAN_FRONTEND=noninteractive", *INSTALL_COMMANDS["apt-get"].split(), *packages):
        for daemon in new_daemons:
            run(*sudo, "invoke-rc.d", daemon, "stop")
            run(*sudo, "update-rc.d", daemon, "disable")


def apt_has(package: str) -> bool:
    return output_of("dpkg-query", "--show", "--showformat=${db:Status-Status}", package) == "installed"


def from_conda(names: list[str]) -> None:
    for name in names:
        tool, prefix = TOOLS[name], LINKS.with_name(name)
        if not (tool.conda and has("micromamba")):
            continue
        if run(
            "micromamba", "create", "-qy", "--prefix", str(prefix), "--channel", "conda-forge", tool.conda
        ):
            LINKS.mkdir(parents=True, exist_ok=True)
            for program in tool.programs:
                (LINKS / program).unlink(missing_ok=True)
                (LINKS / program).symlink_to(Path("..", name, "bin", program))


def run(*command: str) -> bool:
    print(*command, flush=True)
    return subprocess.run(command).returncode == 0


if __name__ == "__main__":
    main(sys.argv[1:])
