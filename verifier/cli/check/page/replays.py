"""Holds the verifier's replay against the browser's round, frame by frame."""

import asyncio
import re
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from rules.contract import IllegalMove, Setup
from verifier.cli.adopt.advice import CALLS
from verifier.cli.check.page.stage import Recording, Stage
from verifier.cli.check.report import Report
from verifier.engines.folders import GameFailed, Measured
from verifier.engines.page_game import PageGame, Trace

PAGE = "page/index.html"

_LONGEST_CALL = 160


class Replayed(NamedTuple):
    setup: Setup
    recording: Recording
    trace: Trace
    measured: Measured


class Difference(NamedTuple):
    text: str
    file: str = PAGE
    line: int | None = None


async def replay(
    stage: Stage, game: PageGame, setup: Setup, recording: Recording, name: str, report: Report
) -> Replayed | None:
    """Gives None, and reports why, if the verifier does not get what the browser got."""
    try:
        trace = await asyncio.to_thread(game.trace, setup, recording.log)
        for api in trace.lacks:
            report.warning(f"The game uses {api}, which the recorder does not offer.", PAGE)
        for thrown in recording.errors[:1]:
            report.warning(
                f"The game threw in the browser: {one_line(thrown.text)}", *place_in(game, thrown.text)
            )
        if not (difference := await find_difference(stage, game, setup, recording, trace)):
            measured = await asyncio.to_thread(game.measure, setup, recording.log)
            return Replayed(setup, recording, trace, measured)
    except GameFailed as failure:
        difference = Difference(f"{failure.what}.", failure.file or PAGE, failure.line)
    if report.error(f"In {name}: {difference.text}", difference.file, difference.line):
        report.how_to_repeat(setup, recording.log)
    return None


async def find_difference(
    stage: Stage, game: PageGame, setup: Setup, recording: Recording, trace: Trace
) -> Difference | None:
    tick = first_difference(recording.hashes, trace.hashes)
    if tick is not None:
        return await _explain(stage, game, setup, recording, trace, tick)
    if isinstance(played := trace.played, IllegalMove):
        if played.rule == "unfinished":
            return None
        return Difference(f"The verifier refuses the log ({played.rule}). {played.detail}")
    if len(trace.hashes) < len(recording.hashes):
        return Difference(f"The replay ends at frame {len(trace.hashes)}, and the browser went on.")
    if recording.score not in (None, played.outcome.score):
        return Difference(
            f"The browser's score is {recording.score}, and the verifier's {played.outcome.score}."
        )
    return None


def first_difference(one: Sequence[int], other: Sequence[int]) -> int | None:
    return next((at for at, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1]), None)


async def _explain(
    stage: Stage, game: PageGame, setup: Setup, recording: Recording, trace: Trace, tick: int
) -> Difference:
    opening = f"Frame {tick} is the first that differs."
    in_both = {each.tick for each in recording.errors}
    for thrown in trace.errors:
        if thrown.tick <= tick and thrown.tick not in in_both:
            cause = f"The verifier lacks something that the game uses, and it threw: {one_line(thrown.text)}"
            return Difference(f"{opening} {cause}", *place_in(game, thrown.text))

    watched = await stage.watch(game, setup, recording.log, calls_of=tick)
    traced = await asyncio.to_thread(game.trace, setup, recording.log, calls=range(tick, tick + 1))
    unsteady = watched.hashes[: tick + 1] != recording.hashes[: tick + 1]
    note = (
        " The browser does not repeat itself either, so it reads something that is not recorded." * unsteady
    )
    for there, here in zip_longest(watched.calls, traced.calls):
        if not there or not here or there.call != here.call:
            calls = (f"`{one_line(each.call)}`" if each else "no more calls" for each in (there, here))
            text = "The browser has {}, and the verifier {}.".format(*calls)
            return Difference(f"{opening} {text}{note}", *place_in(game, (there or here).at))
    return Difference(opening + note)


def report_calls(game: PageGame, rounds: list[Replayed], report: Report) -> None:
    called = {name for each in rounds for name in each.trace.called}
    for name, call in CALLS.items():
        if name not in called:
            report.warning(
                f"No round reached `{call}`. Add it if it is missing. If random input does not get that far, "
                "play a round with `leaderboard serve --dev`, which keeps it for this check.",
                PAGE,
            )
    if scores := [each.recording.score for each in rounds if each.recording.score is not None]:
        report.note("Scores", f"from {min(scores):,} to {max(scores):,} {game.manifest.unit}.")


def place_in(game: PageGame, text: str) -> tuple[str, int | None]:
    """The first line of the game's own files that the text names."""
    for path, line in re.findall(r"([^\s():]+):(\d+)", text):
        parts = path.split("/")
        for name in ("/".join(["page", *parts[start:]]) for start in range(len(parts))):
            if name in game.files:
                return name, int(line)
    return PAGE, None


def one_line(text: str) -> str:
    line = "".join(filter(str.isprintable, " ".join(text.split())))
    return line if len(line) <= _LONGEST_CALL else f"{line[:_LONGEST_CALL]}..."
