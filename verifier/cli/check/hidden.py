"""Looks for a move of a hidden game whose legality tells the player something that the view does not.

Rounds with different secrets play the same moves. While their views are alike, no player could tell them
apart, so each move must get one answer from all of them.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

from rules.contract import Log, Move, Setup
from verifier.cli.check.random_moves import RandomMoves
from verifier.cli.check.report import Report, counted
from verifier.engines.folders import FolderGame, GameFailed, Look

_SECRETS = 48
_SECRETS_ASKED = 4
_GUESSES_AT_A_POSITION = 8
_MOST_MOVES = 4
_LEGAL = "legal"
_ADVICE = "A refused move is not taken, so a player learns that for nothing. Take the move, and let it cost."


class _Question(NamedTuple):
    log: Log
    move: Move
    answers: list[str]


class _Sight(NamedTuple):
    """What the player who moves next can see."""

    seat: tuple[int, ...]
    """Theirs, in a match."""
    seen: object


def report_leaks(game: FolderGame, moves: RandomMoves, rounds: int, report: Report) -> None:
    asked = []
    for number in range(rounds):
        for log, move, answers in _questions(game, moves, [moves.setup(number) for _ in range(_SECRETS)]):
            if len(answers) > 1:
                when = f"After {log}" if log else "As the first move"
                differing = f"{answers[0]} with one secret and {answers[1]} with another"
                report.error(f"{when}, {move} is {differing}, though both show the same view. {_ADVICE}")
                return
            asked.append(log)
    if not asked:
        unknown = "two secrets gave the same view, so nothing shows whether legality gives one away."
        if game.players == 2:  # Hardly two hands of cards are alike.
            report.note("Hidden", f"no {unknown}")
        else:
            report.warning(f"No {unknown}")
        return
    tried = f"{counted(len(asked), 'move')}, {sum(map(bool, asked)):,} of them after a round's first,"
    report.note("Hidden", f"{tried} each got one answer from rounds that looked alike.")


def _questions(game: FolderGame, moves: RandomMoves, setups: list[Setup]) -> Iterator[_Question]:
    log: Log = []
    while len(log) < _MOST_MOVES:
        played = [(setup, *_play(game, setup, log)) for setup in setups]
        if log:
            yield _Question(log[:-1], log[-1], sorted({answer for _, answer, _ in played}))
        looks = [(setup, _sight(look)) for setup, _, look in played if look and not look.over]
        setups = _most_alike(looks)
        seat = next((sight.seat for setup, sight in looks if setup in setups), ())
        legal = None
        for _ in range(_GUESSES_AT_A_POSITION if len(setups) > 1 else 0):
            move = moves.guess(moves.tick_after(log[-1][0] if log else 0), *seat)
            answers = {_play(game, setup, [*log, move])[0] for setup in setups[:_SECRETS_ASKED]}
            yield _Question(log, move, sorted(answers))
            legal = move if answers == {_LEGAL} else legal
        if not legal:
            return
        log = [*log, legal]


def _sight(look: Look) -> _Sight:
    if not look.match:
        return _Sight((), look)
    turn, views = look.match.turn, look.match.views
    return _Sight(turn[:1], (turn, views[turn[0]]))


def _most_alike(looks: list[tuple[Setup, _Sight]]) -> list[Setup]:
    by_look: dict[_Sight, list[Setup]] = defaultdict(list)
    for setup, look in looks:
        by_look[look].append(setup)
    return max(by_look.values(), key=len, default=[])


def _play(game: FolderGame, setup: Setup, log: Log) -> tuple[str, Look | None]:
    """What the last move is, and what the player then sees if it is legal."""
    try:
        with closing(game.open(setup)) as live:
            illegal = live.play(log)
            return (f"`{illegal.rule}`", None) if illegal else (_LEGAL, live.look())
    except GameFailed as failure:
        return f"a failure at {failure.file}:{failure.line}" if failure.file else "a failure", None
