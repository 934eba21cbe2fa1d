"""Finds answers of the rules that the verifier takes in another sense than their author meant.

The verifier cannot refuse them, since games that have players must keep their results.
"""

import re
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress

import msgspec

from rules.contract import Log, Replay, Setup
from verifier.cli.check.copies import OWN, copy_of
from verifier.cli.check.report import Report
from verifier.cli.check.syntax import Place, return_of
from verifier.engines.folders import CannotLoad, FolderGame, GameFailed

_ENTRY = f"""
    import {{ watch }} from "./watcher.js";
    import * as rules from "./{OWN}rules.js";
    export const {{ start, play, tick, over, score, view, turn, stats }} = watch(rules, %d);
"""
_FRAME = re.compile(rf"/{OWN}(.+?):(\d+):\d+")
_DEFERRED = {
    "AsyncFunction": "is async. Take out `async`, and await anything at the top of the file",
    "AsyncGeneratorFunction": "is an async generator. Make it a plain function",
    "GeneratorFunction": "is a generator. Make it a plain function",
    "Promise": "gives a promise. Make it finish its work before it returns",
}
_NEW_STATE = (
    "gives a new state, which nothing uses, so a round never moves on. Change the state that it is given, "
    "or keep yours inside one: `state.now = next(state.now)`."
)
_NAME_THE_RULE = 'Only a string refuses a move. Give the name of a rule, such as `return "occupied"`.'


class _Seen(msgspec.Struct):
    """As js/watcher.js gives it."""

    deferred: dict[str, str]
    new_states: list[str]
    answers: dict[str, bool]
    used: dict[str, str]


class Watcher:
    def __init__(self, game: FolderGame, copy: FolderGame | None) -> None:
        self._game, self._copy = game, copy
        self._rounds: list[_Seen] = []

    def start(self, setup: Setup) -> None:
        with suppress(GameFailed):
            if self._copy:
                with closing(self._copy.open(setup)) as live:
                    self._rounds.append(msgspec.json.decode(live.look().view_json, type=_Seen))

    def replay(self, setup: Setup, log: Log) -> None:
        with suppress(GameFailed):  # The rules' own replay reports a failure.
            if self._copy:
                played = self._copy.replay(setup, log)
                view = played.outcome.board if isinstance(played, Replay) else played.board
                self._rounds.append(msgspec.json.decode(view, type=_Seen))

    def report_deferred(self, report: Report) -> None:
        for name, kind in (pair for seen in self._rounds for pair in seen.deferred.items()):
            harm = "every move would count as legal" if name == "play" else "nothing waits for its result"
            fault, _, mend = _DEFERRED.get(kind, _DEFERRED["Promise"]).partition(". ")
            report.error(f"`{name}` {fault}, so {harm}. {mend}.", *report.place_of(name))

    def report_answers(self, report: Report) -> None:
        self.report_deferred(report)
        for name in dict.fromkeys(name for seen in self._rounds for name in seen.new_states):
            report.error(f"`{name}` {_NEW_STATE}", *report.place_of(name))
        if any("play" in (*seen.deferred, *seen.new_states) for seen in self._rounds):
            return
        for answer, place in self._false_refusals(report):
            fault = f"`play` gives {answer} for a move that it does not make, and that move counts as legal."
            report.error(f"{fault} {_NAME_THE_RULE}", *place)

    def used(self) -> dict[str, Place]:
        """Where play first used each built-in that follows the machine."""
        frames = (
            (name, _FRAME.search(stack)) for seen in self._rounds[::-1] for name, stack in seen.used.items()
        )
        return {name: Place(frame[1], int(frame[2])) for name, frame in frames if frame}

    def _false_refusals(self, report: Report) -> Iterator[tuple[str, Place]]:
        """Answers that `play` gave only for moves that changed nothing."""
        answers = [pair for seen in self._rounds for pair in seen.answers.items()]
        effective = {answer for answer, changed in answers if changed}
        for answer in sorted({answer for answer, _ in answers} - effective - {"undefined"}):
            written = return_of(self._game.files, "play", answer)
            # A number that is worked out, as in `=> (state.total += number)`, is no refusal.
            if answer == "false" or (effective and (written or answer == "an object")):
                yield answer, written or report.place_of("play")


@contextmanager
def watching(game: FolderGame, report: Report) -> Iterator[Watcher]:
    with ExitStack() as stack:
        copy = None
        try:
            if "rules.js" in game.files:
                copy = stack.enter_context(copy_of(game, "watcher.js", _ENTRY % game.players))
        except CannotLoad as error:
            report.warning(f"What the exports give could not be checked. {error.cause}")
        yield Watcher(game, copy)
