"""Compiles the games with mypyc where it can. All else about the package is in pyproject.toml."""

import sys
import tempfile
from pathlib import Path

from setuptools import Distribution, Extension, setup
from setuptools.errors import BaseError, CCompilerError

HOT_MODULES = [
    "rules/grid.py",
    "rules/spread.py",
    *(f"rules/noku/{name}.py" for name in ("prng", "guards", "board", "bot", "round", "score")),
    *(f"rules/beads/{name}.py" for name in ("lines", "board", "moves", "clock", "match")),
]


def can_compile() -> bool:
    """Whether a C compiler and Python's headers are both here, found by building an empty extension."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "probe.c")
        source.write_text("#include <Python.h>\nPyMODINIT_FUNC PyInit_probe(void) { return NULL; }\n")
        probe = Distribution({"ext_modules": [Extension("probe", [str(source)])]})
        build = probe.get_command_obj("build_ext")
        build.build_lib = build.build_temp = folder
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


setup(ext_modules=extensions())
