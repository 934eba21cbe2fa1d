"""Turns an exception of the rules into a failure, with its place in the game's files and any advice."""

import posixpath
import re
from collections.abc import Mapping

from verifier.engines.sandbox.failures import GameFailed, out_of_memory, out_of_stack
from verifier.engines.sandbox.messages import Thrown
from verifier.engines.sandbox.sources import GAME, path_in_folder

_MAX_TEXT = 200
_FRAME = re.compile(rf"(?:^|at |\()({GAME}[^\n]*?):(\d+):\d+\)?$", re.MULTILINE)
_WASM_FRAME = re.compile(r"^\s*at (.+) \(wasm:", re.MULTILINE)
_MISSING_EXPORT = re.compile(r"The requested module '(.+)' does not provide an export named '(.+)'")
_NO_MEMORY = re.compile(r"RangeError: (Invalid string length|Array buffer allocation failed|.*Out of memory)")
_COMMONJS = re.compile(rb"\bmodule\.exports\b|\bexports\.\w+\s*=|\bdefine\.amd\b|\brequire\(")
_EXPORT = re.compile(rb"\bexport\s*(\{|\*|default|const|let|var|function|class|async)")

_NO_MODULE = (
    "{} is a CommonJS or UMD build, and rules are ES modules. "
    "Copy the library's ES module build, or make one with `npx esbuild --bundle --format=esm`"
)
_ADVICE = {
    "process is not defined": (
        "Rules have no `process`. Take it out. Of a library, copy the production build, "
        "or make one with `npx esbuild --bundle --format=esm --minify`"
    ),
    "Unexpected identifier 'assert'": 'Write `with { type: "json" }` in place of `assert { type: "json" }`',
}


def as_failure(thrown: Thrown, files: Mapping[str, bytes]) -> GameFailed:
    if _NO_MEMORY.match(thrown.text):
        return out_of_memory()
    if thrown.text.startswith("RangeError: Maximum call stack size exceeded"):
        return out_of_stack()
    text = _one_line(thrown.text.replace(GAME, "")).rstrip(".")
    if thrown.ours:
        return GameFailed("answer", text)
    if "page/index.html" in files:
        return GameFailed("threw", f"The page stopped the recorder with {text}")
    if "rules.js" not in files:
        return GameFailed("threw", _stopped(text, thrown.stack))
    if missing := _MISSING_EXPORT.search(thrown.text):
        file, line = _importer(files, *missing.groups())
        culprit = file and posixpath.normpath(posixpath.join(posixpath.dirname(file), missing[1]))
    else:
        file, line = _place(thrown.stack, files)
        culprit = file
    return GameFailed("threw", f"The rules threw {text}{_advice(text, culprit, files)}", file, line)


def _one_line(text: str) -> str:
    short = " ".join(text.split())[:_MAX_TEXT]
    return "".join(character if character.isprintable() else "?" for character in short)


def _stopped(text: str, stack: str) -> str:
    if text.startswith(("CompileError", "LinkError")):
        return f"It is no module that can run here: {text}"
    function = _WASM_FRAME.search(stack)
    place = f" in {function[1][:80]!a}" if function else ""
    return f"The rules stopped{place}: {text.removeprefix('RuntimeError: ')}"


def _advice(text: str, file: str | None, files: Mapping[str, bytes]) -> str:
    source = files.get(file or "", b"")
    if _COMMONJS.search(source) and not _EXPORT.search(source):
        return f". {_NO_MODULE.format(file)}"
    return next((f". {advice}" for sign, advice in _ADVICE.items() if sign in text), "")


def _place(stack: str, files: Mapping[str, bytes]) -> tuple[str | None, int | None]:
    for module, line in _FRAME.findall(stack):
        # Past its last line, a module has only the functions that its rewriting added.
        if (file := path_in_folder(module)) in files and int(line) <= files[file].count(b"\n") + 1:
            return file, int(line)
    return None, None


def _importer(files: Mapping[str, bytes], specifier: str, name: str) -> tuple[str | None, int | None]:
    named = r"import\s+[\w$]" if name == "default" else rf"\b{re.escape(name)}\b"
    for file, data in files.items():
        if found := re.search(rf"""{named}[^"']*["']{re.escape(specifier)}["']""", text := data.decode()):
            return file, text.count("\n", 0, found.start()) + 1
    return None, None
