"""Replays rounds with a page's globals: `window` and `document` are there, and `eval` is forbidden."""

import re

from rules.contract import IllegalMove, Replay
from verifier.cli.check.copies import OWN, copy_of, own_file
from verifier.cli.check.report import Report, Round, counted
from verifier.cli.check.syntax import first_use
from verifier.engines.folders import CannotLoad, FolderGame, GameFailed

_ENTRY = f'import "./page.js"; export * from "./{OWN}rules.js";'
_PAGE_GLOBALS = ("window", "document", "location", "top")
_EVAL = (
    "This runs `eval` or `new Function`. The site's replay pages forbid that, so nobody could watch a round. "
    "Write the code out, or use a build of the library that needs neither."
)
_WINDOW = (
    "A page has a bare `window`, `document`, `location` and `top`, and the verifier has none. Take out the "
    "code that looks for them, or bundle a library with `npx esbuild --bundle --format=esm "
    "--define:window=undefined --define:document=undefined`."
)


def compare_with_a_page(game: FolderGame, rounds: list[Round], report: Report) -> None:
    try:
        with copy_of(game, "page.js", _ENTRY) as copy:
            for each in rounds:
                if difference := _difference(copy.replay(each.setup, each.log), each.measured.played):
                    place = first_use(game.files, _PAGE_GLOBALS)
                    report.error(f"A page and the verifier differ in {difference}. {_WINDOW}", *place)
                    return
    except CannotLoad as failure:
        _report_failure(failure.cause, own_file(game, "/".join(failure.file.parts[1:])), failure.line, report)
    except GameFailed as failure:
        _report_failure(failure.what, own_file(game, failure.file), failure.line, report)
    else:
        report.note("In a page", f"the same score and view for {counted(len(rounds), 'log')}.")


def _report_failure(cause: str, file: str | None, line: int | None, report: Report) -> None:
    thrown = re.sub("^The rules", "In a page, the rules", cause).removesuffix(".")
    report.error(_EVAL if "EvalError" in cause else f"{thrown}. {_WINDOW}", file, line if file else None)


def _difference(there: Replay | IllegalMove, here: Replay | IllegalMove) -> str | None:
    if there == here:
        return None
    if isinstance(there, IllegalMove) or isinstance(here, IllegalMove):
        return "which moves are legal"
    scores = there.outcome.score, here.outcome.score
    return "the score, {} against {}".format(*scores) if scores[0] != scores[1] else "how a round ends"
