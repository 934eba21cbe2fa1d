"""Matches in the database. Any process may save a step, if nobody has since the version that it read."""

import secrets
from collections.abc import Callable, Sequence

import msgspec
from msgspec import Struct
from msgspec.structs import asdict
from sqlalchemy import bindparam, delete, func, insert, select, update

from leaderboard.live.events import Announce, AppendMove, Effect
from leaderboard.live.match import Match, StoredMatch
from leaderboard.live.step import wake_at
from leaderboard.live.tables import MATCHES, MOVES, SEATS
from leaderboard.storage import Connection, lock, publish
from rules import Log

Listener = Callable[[Connection, Match], None]

_SAVE = update(MATCHES).where(MATCHES.c.id == bindparam("match"), MATCHES.c.version == bindparam("read"))
_APPEND = insert(MOVES)
_NEWER = select(MATCHES.c.version, MATCHES.c.state).where(
    MATCHES.c.id == bindparam("match"), MATCHES.c.version > bindparam("known")
)
_MOVES_FROM = (
    select(MOVES.c.move)
    .where(MOVES.c.match_id == bindparam("match"), MOVES.c.number >= bindparam("first"))
    .order_by(MOVES.c.number)
)
_ITS_SEATS = SEATS.c.wallet.in_(bindparam("wallets", expanding=True)) & (
    SEATS.c.match_id == bindparam("match")
)
_STOP_PLAYING = update(SEATS).where(_ITS_SEATS).values(playing=False)
_DROP_SEATS = delete(SEATS).where(_ITS_SEATS)
_DUE = select(MATCHES.c.id, MATCHES.c.version).where(MATCHES.c.wake_at <= bindparam("now"))


class Update(Struct):
    version: int
    match: StoredMatch
    moves: list[list[int]]
    """Those that the reader lacked."""


def new_id() -> str:
    # Hex, since chat apps cut a link short at a final dash or underscore.
    return secrets.token_hex(8)


def channel(match_id: str) -> str:
    """Where each new version of a match is published."""
    return f"match:{match_id}"


def start(db: Connection, match: Match, invitation_id: str | None = None) -> bool:
    """Store a new match, unless one of its players is playing another."""
    lock(db, "match seats")
    busy = select(SEATS.c.wallet).where(SEATS.c.wallet.in_(match.wallets), SEATS.c.playing)
    if db.execute(busy).first():
        return False
    insert_match(db, match, [], match.ticket.received_at, invitation_id)
    return True


def insert_match(
    db: Connection, match: StoredMatch, moves: Log, started_at: int, invitation_id: str | None
) -> None:
    fixed = {"id": match.id, "game": match.game, "started_at": started_at, "invitation_id": invitation_id}
    db.execute(insert(MATCHES), {**fixed, "version": 1, **_columns(match)})
    if moves:
        db.execute(_APPEND, [_move_row(match, number, move) for number, move in enumerate(moves)])
    if not match.closed:
        seat = {"match_id": match.id, "playing": not match.has_result}
        db.execute(insert(SEATS), [{"wallet": wallet, **seat} for wallet in match.wallets])


def save(
    db: Connection, match: Match, read_version: int, effects: Sequence[Effect], listeners: Sequence[Listener]
) -> bool:
    row = {"match": match.id, "read": read_version, "version": read_version + 1, **_columns(match)}
    if not db.execute(_SAVE, row).rowcount:
        return False
    for effect in effects:
        if isinstance(effect, AppendMove):
            db.execute(_APPEND, _move_row(match, effect.index, effect.move))
        elif isinstance(effect, Announce):
            seats = {"wallets": match.wallets, "match": match.id}
            db.execute(_DROP_SEATS if match.closed else _STOP_PLAYING, seats)
            for listener in listeners:
                listener(db, match)
    publish(db, channel(match.id), str(read_version + 1))
    return True


def read(db: Connection, match_id: str, known_version: int = 0, known_moves: int = 0) -> Update | None:
    """The match, if it has a later version than the one that is known."""
    row = db.execute(_NEWER, {"match": match_id, "known": known_version}).first()
    if row is None:
        return None
    moves = db.scalars(_MOVES_FROM, {"match": match_id, "first": known_moves})
    return Update(row.version, decode(row.state), [msgspec.json.decode(move) for move in moves])


def due(db: Connection, now_ms: int) -> dict[str, int]:
    """The version of each match that needs a tick."""
    return {row.id: row.version for row in db.execute(_DUE, {"now": now_ms})}


def running(db: Connection, games: Sequence[str]) -> Sequence[str]:
    """These games' matches that are being played, and whose clocks run."""
    seated = MATCHES.c.id.in_(select(SEATS.c.match_id).where(SEATS.c.playing))
    chosen = select(MATCHES.c.id).filter_by(status="playing").where(MATCHES.c.game.in_(games), seated)
    return db.scalars(chosen.where(MATCHES.c.wake_at > 0)).all()


def holds_players(db: Connection, match_id: str) -> bool:
    return db.scalar(select(SEATS.c.wallet).filter_by(match_id=match_id, playing=True).limit(1)) is not None


def free_players(db: Connection, match_id: str) -> None:
    db.execute(update(SEATS).filter_by(match_id=match_id, playing=True).values(playing=False))


def count_playing(db: Connection) -> int:
    return db.execute(select(func.count()).where(SEATS.c.playing)).scalar_one() // 2


def decode(state: bytes) -> StoredMatch:
    return msgspec.json.decode(state, type=StoredMatch)


def _columns(match: StoredMatch) -> dict[str, object]:
    fields = asdict(match)
    fields.pop("position", None)
    return {"status": match.status, "wake_at": wake_at(match), "state": msgspec.json.encode(fields)}


def _move_row(match: StoredMatch, number: int, move: Sequence[int]) -> dict[str, object]:
    return {"match_id": match.id, "number": number, "move": msgspec.json.encode(move).decode()}
