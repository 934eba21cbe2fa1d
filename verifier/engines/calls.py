"""Each call into a game's rules, made here and now. Whatever goes wrong in one is a `RulesetFailed`."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from rules.catalog import BUILT_IN
from rules.contract import BadSetup, IllegalMove, Log, Replay, Ruleset, Setup
from verifier.engines.folders import FolderGame, GameFailed, ProcessLost
from verifier.engines.results import BadResult, checked_replay, checked_setup
from verifier.protocol.problems import GameBusy, Problem

_MAX_SENTENCE_LENGTH = 1_000


class RulesetFailed(Problem):
    """A game's rules gave no usable answer. The same request would fail again, so it is not one to retry."""

    def __init__(self, game: str, cause: str, details: str = "") -> None:
        super().__init__(f"The rules of {game} failed on this request ({cause}). No ticket was used.")
        self.game, self.cause = game, cause
        self.details = details or cause
        """For the operator's log alone, since they may hold what a player must not know."""


def is_plugin(game: Ruleset) -> bool:
    return game not in BUILT_IN and not isinstance(game, FolderGame)


def make_setup(game: Ruleset, asked: Setup, fresh_seed: int | None) -> Setup:
    with failures_of(game):
        setup = _setup_as_meant(game, asked, fresh_seed)
        return checked_setup(setup) if is_plugin(game) else setup


def _setup_as_meant(game: Ruleset, asked: Setup, fresh_seed: int | None) -> Setup:
    """An empty text is a value where the game takes it, and otherwise a field that was not set."""
    empty = [name for name, value in asked.items() if value == ""]
    if not empty:
        return game.make_setup(asked, fresh_seed)
    with suppress(Exception):
        return game.make_setup(dict(asked), fresh_seed)
    taken = {name: value for name, value in asked.items() if name not in empty}
    for name in empty:
        with suppress(Exception):
            game.make_setup(taken | {name: ""}, fresh_seed)
            taken[name] = ""
    return game.make_setup(taken, fresh_seed)


def replay(
    game: Ruleset, setup: Setup, log: Log, frames: bool = False, age_ms: int | None = None
) -> Replay | IllegalMove:
    try:
        if isinstance(game, FolderGame):
            return game.replay(setup, log, frames=frames, age_ms=age_ms)
        if is_plugin(game):
            return checked_replay(game.replay(dict(setup), [list(move) for move in log], frames=frames))
        return game.replay(setup, log, frames=frames)
    except (Exception, SystemExit) as error:
        raise _failure(game, error) from error


@contextmanager
def failures_of(game: Ruleset) -> Iterator[None]:
    try:
        yield
    except BadSetup as error:
        raise Problem(_plain(str(error))[:_MAX_SENTENCE_LENGTH]) from error
    except (Exception, SystemExit) as error:
        raise _failure(game, error) from error


def _failure(game: Ruleset, error: BaseException) -> Problem:
    if isinstance(error, ProcessLost):
        return GameBusy()
    if isinstance(error, GameFailed) and isinstance(game, FolderGame):
        return RulesetFailed(game.name, error.kind if game.manifest.hidden else str(error), str(error))
    cause = str(error) if isinstance(error, BadResult) else type(error).__name__
    details = "".join(traceback.format_exception(error))
    return RulesetFailed(game.name, _plain(cause)[:_MAX_SENTENCE_LENGTH], _plain(details))


def _plain(text: str) -> str:
    """Without lone surrogates, which no answer or log line can hold."""
    return text.encode(errors="replace").decode()
