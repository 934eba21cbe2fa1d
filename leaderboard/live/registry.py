"""The matches that this process has in memory: those with a socket here, or with work in hand."""

from collections import Counter
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager

from leaderboard.catalog import Game
from leaderboard.identity.hidden import is_hidden
from leaderboard.identity.players import Player, find_players
from leaderboard.live import store
from leaderboard.live.live_match import LiveMatch, Services
from leaderboard.ratings.ladder import Ladder
from leaderboard.storage import Connection


class MatchRegistry:
    def __init__(self, services: Services, games: Mapping[str, Game]) -> None:
        self.services = services
        self.games = games
        self._matches: dict[str, LiveMatch] = {}
        self._users: Counter[str] = Counter()

    @property
    def in_memory(self) -> list[LiveMatch]:
        return list(self._matches.values())

    @asynccontextmanager
    async def open(self, match_id: str) -> AsyncIterator[LiveMatch | None]:
        """Any match of a game that is served here, however old, unless a review has hidden its result."""
        live = self._matches.get(match_id) or await self._load(match_id)
        if live is None:
            yield None
            return
        self._users[match_id] += 1
        try:
            yield live
        finally:
            self._users[match_id] -= 1
            if not self._users[match_id]:
                del self._users[match_id]
                self._matches.pop(match_id).close()

    async def _load(self, match_id: str) -> LiveMatch | None:
        found = await self.services.database.read(_find, match_id)
        if found and match_id not in self._matches:
            stored, players, ratings = found
            if game := self.games.get(stored.match.game):
                start = game.start(stored.match.setup)
                self._matches[match_id] = LiveMatch(self.services, stored, start, players, ratings)
        return self._matches.get(match_id)


def _find(
    db: Connection, match_id: str
) -> tuple[store.Update, tuple[Player, Player], list[int | None]] | None:
    if (stored := store.read(db, match_id)) is None:
        return None
    match = stored.match
    if match.closed and any(is_hidden(db, subject) for subject in (match.ticket.id, *match.wallets)):
        return None
    players = find_players(db, match.wallets)
    ratings = Ladder(match.game).ratings_of(db, match.wallets)
    return stored, (players[match.wallets[0]], players[match.wallets[1]]), [*map(ratings.get, match.wallets)]
