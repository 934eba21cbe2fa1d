"""The rounds in a game's logs/ folder, which pin what its rules do."""

from itertools import count
from pathlib import Path

import click
import msgspec

from rules.contract import IllegalMove, Replay
from verifier.cli.check.report import Report, Round
from verifier.cli.saved_rounds import read_saved_round
from verifier.core.dry_runs import DryRun
from verifier.engines.folders import FolderGame, GameFailed
from verifier.protocol.problems import Problem

_MOST_KEPT_AT_ONCE = 3
_CHANGED = (
    "If the rules were meant to change, delete this log. If they have players, raise their version too."
)


def replay_kept_logs(game: FolderGame, report: Report) -> list[Round]:
    paths = sorted(path for path in game.folder.glob("logs/*") if path.suffix.lower() == ".json")
    rounds = [played for path in paths if (played := _replay(game, path, report))]
    hint = "none. `--keep` saves some, to show when a later change alters a result."
    report.note("Kept logs", f"{len(rounds)} of {len(paths)} replay as they did." if paths else hint)
    return rounds


def keep_logs(game: FolderGame, rounds: list[Round], report: Report) -> None:
    folder = game.folder / "logs"
    free = (path for number in count(1) if not (path := folder / f"random-{number}.json").exists())
    scored = [(each, each.measured.played) for each in rounds if isinstance(each.measured.played, Replay)]
    for (each, replay), path in zip(scored[:_MOST_KEPT_AT_ONCE], free, strict=False):
        saved = {"game": game.name, **each.setup, **_result(game, replay), "moves": each.log}
        try:
            folder.mkdir(exist_ok=True)
            path.write_bytes(msgspec.json.encode(saved) + b"\n")
        except OSError as error:
            raise click.ClickException(f"{path} cannot be written: {error.strerror}.") from error
        report.note("Saved", str(path))


def _replay(game: FolderGame, path: Path, report: Report) -> Round | None:
    name, catalog = f"logs/{path.name}", {game.name: game}
    try:
        with path.open("rb") as file:
            request, claims = read_saved_round(file, catalog)
        # It may be from before an edit that should change nothing, or from the version before.
        run = DryRun(request | {"game": game.name, "rules_hash": None}, catalog)
        setup = run.setup_here()
        measured = game.measure(setup, run.moves)
    except (OSError, Problem) as error:
        report.error(
            error.detail if isinstance(error, Problem) else f"It cannot be read: {error.strerror}.", name
        )
        return None
    except GameFailed as failure:
        report.error(f"{failure.what}, on {name}.", failure.file, failure.line)
        return None
    if isinstance(played := measured.played, IllegalMove):
        report.error(f"Illegal move ({played.rule}). {played.detail} {_CHANGED}", name)
        return None
    for field, now in _result(game, played).items():
        if claims.get(field) not in (None, now):
            report.error(f"Its {field} was {claims[field]!r}, and is now {now}. {_CHANGED}", name)
            return None
    return Round(setup, run.moves, measured)


def _result(game: FolderGame, replay: Replay) -> dict[str, object]:
    opponent_score = replay.outcome.opponent_score if game.players == 2 else None
    result = {"score": replay.outcome.score, "opponent_score": opponent_score, "stats": replay.stats}
    return {field: value for field, value in result.items() if value is not None}
