"""What the players saw, held against what the site shows in the end."""

import json
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import aiohttp

from benchmarks.rig.live_player import PlayedMatch
from benchmarks.site_faults.rounds import PlayedRound

Record = dict[str, Any]


@dataclass
class History:
    rounds: list[PlayedRound] = field(default_factory=list)
    matches: list[PlayedMatch] = field(default_factory=list)
    unfinished: int = 0
    faults: Counter[str] = field(default_factory=Counter)
    records: list[Record] = field(default_factory=list)
    """Of the board and the ladder, as downloaded."""
    times_counted: Counter[str] = field(default_factory=Counter)
    """For each wallet, its rows on the board and its results on the ladder. Each wallet plays once."""


class Findings(NamedTuple):
    lost: list[str]
    counted_twice: list[str]
    moves_lost: list[str]
    forfeits: list[str]


async def read_the_site(http: aiohttp.ClientSession, url: str, history: History) -> None:
    for board in ("noku/boards/normal", "beads/ladder", "games/four/1/ladder", "games/trios/1/ladder"):
        async with http.get(f"{url}/api/{board}/records.jsonl", raise_for_status=True) as answer:
            history.records += map(json.loads, (await answer.read()).splitlines())
        page = 1
        while rows := (await (await http.get(f"{url}/api/{board}?page={page}")).json())["rows"]:
            for row in rows:
                results = row.get("wins", 1) + row.get("draws", 0) + row.get("losses", 0)
                history.times_counted[row["player"]["wallet"]] += results
            page += 1


def examine(history: History) -> Findings:
    findings = Findings(["a game that never finished"] * history.unfinished, [], [], [])
    stored = {record["verdict"]["wallet"]: record for record in history.records}
    records = Counter(record["verdict"]["wallet"] for record in history.records)
    findings.counted_twice.extend(wallet for wallet, n in (history.times_counted | records).items() if n > 1)

    def check(wallets: list[str], moves: dict[int, list[int]], told: object) -> None:
        record = stored.get(wallets[0])
        if record is None or not all(history.times_counted[wallet] for wallet in wallets):
            findings.lost.append(f"{wallets[0]} was told {told}")
        else:
            kept = dict(enumerate(record["moves"]))
            findings.moves_lost.extend(
                f"{move} of {wallets[0]}" for n, move in moves.items() if kept.get(n) != move
            )

    for round in history.rounds:
        check([round.wallet], dict(enumerate(round.moves)), round.verdict)
    for match in history.matches:
        check(match.wallets, match.acknowledged, match.state["status"])
        findings.moves_lost.extend([f"a move of {match.id} was taken back"] * match.taken_back)
        # The players think for seconds and play to the end, so any end by time is our doing.
        if (outcome := match.state["outcome"]) and outcome["ending"] not in ("wipe_out", "over"):
            findings.forfeits.append(f"{match.id} ended by {outcome['ending']}")
    return findings
