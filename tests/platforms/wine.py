"""Windows' own Python, from conda-forge, under Wine. Python 3.12 crashes in Wine 8, and so does V8."""

import subprocess
from pathlib import Path

from tests.shipping.commands import OUR_PROGRAMS, Background, attempt, run, user_environment

UV = (OUR_PROGRAMS / "uv", "--quiet")

# Whatever is built with Rust asks for this, which Wine 8 lacks.
PROCESS_PRNG = """
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size)
{ return SystemFunction036(data, size); }
"""


class Windows:
    def __init__(self, folder: Path, *packages):
        self.python = folder / "python"
        self._variables = {"WINEPREFIX": folder / "wine", "WINEDEBUG": "-all"}
        self._variables["WINEPATH"] = f"Z:{self.python}/Library/bin"
        conda = ("micromamba", "create", "-qy", "--platform", "win-64", "--channel", "conda-forge")
        run(*conda, "--prefix", self.python, "python=3.11")
        target = ("--python-platform", "windows", "--python-version", "3.11")
        run(*UV, "pip", "install", *target, "--target", self.python / "Lib/site-packages", *packages)
        (source := folder / "prng.c").write_text(PROCESS_PRNG)
        run("x86_64-w64-mingw32-gcc", "-shared", "-o", self.python / "bcryptprimitives.dll", source)
        self._quietly("wineboot", "--init")
        self._quietly("winecfg", "-v", "win10")
        # Its services would otherwise start anew with each command, and hold that command's output open.
        self._quietly("wineserver", "--wait")
        self._quietly("wineserver", "--persistent")
        self._quietly("wineboot")

    def command(self, *arguments, cwd):
        return attempt("wine", self.python / "python.exe", "-m", *arguments, cwd=cwd, **self._variables)

    def background(self, *arguments, cwd):
        # Under Wine, Python cannot write to a file that it inherits.
        through_a_pipe = ("bash", "-c", 'exec "$@" > >(cat) 2>&1', "-")
        command = ("wine", self.python / "python.exe", "-m", *arguments)
        return Background(*through_a_pipe, *command, cwd=cwd, **self._variables)

    def close(self):
        self._quietly("wineserver", "--kill")

    def _quietly(self, *command):
        nowhere = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        subprocess.run(command, env=user_environment(**self._variables), check=True, timeout=300, **nowhere)
