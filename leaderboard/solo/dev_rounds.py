"""With `--dev`, each round that an author plays of a page game is replayed, and kept in its logs/ folder."""

import asyncio
from contextlib import suppress
from itertools import count
from pathlib import Path

import msgspec
from aiohttp import web

from leaderboard.catalog import Game
from leaderboard.catalog.folder import Folder
from leaderboard.solo import page_logs
from leaderboard.solo.logs import Move
from leaderboard.web.app_keys import VERIFIER
from leaderboard.web.bodies import Body, json_response, read_json
from leaderboard.web.problems import Problem
from rules.contract import BadSetup
from verifier.client import ReplayAccept, ReplayReject, RequestRefused

MOST_BYTES = 32 << 20


class Played(Body):
    seed: int
    options: dict[str, str]
    moves: list[Move]
    score: int | None


async def post_round(game: Game, folder: Folder, request: web.Request) -> web.Response:
    # A page on another site can send no JSON without asking, and this route writes files.
    if request.content_type != "application/json":
        raise Problem(415, "Send the round as application/json.")
    played = await read_json(request, Played, MOST_BYTES)
    try:
        setup: dict[str, int | str] = {"seed": played.seed, **game.choose(played.options)}
    except BadSetup as error:
        raise Problem(400, str(error)) from error
    try:
        verdict = await request.app[VERIFIER].replay(game.name, played.moves, frames=False, **setup)
        fault = _fault(verdict, played.score)
    except RequestRefused as refusal:
        fault = refusal.detail
    # A round with no score pins nothing, and one with no input is any visit to the page.
    is_worth_keeping = fault or (played.score is not None and page_logs.inputs(played.moves))
    saved: dict[str, object] = {"game": game.name, "rules_hash": folder.rules.hash, **setup}
    saved |= {"score": played.score, "moves": played.moves}
    kept = await asyncio.to_thread(_keep, folder.path, saved) if is_worth_keeping else None
    return json_response({"fault": fault, "kept": kept})


def _fault(verdict: ReplayAccept | ReplayReject, score: int | None) -> str | None:
    if isinstance(verdict, ReplayReject):
        return None if verdict.rule == "unfinished" and score is None else verdict.detail
    if (tick := verdict.signals.get("diverged_at_tick")) is not None:
        return f"The replay has the same score, but differs by frame {tick}."
    return None if verdict.score == score else f"The replay scores {verdict.score}, and the page {score}."


def _keep(folder: Path, saved: object) -> str:
    try:
        (folder / "logs").mkdir(exist_ok=True)
        for number in count(1):
            name = f"logs/played-{number}.json"
            with suppress(FileExistsError), (folder / name).open("xb") as file:
                file.write(msgspec.json.encode(saved) + b"\n")
                break
    except OSError as error:
        raise Problem(409, f"The round cannot be kept in {folder / 'logs'}: {error.strerror}.") from error
    return name
