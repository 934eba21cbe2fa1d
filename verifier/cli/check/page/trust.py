"""Whether the game goes otherwise with a browser's true layout and pixels than with the fixed answers."""

import asyncio
import json
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from rules.contract import IllegalMove, Replay, Setup
from verifier.cli.check.page.replays import Replayed, first_difference
from verifier.cli.check.page.stage import Stage
from verifier.cli.check.report import Report
from verifier.engines.folders import GameFailed, load_folders
from verifier.engines.page_game import PageGame

Effect = Literal["score", "drawing", "nothing"]

KINDS = ("layout", "pixels")

_TICKS = 20 * 60


async def report_trust(stage: Stage, game: PageGame, rounds: list[Replayed], report: Report) -> None:
    for kind in KINDS:
        topic, is_trusted = kind.capitalize(), kind in game.manifest.trust
        asking = [each for each in rounds if each.trace.asked.get(kind)]
        unneeded = " `trust` may not be needed." * is_trusted
        if not asking:
            report.note(topic, f"no round read any.{unneeded}")
            continue
        try:
            effect = await _effect_of(kind, stage, game, asking[-1].setup)
        except GameFailed as failure:
            report.warning(f"Whether the score rests on {kind} is not known. {failure.what}.", "game.json")
            continue
        if effect == "score" and is_trusted:
            report.note(topic, "the score rests on the browser's word, and the boards will say so.")
        elif effect == "score":
            report.warning(
                f"The score rests on {kind}: the game plays otherwise on the fixed answers that it gets. "
                f'If it then plays wrongly, work those values out in its code, or add "{kind}" to `trust`, '
                "which lets a player lie about them.",
                "game.json",
            )
        elif effect == "drawing":
            report.note(topic, "fixed answers change what the game draws, and did not change its score.")
        else:
            report.note(topic, f"the game reads some, and fixed answers change nothing.{unneeded}")


async def _effect_of(kind: str, stage: Stage, game: PageGame, setup: Setup) -> Effect:
    others = tuple(each for each in game.manifest.trust if each != kind)
    with trusting(game, (*others, kind)) as copy:
        log = (await stage.play(copy, setup, _TICKS)).log
        true = await asyncio.to_thread(copy.trace, setup, log)
        fixed = await asyncio.to_thread(copy.trace, setup, log, trust=others)
    if _score(true.played) != _score(fixed.played):
        return "score"
    return "nothing" if first_difference(true.hashes, fixed.hashes) is None else "drawing"


def _score(played: Replay | IllegalMove) -> int | None:
    return played.outcome.score if isinstance(played, Replay) else None


@contextmanager
def trusting(game: PageGame, trust: tuple[str, ...]) -> Iterator[PageGame]:
    """A copy of the game, with another `trust`."""
    fields = json.loads((game.folder / "game.json").read_bytes())
    with TemporaryDirectory(prefix="check-") as folder:
        shutil.copytree(game.folder / "page", Path(folder, "page"))
        Path(folder, "game.json").write_bytes(json.dumps(fields | {"trust": trust}).encode())
        with closing(load_folders(folder)[0]) as copy:
            assert isinstance(copy, PageGame)
            yield copy
