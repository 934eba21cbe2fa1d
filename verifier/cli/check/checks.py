"""The steps of `verifier check`, in their order."""

from contextlib import closing
from pathlib import Path
from random import Random

import click

from verifier.cli.check.addresses import report_missing_files
from verifier.cli.check.compiled import report_cut_rules
from verifier.cli.check.cost import report_cost
from verifier.cli.check.hidden import report_leaks
from verifier.cli.check.in_a_page import compare_with_a_page
from verifier.cli.check.kept_logs import keep_logs, replay_kept_logs
from verifier.cli.check.page import check_page
from verifier.cli.check.portability import report_hazards
from verifier.cli.check.random_matches import play_random_matches
from verifier.cli.check.random_moves import RandomMoves
from verifier.cli.check.random_rounds import play_random_rounds
from verifier.cli.check.report import Report, Round, counted
from verifier.cli.check.syntax import in_assembly_source
from verifier.cli.check.watching import Watcher, watching
from verifier.engines.folders import CannotLoad, FolderGame, load_folders
from verifier.engines.page_game import PageGame


def check_folder(folder: Path, rounds: int, keep: bool) -> bool:
    """Gives whether every game passes."""
    try:
        games = load_folders(folder)
    except CannotLoad as error:
        raise click.ClickException(str(_in_its_source(error))) from error
    return not sum(_check_game(game, rounds, keep).errors for game in games)


def _in_its_source(error: CannotLoad) -> CannotLoad:
    if error.file.name != "rules.wasm" or "Math.random" not in error.cause:
        return error
    file, line = in_assembly_source(error.file.parent, r"Mathf?\.random\(")
    return CannotLoad(error.file.parent / file, line, error.cause)


def _check_game(game: FolderGame, count: int, keep: bool) -> Report:
    report = Report(game)
    click.echo(f"{game.name} in {game.folder} loads. Its rules_hash is {game.rules_hash}.")
    if isinstance(game, PageGame):
        check_page(game, count, keep, report)
    else:
        _check_rules(game, count, keep, report)
    ending = "fails" if report.errors else "passes"
    click.echo(
        f"{game.name} {ending}: {counted(report.errors, 'error')}, {counted(report.warnings, 'warning')}."
    )
    return report


def _check_rules(game: FolderGame, count: int, keep: bool, report: Report) -> None:
    with closing(game), watching(game, report) as watcher:
        watcher.start(RandomMoves(Random(0), game.manifest, []).setup(0))
        watcher.report_deferred(report)
        # Rules that do not finish their calls would fail every later step, and each for a false cause.
        played = [] if report.errors else _play(game, watcher, count, report)
    report_missing_files(game, report)
    if keep and not report.errors:
        keep_logs(game, played, report)


def _play(game: FolderGame, watcher: Watcher, count: int, report: Report) -> list[Round]:
    """Gives the random rounds."""
    kept = replay_kept_logs(game, report)
    # One seed, so that a second run finds the same fault.
    moves = RandomMoves(Random(0), game.manifest, [move for each in kept for move in each.log])
    if game.players == 2:
        played = play_random_matches(game, moves, count, kept, report)
    else:
        played = play_random_rounds(game, moves, count, report)
    rounds = kept + played
    if game.manifest.hidden:
        report_leaks(game, moves, count, report)
    for each in rounds:
        watcher.replay(each.setup, each.log)
    watcher.report_answers(report)
    report_hazards(game.files, watcher.used(), report)
    if "rules.js" not in game.files:
        report_cut_rules(game, {rule for each in played for rule in each.refusals}, report)
    elif rounds:
        compare_with_a_page(game, rounds, report)
    if rounds:
        report_cost(game, rounds, report)
    return played
