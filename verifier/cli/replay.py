"""`verifier replay`."""

from pathlib import Path
from typing import BinaryIO

import click
import msgspec

from rules.contract import Ruleset
from verifier.cli.options import UnusableFile, games_option, games_or_exit
from verifier.cli.saved_rounds import read_saved_round
from verifier.core.dry_runs import DryRun
from verifier.engines.folders import FolderGame
from verifier.protocol.problems import Problem
from verifier.protocol.schema import ReplayAccept, ReplayReject


@click.command()
@click.argument("file", type=click.File("rb"), default="-")
@click.option("--frames", is_flag=True, help="Draw the board after every move.")
@click.option("--json", "as_json", is_flag=True, help="Print what /v1/replay would answer.")
@games_option
def replay(file: BinaryIO, frames: bool, as_json: bool, games: Path | None) -> None:
    """Replay a saved request with no server, and draw the board.

    FILE, or standard input, holds a request to /v1/replay. A request to /v1/verify or a record of the feed
    will do too: its ticket gives the game and the setup, and no signature is checked.

    Exits with 0 for a legal log, 1 for an illegal move and 2 for a file that cannot be used.
    """
    catalog = games_or_exit(games)
    try:
        fields, _ = read_saved_round(file, catalog)
        run = DryRun(fields | {"frames": True} if frames else fields, catalog)
        verdict = run.run_here()
    except Problem as problem:
        raise UnusableFile(problem.detail) from problem
    click.echo(msgspec.json.encode(verdict) if as_json else _story(run.game, verdict))
    if isinstance(verdict, ReplayReject):
        raise click.exceptions.Exit(1)


def _story(game: Ruleset, verdict: ReplayAccept | ReplayReject) -> str:
    parts = [
        f"At {frame.at_ms / 1000} s the {frame.side} plays {list(frame.move)}:\n{game.draw(frame.board)}"
        for frame in verdict.frames or ()
    ]
    if isinstance(verdict, ReplayReject):
        parts += [f"The board at move {verdict.move}:\n{game.draw(verdict.board)}"]
        parts += [f"Illegal move ({verdict.rule}). {verdict.detail}"]
    else:
        end = verdict.outcome
        parts += [f"The final board:\n{game.draw(end.board)}"]
        ending = f"Ending: {end.ending}, after {end.duration_ms / 1000} s."
        if isinstance(game, FolderGame) and game.players == 2:
            parts += [
                f"A legal log: a {end.result} for seat 0, {end.score} to {end.opponent_score}. {ending}"
            ]
        elif isinstance(game, FolderGame):
            stats = "".join(f", {name} {value}" for name, value in (verdict.stats or {}).items())
            parts += [f"A legal log: {end.score} {game.manifest.unit}{stats}. {ending}"]
        else:
            parts += [
                f"A legal log: a {end.result}, {end.score} to {end.opponent_score}. {ending} "
                f"Badges: {', '.join(end.badges) or 'none'}."
            ]
    return "\n\n".join(parts)
