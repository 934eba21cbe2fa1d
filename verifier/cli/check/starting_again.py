"""The computer opponent plays many matches in one copy of the rules, so none may leave anything behind."""

from verifier.cli.check.copies import OWN, copy_of
from verifier.cli.check.report import Report, Round
from verifier.engines.folders import FolderGame, GameFailed

_ENTRY = f"""
    import {{ startAgain }} from "./again.js";
    import * as rules from "./{OWN}rules.js";
    export * from "./{OWN}rules.js";
    export const start = (setup) => startAgain(rules, setup);
"""
_FAULT = (
    "A second match in one copy of the rules goes differently, and the computer opponent plays many. "
    "Make `start` set up everything that a match changes."
)


def report_leftovers(game: FolderGame, rounds: list[Round], report: Report) -> None:
    """For JavaScript rules that list their moves."""
    try:
        with copy_of(game, "again.js", _ENTRY) as copy:
            is_same = all(copy.replay(each.setup, each.log) == each.measured.played for each in rounds)
    except GameFailed:
        is_same = False
    if not is_same:
        report.error(_FAULT, *report.place_of("start"))
