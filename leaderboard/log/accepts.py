"""The leaves of accepts."""

from dataclasses import dataclass
from hashlib import sha256

import msgspec

from leaderboard.accepts.access import Contexts
from leaderboard.accepts.records import Record
from leaderboard.log import leaves, store
from leaderboard.log.aliases import Aliases
from leaderboard.ratings.meetings import in_tournament, is_unplayed
from leaderboard.storage import Connection


@dataclass(frozen=True)
class LogProjection:
    """Logs a game's entries."""

    game: str
    contexts: Contexts

    @property
    def name(self) -> str:
        return f"{self.game} log"

    def count(self, db: Connection, entry_id: int, record: Record) -> None:
        store.append(db, *self.leaf_for(db, record, store.aliases(db)))

    def leaf_for(self, db: Connection, record: Record, aliases: Aliases) -> tuple[leaves.Leaf, str | None]:
        leaf, context = leaf_of(record, aliases), record.verdict.context
        if leaf.opponent or context is None or self.contexts.event(db, context):
            return leaf, leaf.ticket_id
        return leaves.Elsewhere(
            game=leaf.game, accepted_at=leaf.accepted_at, log=leaf.log, moves=leaf.moves
        ), None


def leaf_of(record: Record, aliases: Aliases) -> leaves.Accept:
    verdict = record.verdict
    return leaves.Accept(
        ticket_id=verdict.ticket_id,
        game=verdict.game,
        player=aliases.of_player(verdict.wallet),
        opponent=verdict.opponent and aliases.of_player(verdict.opponent),
        context=None if verdict.context is None else aliases.of(verdict.context),
        room=record.room and aliases.of(record.room),
        in_tournament=in_tournament(verdict),
        unplayed=is_unplayed(record),
        score=verdict.score,
        stats=record.stats or msgspec.UNSET,
        result=verdict.outcome.result,
        accepted_at=verdict.accepted_at,
        log=aliases.of(verdict.log_hash),
        moves=len(msgspec.json.decode(record.moves, type=list[msgspec.Raw])),
        record=sha256(record.text).hexdigest(),
    )
