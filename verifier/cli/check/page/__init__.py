"""`verifier check` for a game that is replayed as a page."""

import asyncio
import time
from contextlib import closing

import click

from rules.contract import Setup
from verifier.cli.check.kept_logs import keep_logs
from verifier.cli.check.page.browser import BrowserFailed, find_browser
from verifier.cli.check.page.cost import report_cost
from verifier.cli.check.page.kept_rounds import replay_kept_rounds
from verifier.cli.check.page.looks import report_looks
from verifier.cli.check.page.replays import Replayed, replay, report_calls
from verifier.cli.check.page.stage import Stage, staged
from verifier.cli.check.page.trust import report_trust
from verifier.cli.check.report import Report, Round, counted
from verifier.engines.page_game import PageGame

_ROUND_TICKS = 30 * 60
_ENOUGH_S = 45
"""No random round starts after this long, but for the first two."""


def check_page(game: PageGame, count: int, keep: bool, report: Report) -> None:
    try:
        with closing(game):
            played = asyncio.run(_check(game, find_browser(), count, report))
    except BrowserFailed as error:
        raise click.ClickException(str(error)) from error
    if keep and not report.errors:
        keep_logs(game, [Round(each.setup, each.recording.log, each.measured) for each in played], report)


async def _check(game: PageGame, browser: str, count: int, report: Report) -> list[Replayed]:
    """Gives the random rounds."""
    report.note("Browser", browser)
    async with staged(browser) as stage:
        kept = await replay_kept_rounds(stage, game, report)
        played = await _play_random_rounds(stage, game, count, report)
        if rounds := kept + played:
            report_calls(game, rounds, report)
            await report_trust(stage, game, rounds, report)
            report_cost(game, rounds, report)
    return played


async def _play_random_rounds(stage: Stage, game: PageGame, count: int, report: Report) -> list[Replayed]:
    """Seeded, so that a second run finds the same fault. Every other one is played by touch."""
    rounds: list[Replayed] = []
    deadline = time.monotonic() + _ENOUGH_S
    for number in range(count):
        setup = _setup(game, number)
        recording = await stage.play(
            game, setup, _ROUND_TICKS, by_touch=number % 2 == 1, pictured=number == 0
        )
        if number == 0:
            await report_looks(stage, game, setup, recording, report)
        if not (
            replayed := await replay(stage, game, setup, recording, f"random round {number + 1}", report)
        ):
            return rounds
        rounds.append(replayed)
        if number and time.monotonic() > deadline:
            break
    frames = sum(each.recording.tick for each in rounds)
    report.note(
        "Random rounds", f"{counted(len(rounds), 'round')}, and all {frames:,} frames replay as played."
    )
    return rounds


def _setup(game: PageGame, number: int) -> Setup:
    options = {name: words[number % len(words)] for name, words in game.manifest.options.items()}
    return {**options, "seed": number + 1}
