"""A replay with no ticket and no ledger."""

from typing import Any

import msgspec

from rules.contract import IllegalMove, Replay, Ruleset, Setup
from verifier.core.setups import asked_setup, read_request, with_secret
from verifier.engines import calls
from verifier.engines.catalog import Catalog, is_hidden, max_moves, rules_hash
from verifier.engines.folders import SECRET
from verifier.engines.runner import Runner
from verifier.protocol.limits import check_length
from verifier.protocol.problems import Problem
from verifier.protocol.schema import ReplayAccept, ReplayReject, ReplayRequest


class DryRun:
    def __init__(self, fields: dict[str, Any], catalog: Catalog) -> None:
        self.game, request = read_request(fields, ReplayRequest, catalog)
        check_length(request.moves, max_moves(self.game))
        if request.rules_hash and request.rules_hash != rules_hash(self.game):
            raise Problem(f"The `rules_hash` names other rules than those of {self.game.name} here.")
        self._asked: Setup = asked_setup(catalog, self.game, request.setup, for_ticket=False)
        self._secret = _secret(request, self.game)
        self.moves, self._frames = request.moves, bool(request.frames)

    def setup_here(self) -> Setup:
        return with_secret(calls.make_setup(self.game, self._asked, None), self._secret)

    def run_here(self) -> ReplayAccept | ReplayReject:
        return self._verdict(calls.replay(self.game, self.setup_here(), self.moves, self._frames))

    async def run_on(self, runner: Runner) -> ReplayAccept | ReplayReject:
        setup = with_secret(await runner.make_setup(self.game, self._asked, None), self._secret)
        return self._verdict(await runner.replay(self.game, setup, self.moves, self._frames))

    def _verdict(self, played: Replay | IllegalMove) -> ReplayAccept | ReplayReject:
        frames = played.frames if self._frames else None
        if isinstance(played, IllegalMove):
            fields: dict[str, Any] = msgspec.structs.asdict(played) | {"frames": frames}
            return ReplayReject(score=None, reason="illegal_move", **fields)
        return ReplayAccept(
            score=played.outcome.score,
            outcome=played.outcome,
            signals=played.signals,
            rules_hash=rules_hash(self.game),
            stats=played.stats,
            frames=frames,
        )


def _secret(request: ReplayRequest, game: Ruleset) -> str | None:
    secret = (request.secret or "").strip().lower()
    if not is_hidden(game):
        if secret:
            raise Problem(f"{game.name} is no hidden game: leave `secret` out.")
        return None
    if not SECRET.fullmatch(secret):
        raise Problem(f"{game.name} is a hidden game: give the `secret` of its accept, 64 hex digits.")
    return secret
