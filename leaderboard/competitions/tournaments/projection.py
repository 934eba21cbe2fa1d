"""Ties each accept to the pairing that its context names, which is verified from then on."""

import logging
from dataclasses import dataclass

from leaderboard.accepts.records import Record
from leaderboard.competitions.tournaments import due, games, store
from leaderboard.competitions.tournaments.pairing import CONTEXT_PREFIX, result_of
from leaderboard.storage import Connection

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class TournamentProjection:
    game: str

    @property
    def name(self) -> str:
        return f"{self.game} tournaments"

    def count(self, db: Connection, entry_id: int, record: Record) -> None:
        verdict, context = record.verdict, record.verdict.context or ""
        if not context.startswith(CONTEXT_PREFIX) or (found := store.pairing(db, context)) is None:
            return
        tournament = store.locked(db, found.tournament)
        game = due.game(db, context)
        if game and game.match and game.match.has_result:  # The accept is ahead of the driver.
            games.decide(db, game.pairing, result_of(game.match.outcome.result), walkover=False)
        pairing = store.pairing(db, context) or found
        stored = (tournament.game, *pairing.players, pairing.result)
        accepted = (self.game, verdict.wallet, verdict.opponent, result_of(verdict.outcome.result))
        if stored == accepted and not (pairing.walkover or pairing.ticket_id):
            store.change_pairing(db, tournament, pairing, ticket_id=verdict.ticket_id)
        elif tournament.phase != "cancelled":
            log.warning("The accept %s is not that of %s as it was played here.", verdict.ticket_id, context)
