"""Plays rounds as a page would, with illegal tries among the moves, and holds each against a fresh replay."""

from collections.abc import Sequence
from contextlib import closing
from typing import NamedTuple

from rules.contract import Log, Move, Replay, Setup
from verifier.cli.check.random_moves import RandomMoves
from verifier.cli.check.report import Report, Round
from verifier.engines.folders import FolderGame, GameFailed, Look

_MOST_MOVES = 500
_TRIES_FOR_A_MOVE = 2000
_TRIES_IN_A_ROUND = 20_000
_CPU_FOR_A_ROUND = 0.1
"""As a share of what one call may take. A dearer game gets fewer rounds, so that its check takes seconds."""
_ENDINGS = ("game_over", "outside_clock")


class Try(NamedTuple):
    move: Move
    rule: str | None
    """None for a legal move."""


_CUT_SHORT = Try((), "cut_short")
"""Ends a round whose tries have together taken as long as one call may."""


def play_random_rounds(game: FolderGame, moves: RandomMoves, count: int, report: Report) -> list[Round]:
    rounds: list[Round] = []
    tries: list[Try] = []
    left_s = game.call_limit_s * _CPU_FOR_A_ROUND * count
    for number in range(count):
        its_tries: list[Try] = []
        played = _play_round(game, moves.setup(number), moves, its_tries, report)
        tries += its_tries
        if not played:
            break
        rounds.append(played)
        left_s -= game.call_limit_s if its_tries[-1:] == [_CUT_SHORT] else played.measured.cpu_s
        if left_s <= 0:
            break
    legal = len(legal_of(tries))
    scores = [
        each.measured.played.outcome.score for each in rounds if isinstance(each.measured.played, Replay)
    ]
    summary = f"{len(rounds)} played, with {legal:,} legal moves in {len(tries):,} tries."
    report.note("Random rounds", f"{summary} Scores: {min(scores)} to {max(scores)}." if scores else summary)
    if _CUT_SHORT in tries:
        report.note(
            "Random rounds", "cut short, as the many tries were dear. Only a kept log tests a long round."
        )
    if rounds and not (legal and scores):
        missing = "reached a score" if legal else "was legal"
        report.warning(f"No random play {missing}, so little was tested. Keep a real round in logs/.")
    return rounds


def _play_round(
    game: FolderGame, setup: Setup, moves: RandomMoves, tries: list[Try], report: Report
) -> Round | None:
    try:
        seen: Look | GameFailed = _try_moves(game, setup, moves, tries)
    except GameFailed as failure:
        seen = failure
    return compared_with_replay(game, setup, tries, seen, report)


def compared_with_replay(
    game: FolderGame, setup: Setup, tries: list[Try], seen: Look | GameFailed, report: Report
) -> Round | None:
    """The round of those tries that were legal, unless its replay fails or does not end as was `seen`."""
    log = legal_of(tries)
    try:
        measured = game.measure(setup, log)
        fresh = _look_after(game, setup, log)
    except GameFailed as failure:
        report.failure(failure, setup, log)
        return None
    if seen != fresh:
        report.error(f"{_culprit(game, setup, tries, fresh, seen)}, so a round and its replay differ.")
        return None
    return Round(setup, log, measured, frozenset(each.rule for each in tries if each.rule))


def _try_moves(game: FolderGame, setup: Setup, moves: RandomMoves, tries: list[Try]) -> Look:
    """Adds each try to `tries`. One on which the rules fail is added as legal."""
    with closing(game.open(setup)) as live:
        tick = 0
        for _ in range(min(game.manifest.max_moves, _MOST_MOVES)):
            if live.look().over or len(tries) > _TRIES_IN_A_ROUND:
                break
            for attempt in range(_TRIES_FOR_A_MOVE):
                if live.cpu_s > game.call_limit_s:
                    tries.append(_CUT_SHORT)
                    return live.look()
                if attempt % 100 == 0:  # a move may be legal only later
                    tick = moves.tick_after(tick)
                tries.append(Try(move := moves.guess(tick), None))
                if not (illegal := live.attempt(move)):
                    moves.learn(move)
                    break
                tries[-1] = Try(move, illegal.rule)
                if illegal.rule in _ENDINGS:
                    return live.look()
            else:
                break
        return live.look()


def _culprit(
    game: FolderGame, setup: Setup, tries: list[Try], fresh: Look | None, seen: Look | GameFailed
) -> str:
    """Plays the round again with none of its illegal tries, and then with those of each rule."""
    for rule in dict.fromkeys([None, *(each.rule for each in tries)]):
        if _look_among(game, setup, [each for each in tries if each.rule in (None, rule)]) != fresh:
            return (
                f"`play` changes the state before it refuses a move as `{rule}`"
                if rule
                else _look_fault(seen)
            )
    return "`play` changes the state before it refuses a move"


def _look_fault(seen: Look | GameFailed) -> str:
    if isinstance(seen, GameFailed):
        return f"`view`, `score` or `over` fails in the middle of a round: {seen.cause.removesuffix('.')}"
    return "`view`, `score` or `over` changes the state"


def _look_among(game: FolderGame, setup: Setup, tries: Sequence[Try]) -> Look | None:
    try:
        with closing(game.open(setup)) as live:
            for each in tries:
                live.attempt(each.move)
            return live.look()
    except GameFailed:
        return None


def _look_after(game: FolderGame, setup: Setup, log: Log) -> Look | None:
    with closing(game.open(setup)) as live:
        return None if live.play(log) else live.look()


def legal_of(tries: Sequence[Try]) -> list[Move]:
    return [each.move for each in tries if each.rule is None]
