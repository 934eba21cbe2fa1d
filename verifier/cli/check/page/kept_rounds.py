"""The rounds in a page game's logs/ folder. A person gets further into a game than random input does."""

from pathlib import Path

from rules.contract import IllegalMove
from verifier.cli.check.page.replays import Replayed, replay
from verifier.cli.check.page.stage import Stage
from verifier.cli.check.report import Report
from verifier.cli.saved_rounds import read_saved_round
from verifier.core.dry_runs import DryRun
from verifier.engines.page_game import PageGame
from verifier.protocol.problems import Problem

_CAUSES = "If you have changed the game since, delete this log. If not, the browser that played it differs."


async def replay_kept_rounds(stage: Stage, game: PageGame, report: Report) -> list[Replayed]:
    rounds, older = [], 0
    paths = sorted(path for path in game.folder.glob("logs/*") if path.suffix.lower() == ".json")
    for path in paths:
        name = f"logs/{path.name}"
        try:
            run, score, rules_hash = _read(game, path)
            setup = run.setup_here()
        except (OSError, Problem) as error:
            report.error(
                error.detail if isinstance(error, Problem) else f"It cannot be read: {error.strerror}.", name
            )
            continue
        if rules_hash not in (None, game.rules_hash):
            older += 1
            continue
        watched = await stage.watch(game, setup, run.moves)
        watched.log = [tuple(move) for move in run.moves]
        if watched.diverged_at is not None:
            report.error(
                f"It replays otherwise than it was played, by frame {watched.diverged_at}. {_CAUSES}", name
            )
        elif replayed := await replay(stage, game, setup, watched, name, report):
            played = replayed.measured.played
            if isinstance(played, IllegalMove) or score in (None, played.outcome.score):
                rounds.append(replayed)
            else:
                report.error(f"Its score was {score!r}, and is now {played.outcome.score}. {_CAUSES}", name)
    if not paths:
        report.note("Kept rounds", "none. `leaderboard serve --dev` keeps each that you play.")
    else:
        left_out = f" Left out, as of another build: {older}." if older else ""
        report.note("Kept rounds", f"{len(rounds)} of {len(paths) - older} replay as played.{left_out}")
    return rounds


def _read(game: PageGame, path: Path) -> tuple[DryRun, object, object]:
    """Also gives the score that it claims, and the `rules_hash` that it was played with."""
    catalog = {game.name: game}
    with path.open("rb") as file:
        request, claims = read_saved_round(file, catalog)
    score = claims["score"]
    return (
        DryRun(request | {"game": game.name, "rules_hash": None}, catalog),
        score,
        request.get("rules_hash"),
    )
