"""`python -m benchmarks.page_games`: what a minute of the Phaser example costs, with a restless mouse."""

import asyncio
import gzip
import tempfile
from collections.abc import Awaitable, Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from random import Random
from statistics import median

import click
import msgspec

from benchmarks.rig.report import Row, targets_table
from rules.contract import Replay
from tests.support.engines import adopted
from verifier.cli.check.page.browser import find_browser
from verifier.cli.check.page.random_input import Point, mouse_input
from verifier.cli.check.page.stage import Recording, finish, staged, start
from verifier.cli.check.page.tab import Tab
from verifier.engines.folders import load_folders
from verifier.engines.page_game import PageGame

SETUP = {"seed": 1}
FRAME_MS = 1000 / 60
REPLAYS = 5
TIMED_TICKS = 600
"""The rest of the round is not drawn, which takes long where there is no graphics card."""


def restless_mouse(screen: tuple[int, int]) -> Iterator[Point]:
    """A new pixel in each frame: it swerves from one place to the next, and the hand shakes."""
    random = Random(1)
    at, speed, goal, shown = complex(*screen) / 2, 0j, 0j, (0, 0)
    while True:
        if not goal or random.random() < 0.04:
            goal = complex(*(random.uniform(0.15, 0.85) * side for side in screen))
        speed = 0.85 * speed + 0.012 * (goal - at) + complex(random.gauss(0, 1), random.gauss(0, 1))
        at += speed
        if shown != (shown := (round(at.real), round(at.imag))):
            yield shown


async def frame_cpu_ms(
    tab: Tab, mouse: Iterator[Point], ticks: int, step: Callable[[], Awaitable[object]]
) -> float:
    """The CPU time of the page's main thread, with one move before each frame."""

    async def used_s() -> float:
        metrics = (await tab.call("Performance.getMetrics"))["metrics"]
        return float(next(each["value"] for each in metrics if each["name"] == "ThreadTime"))

    await tab.call("Performance.enable", timeDomain="threadTicks")
    before = await used_s()
    for _, at in zip(range(ticks), mouse, strict=False):
        await tab.send([mouse_input("move", at, False)])
        await step()
    return 1000 * (await used_s() - before) / max(ticks, 1)


async def in_a_browser(game: PageGame, ticks: int) -> tuple[Recording, float, float]:
    """Gives the round, and a frame's CPU time with the recorder and without, after the game's start."""
    timed, screen = min(ticks, TIMED_TICKS), game.manifest.screen
    async with staged(find_browser()) as stage:
        async with stage.tab(game) as tab:
            await start(tab, SETUP, mode="practice")
            await tab.host("step", 10, True)
            mouse = restless_mouse(screen)
            recorded_ms = await frame_cpu_ms(tab, mouse, timed - 10, partial(tab.host, "step", 1, True))
            await frame_cpu_ms(tab, mouse, ticks - timed, partial(tab.host, "step", 1, False))
            recording = await finish(tab)
        async with stage.tab(game) as tab:
            await tab.host("openPlain", SETUP["seed"])
            await tab.host("stepPlain", 10, 200)
            mouse = restless_mouse(screen)
            plain_ms = await frame_cpu_ms(tab, mouse, timed - 10, partial(tab.host, "stepPlain", 1, 0))
    return recording, recorded_ms, plain_ms


def measure(game: PageGame, seconds: int) -> list[Row]:
    recording, recorded_ms, plain_ms = asyncio.run(in_a_browser(game, 60 * seconds))
    assert recording.tick == 60 * seconds, f"The round ended at tick {recording.tick}"
    replays = [game.measure(SETUP, recording.log) for _ in range(REPLAYS)]
    for each in replays:
        assert isinstance(each.played, Replay), each.played
        assert each.played.outcome.score == (recording.score or 0)
    first_s, later_s = replays[0].cpu_s, median(each.cpu_s for each in replays[1:])
    share = (recorded_ms - plain_ms) / FRAME_MS
    text = msgspec.json.encode(recording.log)
    log_kb = len(gzip.compress(text)) / 1000 * 60 / seconds
    return [
        Row(
            f"CPU for a replay of {seconds} s, its start included",
            f"{later_s:.2f} s",
            "1.5 s a minute",
            later_s <= seconds / 40,
        ),
        Row("The same, as a process's first replay", f"{first_s:.2f} s"),
        Row(
            "A frame in the page, without the recorder and with it",
            f"{plain_ms:.2f} and {recorded_ms:.2f} ms",
        ),
        Row("The recorder's share of a frame's 16.7 ms", f"{share:.1%}", "under 10%", share < 0.1),
        Row(
            f"A minute's log, in gzip, from {len(text) / 1000 * 60 / seconds:.0f} kB",
            f"{log_kb:.1f} kB",
            "under 20 kB",
            log_kb < 20,
        ),
    ]


@click.command()
@click.option("--seconds", default=60, show_default=True, type=click.IntRange(1, 60), help="Of play.")
def main(seconds: int) -> None:
    """Play the Phaser example in Chromium, with the recorder and without, and replay the round."""
    with (
        tempfile.TemporaryDirectory() as games,
        closing(load_folders(adopted("phaser", Path(games)))[0]) as game,
    ):
        assert isinstance(game, PageGame)
        click.echo(targets_table(measure(game, seconds)))


if __name__ == "__main__":
    main()
