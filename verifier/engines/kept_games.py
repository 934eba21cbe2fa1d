"""Hidden games and matches under way, kept between moves so that only the new move runs the rules."""

import threading
from typing import NamedTuple

import msgspec

from rules.contract import IllegalMove, Log, Setup
from verifier.engines.calls import failures_of
from verifier.engines.folders import FolderGame, LiveGame, Look

MAX_KEPT_BYTES = 64 * 1024 * 1024
"""Of logs and views. Each process limits the states that it holds."""
MAX_KEPT_GAMES = 1_024


class _Kept(NamedTuple):
    live: LiveGame
    moves: int
    size_bytes: int


class KeptGames:
    """A cache for several threads. Any worker can rebuild a round from its log, so nothing rests on it."""

    def __init__(self) -> None:
        self._kept: dict[str, _Kept] = {}
        self._bytes = 0
        self._lock = threading.Lock()

    def look(
        self, game: FolderGame, setup: Setup, ticket_id: str, log: Log, age_ms: int | None = None
    ) -> Look | IllegalMove:
        """Give what the player sees after a log. A round is dropped after any fault."""
        with failures_of(game):
            live, played = self._resume(ticket_id, log) or (game.open(setup), 0)
            seen = live.play(log[played:], age_ms) or live.look()
        if isinstance(seen, IllegalMove) or seen.over:
            live.close()
        else:
            self._keep(ticket_id, _Kept(live, len(log), len(live.moves_json) + seen.size_bytes))
        return seen

    def close(self) -> None:
        with self._lock:
            while self._kept:
                self._remove(next(iter(self._kept))).live.close()

    def _resume(self, ticket_id: str, log: Log) -> tuple[LiveGame, int] | None:
        with self._lock:
            if ticket_id not in self._kept:
                return None
            kept = self._remove(ticket_id)
        # It may have played a move that lost to a rival, and must then never answer for this log.
        if kept.live.moves_json == msgspec.json.encode(log[: kept.moves]):
            return kept.live, kept.moves
        kept.live.close()
        return None

    def _keep(self, ticket_id: str, kept: _Kept) -> None:
        with self._lock:
            if ticket_id in self._kept:
                self._remove(ticket_id).live.close()
            self._kept[ticket_id] = kept
            self._bytes += kept.size_bytes
            while self._bytes > MAX_KEPT_BYTES or len(self._kept) > MAX_KEPT_GAMES:
                self._remove(next(iter(self._kept))).live.close()

    def _remove(self, ticket_id: str) -> _Kept:
        kept = self._kept.pop(ticket_id)
        self._bytes -= kept.size_bytes
        return kept
