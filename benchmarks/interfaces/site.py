"""A site's features through HTTP, the commands and the pages, with few rounds and with many."""

import asyncio
import subprocess
import sys
import tempfile
import urllib.error
import urllib.request
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import msgspec
from sqlalchemy import update

from benchmarks import site_bytes
from benchmarks.rig.installed import child_variables
from benchmarks.rig.report import table
from benchmarks.rig.rounds import Round, claim_of, long_match, noku_game
from benchmarks.rig.usage import cpu_s, ended_children_cpu_s
from benchmarks.rig.wire import WrongAnswer
from leaderboard.accepts.projections import ENTRIES_A_WRITE
from leaderboard.accepts.records import Record, read_record
from leaderboard.app import open_database
from leaderboard.log import tree
from leaderboard.moderation.schema import SCANNED
from leaderboard.runtime.settings import Settings
from tests.leaderboard.process import served
from tests.support.browser import chromium
from tests.support.processes import environment

SMALL_ROUNDS = 100
_BOARD = "api/games/noku/1/boards/all"
_LEVEL = noku_game(0).setup["level"]

Costs = dict[str, float]
"""Seconds, by the name of a feature."""


def measure(repeats: int, rounds: int, check_s: float) -> str:
    """For each ten rounds of Noku, a site has a player and a match of Beads."""
    small, large = costs(SMALL_ROUNDS, repeats), costs(rounds, repeats)
    rows = (
        (name, f"{cost / check_s:,.0f}", f"{large[name] / check_s:,.0f}", f"{large[name] / cost:.1f}")
        for name, cost in small.items()
    )
    return table(("The site, in checks", f"{SMALL_ROUNDS} rounds", f"{rounds:,} rounds", "Ratio"), rows)


def costs(rounds: int, repeats: int) -> Costs:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        solo, match = _fill(folder / "boards", rounds)
        with served(folder, **child_variables()) as site:
            url = site.url.rstrip("/")
            found = dict(_requests(url, site.pid, solo, match, repeats))
            found |= asyncio.run(_pages(url, solo))
            return found | dict(_commands(url, folder, solo, match))


def _fill(data: Path, rounds: int) -> tuple[Record, Record]:
    """Gives a round and a match. The detectors are left nothing to do."""
    players = rounds // 10
    pairs = ([f"player {each % players}" for each in (n, n + 1)] for n in range(players))
    matches = [read_record(claim_of(Round(long_match(40), pair)).record) for pair in pairs]
    accepts = [*site_bytes.records(rounds, 10), *matches]
    with open_database(Settings(data=data)) as database, database.transaction(write=True) as db:
        for start in range(0, len(accepts), ENTRIES_A_WRITE):
            site_bytes.count(db, accepts[start : start + ENTRIES_A_WRITE])
        tree.grow_fully(db)
        db.execute(update(SCANNED).values(last_entry=len(accepts)))
    return accepts[0], matches[0]


def _requests(url: str, pid: int, solo: Record, match: Record, repeats: int) -> Iterator[tuple[str, float]]:
    """The CPU of the site's process."""
    wallet, ticket_id = solo.verdict.wallet, solo.verdict.ticket_id
    start = msgspec.json.encode({"wallet": wallet, "level": _LEVEL})
    requests: Mapping[str, tuple[str, bytes | None]] = {
        "the list of games": ("api/games", None),
        "each game's leader": ("api/leaders", None),
        "starting a round": ("api/noku/tickets", start),
        "a board": (f"{_BOARD}?level={_LEVEL}", None),
        "a board around a player": (f"{_BOARD}?level={_LEVEL}&around={wallet}", None),
        "a board of friends": (f"{_BOARD}?level={_LEVEL}&players={wallet}", None),
        "an entry": (f"api/games/noku/1/entries/{ticket_id}", None),
        "a player": (f"api/players/{wallet}", None),
        "a ladder": ("api/beads/ladder", None),
        "a player's matches": (f"api/beads/players/{match.verdict.wallet}", None),
        "a match's result": (f"api/beads/results/{match.verdict.ticket_id}", None),
        "today's challenges": ("api/events/today", None),
        "open events": ("api/events/open", None),
        "open tournaments": ("api/tournaments/open", None),
        "the log's checkpoint": ("log/checkpoint", None),
        "a proof": (f"log/proofs/{ticket_id}", None),
        "100 of the log's records": ("log/records?to=100", None),
        "all of a board's records": (f"{_BOARD}/records.jsonl?level={_LEVEL}", None),
    }
    count = max(1, repeats // 5)
    for name, (path, body) in requests.items():
        _fetch(f"{url}/{path}", body)
        began_s = cpu_s(pid)
        for _ in range(count):
            _fetch(f"{url}/{path}", body)
        yield f"HTTP: {name}", (cpu_s(pid) - began_s) / count


def _fetch(url: str, body: bytes | None = None) -> bytes:
    request = urllib.request.Request(url, body, {"Content-Type": "application/json"})
    try:
        with urllib.request.urlopen(request) as response:
            return bytes(response.read())
    except urllib.error.HTTPError as error:
        raise WrongAnswer(f"{url} gave {error.code}: {error.read()!r}") from None


async def _pages(url: str, solo: Record) -> Costs:
    """The CPU of the page's main thread, in a new browser profile, until it shows what was asked for."""
    pages = {
        "the front page": ("games", "a[href*=noku]"),
        "a game's boards": (f"games/noku/1/boards#/boards/all/level={_LEVEL}", ".ranking .rank"),
        "an entry": (f"games/noku/1/boards#/replay/{solo.verdict.ticket_id}", "text=Check this score"),
        "Noku's home": ("noku", "text=Play"),
        "a ladder": ("beads#/ladder", ".ranking .rank"),
    }
    found = {}
    async with chromium() as browser:
        for name, (path, shown) in pages.items():
            page = await browser.open("about:blank")
            session = await page.context.new_cdp_session(page)
            await session.send("Performance.enable")
            await page.goto(f"{url}/{path}")
            await page.locator(shown).first.wait_for()
            metrics = (await session.send("Performance.getMetrics"))["metrics"]
            found[f"Page: {name}"] = next(each["value"] for each in metrics if each["name"] == "ThreadTime")
            await page.context.close()
    return found


def _commands(url: str, folder: Path, solo: Record, match: Record) -> Iterator[tuple[str, float]]:
    """The CPU of the command's process, from its start."""
    data, records = ("--data", folder / "boards"), folder / "records.jsonl"
    records.write_bytes(_fetch(f"{url}/{_BOARD}/records.jsonl?level={_LEVEL}"))
    commands: Mapping[str, Sequence[object]] = {
        "verifier --version": (),
        "verifier audit": (records,),
        "leaderboard --version": (),
        "leaderboard audit": (url,),
        "leaderboard review list": data,
        "leaderboard review queue": data,
        "leaderboard review hide": (match.verdict.ticket_id, *data),
        "leaderboard rebuild-ladder": data,
        "leaderboard backup": (folder / "backup", *data),
        "leaderboard restore": (folder / "backup", "--data", folder / "restored"),
        "leaderboard erase": (solo.verdict.wallet, "--yes", *data),
    }
    for name, arguments in commands.items():
        command = [sys.executable, "-m", *name.split(), *map(str, arguments)]
        began_s = ended_children_cpu_s()
        done = subprocess.run(command, env=environment(**child_variables()), capture_output=True, check=False)
        if done.returncode:
            raise ChildProcessError(f"{name} failed: {(done.stdout + done.stderr).decode()[-1000:]}")
        yield f"Command: `{name}`", ended_children_cpu_s() - began_s
