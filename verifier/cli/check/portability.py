"""Points at what in a game's JavaScript follows the machine, or is not there in a replay."""

from collections.abc import Mapping

from verifier.cli.check.report import Report
from verifier.cli.check.syntax import Files, Place, uses

_ADVICE = {
    name: advice
    for names, advice in {
        "Date": "always gives 1970 here, and follows the machine's time zone. Take time from a move's tick.",
        "performance setTimeout setInterval requestAnimationFrame queueMicrotask": (
            "is not there in a replay. Take time from a move's tick, or export `tick`."
        ),
        "crypto": "is not there in a replay. Use Math.random, which follows the seed.",
        "Intl": "depends on the machine's language, and is not there in a replay. Format text in the page.",
        "WeakRef FinalizationRegistry": "depends on when memory is freed, and is not there in a replay.",
        "window document navigator localStorage fetch process require btoa": (
            "is not there in a replay. The rules have the language alone."
        ),
        "import()": "works only while the rules load. Import at the top of the file.",
        ".localeCompare": "compares code units in a replay, and knows no language.",
        ".toLocaleString .toLocaleDateString .toLocaleTimeString .toLocaleLowerCase .toLocaleUpperCase": (
            "depends on the engine and the machine's language. Format text in the page."
        ),
    }.items()
    for name in names.split()
}


def hazards(files: Files) -> dict[str, Place]:
    """Where each is first written."""
    found: dict[str, Place] = {}
    for use in uses(files):
        if use.name in _ADVICE and not use.is_probe:
            found.setdefault(use.name, use.place)
    return found


def report_hazards(files: Files, used: Mapping[str, Place], report: Report) -> None:
    """A library holds much that a game never calls, so outside rules.js only what was `used` is a warning."""
    unused = []
    for name, place in (hazards(files) | dict(used)).items():
        if name in used or place.file == "rules.js":
            report.warning(f"`{name.lstrip('.')}` {_ADVICE[name]}", *place)
        else:
            unused.append(f"`{name.lstrip('.')}` ({place.file}:{place.line})")
    if unused:
        report.note("Imported files", f"they also name {', '.join(unused)}. Play must not need those.")
