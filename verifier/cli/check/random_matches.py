"""Plays matches at random, and finds a seat that is stuck and a match that cannot end.

Rules that list their moves play thousands in the sandbox, since it is a rare ending that gets forgotten.
The moves of other rules are guessed.
"""

from collections import Counter
from contextlib import closing, suppress
from itertools import chain

from rules.contract import Log, Move, Replay, Setup
from verifier.cli.check.random_moves import RandomMoves
from verifier.cli.check.random_rounds import Try, compared_with_replay, legal_of
from verifier.cli.check.report import Report, Round, counted
from verifier.cli.check.starting_again import report_leftovers
from verifier.engines.folders import FolderGame, GameFailed, LiveGame, Look
from verifier.engines.sandbox.messages import RandomMatch
from verifier.engines.sandbox.thrown import as_failure

_MOST_MOVES = 1000
_LISTED_FOR_A_ROUND = 200
_CPU_FOR_A_ROUND_S = 0.4
_BATCH = 100
_GUESSES = 2000
_JUNK_FOR_A_MOVE = 2
_MOST_UNENDED = 3
_FAR_LONGER = 10
_ADVICE_IF_STUCK = "Make `over` true there, give the turn to the other seat, or allow a move that passes."

Played = tuple[Setup, RandomMatch]


def play_random_matches(
    game: FolderGame, moves: RandomMoves, count: int, kept: list[Round], report: Report
) -> list[Round]:
    most = min(game.manifest.max_moves, _MOST_MOVES)
    listed = _listed_matches(game, moves, count, most)
    played = list(listed)
    rounds: list[Round] = []
    for number in range(min(count, len(listed)) or count):
        tries: list[Try] = []
        setup, model = listed[number] if listed else (moves.setup(number), None)
        is_whole = number < count / 2
        seen: Look | GameFailed
        try:
            with closing(game.open(setup)) as live:
                if model:
                    _follow(live, model.moves, moves, tries, 0 if is_whole else _JUNK_FOR_A_MOVE)
                else:
                    played.append((setup, _guess_match(game, live, moves, tries, most)))
                seen = live.look()
        except GameFailed as failure:
            seen = failure
        if not (compared := compared_with_replay(game, setup, tries, seen, report)):
            break
        if (
            model
            and is_whole
            and not model.thrown
            and (compared.refusals or _has_ended(compared) != (model.end == "over"))
        ):
            report.error(
                "`moves` changes the state, so a match and its replay differ.", *report.place_of("moves")
            )
        rounds.append(compared)
        if not listed and _is_enough(played):
            break
    _report(game, played, bool(listed), kept, report)
    if listed and "rules.js" in game.files and not report.errors:
        report_leftovers(game, rounds, report)
    return rounds


def _listed_matches(game: FolderGame, moves: RandomMoves, count: int, most: int) -> list[Played]:
    """Empty for rules without `moves`."""
    played: list[Played] = []
    left_s = count * _CPU_FOR_A_ROUND_S
    with suppress(GameFailed):  # A replay reports rules that cannot start, or that pass a cap.
        while len(played) < count * _LISTED_FOR_A_ROUND and left_s > 0 and not _is_enough(played):
            setups = [moves.setup(len(played) + number) for number in range(_BATCH)]
            batch = game.play_at_random(setups, len(played), most)
            if not batch.matches:
                break
            played += zip(setups, batch.matches, strict=False)
            left_s -= batch.cpu_s
    return played


def _is_enough(played: list[Played]) -> bool:
    ends = Counter(match.end for _, match in played)
    return ends["unended"] >= _MOST_UNENDED or bool(ends.keys() - {"over", "unended"})


def _has_ended(match: Round) -> bool:
    played = match.measured.played
    return isinstance(played, Replay) and played.outcome.ending == "over"


def _attempt(live: LiveGame, move: Move, tries: list[Try]) -> bool:
    """One on which the rules fail is left among the tries as legal."""
    tries.append(Try(move, None))
    if illegal := live.attempt(move):
        tries[-1] = Try(move, illegal.rule)
    return illegal is None


def _follow(live: LiveGame, log: Log, moves: RandomMoves, tries: list[Try], junk: int) -> None:
    """Play a legal log with guesses among its moves. Once a guess is legal, the rest may be refused."""
    for move in log:
        moves.learn(move)
        guesses = (moves.guess(0, move[1]) for _ in range(junk))
        any(_attempt(live, each, tries) for each in (*guesses, move))


def _guess_match(
    game: FolderGame, live: LiveGame, moves: RandomMoves, tries: list[Try], most: int
) -> RandomMatch:
    manifest, log = game.manifest, legal_of(tries)
    while (match := live.look().match) and match.turn:
        if len(log) >= most or live.cpu_s > game.call_limit_s:
            return RandomMatch("unended", log)
        seat, now = moves.choice(match.turn), log[-1][0] if log else 0
        late = min(now + max(manifest.turn_ms * manifest.ticks_per_s // 1000 - 2, 0), manifest.end_tick - 1)
        guesses = (moves.guess(now if number < _GUESSES / 2 else late, seat) for number in range(_GUESSES))
        every = moves.all_like_known(late, seat)
        if not any(_attempt(live, move, tries) for move in chain(guesses, every)):
            return RandomMatch("stuck" if every else "no guess", log, seat)
        log.append(tries[-1].move)
        moves.learn(log[-1])
    return RandomMatch("over", log)


def _report(game: FolderGame, played: list[Played], listed: bool, kept: list[Round], report: Report) -> None:
    lengths = [len(match.moves) for _, match in played if match.end == "over"]
    summary = f"{len(played):,} played by {'`moves`' if listed else 'guessing, for want of `moves`'}."
    ended = f" {len(lengths):,} ended, after {min(lengths)} to {max(lengths)} moves." if lengths else ""
    report.note("Random matches", summary + ended)
    for end in dict.fromkeys(match.end for _, match in played):
        setup, match = next(each for each in played if each[1].end == end)
        log, after = match.moves, f"After {counted(len(match.moves), 'move')}"
        if end == "failed":
            assert match.thrown
            report.failure(as_failure(match.thrown, game.files), setup, [*log, *filter(None, [match.tried])])
        elif end == "refused":
            assert match.tried
            fault = f"`moves` lists {list(match.tried[2:])} for seat {match.seat}"
            report.error(f"{after}, {fault}, which is refused as `{match.rule}`.", *report.place_of("moves"))
            report.how_to_repeat(setup, [*log, match.tried])
        elif end == "stuck":
            none = "`moves` lists none" if listed else "none like those before is legal"
            fault = f"seat {match.seat} is stuck: it owes a move, {none}, and it would lose on time"
            report.error(f"{after}, {fault}. {_ADVICE_IF_STUCK}", *report.place_of("turn"))
            report.how_to_repeat(setup, log)
        elif end == "no guess":
            advice = "Export `moves`, or keep a real match in logs/."
            report.warning(f"{after}, no guess was legal, so seat {match.seat} may be stuck. {advice}")
        elif end == "unended":
            _report_unended(game, setup, log, lengths, kept, report)


def _report_unended(
    game: FolderGame, setup: Setup, log: Log, lengths: list[int], kept: list[Round], report: Report
) -> None:
    """Random play may just be slow to win. It is not, where the other matches were over far sooner."""
    fault = f"A match was not over after {counted(len(log), 'move')}"
    place = report.place_of("over")
    if len(log) == game.manifest.max_moves:
        fault += ", which is `max_moves`, so the seat to move would lose on time"
    if lengths and len(log) > _FAR_LONGER * max(lengths):
        report.error(f"{fault}. All others ended within {max(lengths)}, so it cannot end.", *place)
    elif lengths or any(map(_has_ended, kept)):
        report.warning(f"{fault}. See that every match must end, if need be in a draw.", *place)
    else:
        report.error(f"{fault}, and none ended. If a match can end, keep a whole one in logs/.", *place)
    report.how_to_repeat(setup, log)
