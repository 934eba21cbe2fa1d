"""The requests that carry a round's log, and the limits on them."""

from typing import Annotated, Any, TypeVar

from aiohttp import web
from msgspec import Meta, field

from leaderboard.catalog import Game
from leaderboard.web.bodies import MAX_BODY_BYTES, Body, read_json
from leaderboard.web.limits import limit
from leaderboard.web.problems import Problem

MAX_REPORT_MOVES = 1_000
LONG_BODY_BYTES = 256 * 1024
_NUMBER_BYTES = len(f"{-(2**53)},")

Move = Annotated[list[Annotated[int, Meta(gt=-(2**53), lt=2**53)]], Meta(min_length=1)]
Count = Annotated[int, Meta(ge=0, lt=2**53)]


class LogSoFar(Body):
    ticket: str
    moves: list[Move]

    def __post_init__(self) -> None:
        self.ticket = self.ticket.strip()


class Report(LogSoFar):
    first: Count = field(name="from", default=0)
    """How many moves of the log come before these."""


class FinishedLog(LogSoFar):
    duration_ms: Count | None = None
    """Where the game ended before its clock."""


class Post(FinishedLog, kw_only=True):
    score: int
    signature: Any
    seal: str | None = None


L = TypeVar("L", bound=LogSoFar)


async def read_log(game: Game, request: web.Request, shape: type[L]) -> L:
    most_moves = min(game.max_moves, MAX_REPORT_MOVES) if shape is Report else game.max_moves
    most_bytes = max(MAX_BODY_BYTES, most_moves * (game.move_numbers * _NUMBER_BYTES + 2) + 4096)
    if most_bytes > LONG_BODY_BYTES and not 0 < (request.content_length or 0) <= LONG_BODY_BYTES:
        limit(request, "long logs")
    body = await read_json(request, shape, most_bytes)
    if len(body.moves) > most_moves or any(len(move) > game.move_numbers for move in body.moves):
        raise Problem(400, f"`moves` holds at most {most_moves} moves of {game.move_numbers} numbers.")
    if isinstance(body, Report) and body.first + len(body.moves) > game.max_moves:
        raise Problem(400, f"A log holds at most {game.max_moves} moves.")
    if isinstance(body, Report) and not all(0 <= move[0] <= game.end_tick for move in body.moves):
        raise Problem(400, f"A move's first number is its tick, from 0 to {game.end_tick}.")
    return body
