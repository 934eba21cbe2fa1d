"""A game that the recorder has turned black replays perfectly. So its pictures are compared too."""

import tempfile
from base64 import b64decode
from collections.abc import Sequence
from pathlib import Path

import click

from rules.contract import Setup
from verifier.cli.check.page.replays import PAGE
from verifier.cli.check.page.stage import Likeness, Recording, Stage
from verifier.cli.check.report import Report, counted
from verifier.engines.page_game import PageGame

_MOST_THAT_MAY_DIFFER = 0.15
"""Of the screen. Files load in other frames without the recorder, so what moves is not quite in its place."""
_LOADING_MS = (300, 5000)


async def compare_looks(
    stage: Stage, game: PageGame, setup: Setup, recording: Recording
) -> Sequence[Likeness]:
    """Pictures that differ are taken again, in case the game was still loading."""
    for loading_ms in _LOADING_MS:
        likenesses = await stage.compare_pictures(game, setup, recording, loading_ms)
        if not any(map(differs, likenesses)):
            break
    return likenesses


def differs(likeness: Likeness) -> bool:
    return likeness.went_blank or likeness.share > _MOST_THAT_MAY_DIFFER


async def report_looks(
    stage: Stage, game: PageGame, setup: Setup, recording: Recording, report: Report
) -> None:
    likenesses = await compare_looks(stage, game, setup, recording)
    if not likenesses:
        report.note("Pictures", "none, since the round ended within a second.")
        return
    if not (unlike := next(filter(differs, likenesses), None)):
        report.note(
            "Pictures", f"alike with and without the recorder, in {counted(len(likenesses), 'frame')}."
        )
        return
    if all(each.went_blank for each in likenesses):
        report.error("The screen is blank under the recorder, and is not without it.", PAGE)
    else:
        report.warning(
            f"In frame {unlike.tick}, the recorder changes {unlike.share:.0%} of the screen.", PAGE
        )
    folder = Path(tempfile.mkdtemp(prefix="pictures-"))
    (folder / "recorded.png").write_bytes(b64decode(unlike.recorded))
    (folder / "plain.png").write_bytes(b64decode(unlike.plain))
    click.echo(f"  Compare {folder / 'recorded.png'} with {folder / 'plain.png'}.")
