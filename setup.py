"""Compiles the games where it can, and builds the pages. All else is in pyproject.toml."""

import runpy
import shutil
import sys
import tempfile
from pathlib import Path
from typing import ClassVar

from setuptools import Command, Distribution, Extension, setup
from setuptools.command.build import build
from setuptools.errors import BaseError, CCompilerError

HOT_MODULES = [
    "rules/grid.py",
    "rules/spread.py",
    *(f"rules/noku/{name}.py" for name in ("prng", "guards", "board", "bot", "round", "score")),
    "rules/duel/duel.py",
    *(f"rules/beads/{name}.py" for name in ("lines", "board", "moves", "clock", "match")),
]


def can_compile() -> bool:
    """Whether a C compiler and Python's headers are both here, found by building an empty extension."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "probe.c")
        source.write_text("#include <Python.h>\nPyMODINIT_FUNC PyInit_probe(void) { return NULL; }\n")
        probe = Distribution({"ext_modules": [Extension("probe", [str(source)])]})
        build_ext = probe.get_command_obj("build_ext")
        build_ext.build_lib = build_ext.build_temp = folder
        try:
            probe.run_command("build_ext")
        except (BaseError, CCompilerError, OSError) as error:
            print(f"The rules will run as plain Python, since C cannot be compiled: {error}", file=sys.stderr)
            return False
    return True


def extensions() -> list[Extension]:
    # Not for an sdist, nor for an editable install, where compiled modules would hide edits to their source.
    if not {"bdist_wheel", "build_ext"} & set(sys.argv) or not can_compile():
        return []
    from mypyc.build import mypycify

    # A lint that a later mypy adds to the project's strict settings must not stop an install.
    mypy_flags = ["--config-file=", "--follow-imports=silent"]
    return mypycify([*mypy_flags, *HOT_MODULES], group_name="rules.compiled", debug_level="0")


class BuildPages(Command):
    description = "build the leaderboard's pages and the recorder"
    user_options: ClassVar = [("build-lib=", "d", "the folder that holds the packages")]

    def initialize_options(self) -> None:
        self.build_lib = None
        self.editable_mode = False

    def finalize_options(self) -> None:
        self.set_undefined_options("build_py", ("build_lib", "build_lib"))

    def run(self) -> None:
        building = runpy.run_path("verifier/building.py")
        for bundles in (building["PAGES"], building["RECORDER"]):
            built = bundles.folder()
            if not self.editable_mode:
                target = Path(self.build_lib, bundles.installed)
                shutil.rmtree(target, ignore_errors=True)
                shutil.copytree(built, target)


class Build(build):
    sub_commands: ClassVar = [*build.sub_commands, ("build_pages", None)]


setup(ext_modules=extensions(), cmdclass={"build": Build, "build_pages": BuildPages})
