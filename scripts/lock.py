"""Writes requirements.lock: one version of each package that the image runs or is built with."""

import json
import subprocess
import sys
import tomllib

from tools import ROOT

IMAGE_PYTHON = (3, 11)
HEADER = "# The image's dependencies and build tools. `make lock` writes this file."


def main() -> None:
    if (sys.platform, sys.version_info[:2]) != ("linux", IMAGE_PYTHON):
        sys.exit("Some dependencies vary by system, so lock on the image's own: Python 3.11 on Linux.")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    wanted = project["project"]["dependencies"] + project["build-system"]["requires"]
    resolve = ["pip", "install", "--quiet", "--dry-run", "--ignore-installed", "--report", "-", *wanted]
    report = json.loads(subprocess.check_output([sys.executable, "-m", *resolve]))
    pins = ("{name}=={version}".format_map(each["metadata"]) for each in report["install"])
    lines = sorted(pin.lower().replace("_", "-") for pin in pins)
    (ROOT / "requirements.lock").write_text("\n".join([HEADER, *lines, ""]))


if __name__ == "__main__":
    main()
