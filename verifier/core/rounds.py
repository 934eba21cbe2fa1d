"""A round's life, and the order in which things are decided: its ticket, its moves, its seal and its verdict.

The ledger and the runner are handed in, and the time is an argument.
"""

import secrets
from functools import partial
from typing import Any

import msgspec

from rules.contract import IllegalMove, Log, Replay
from verifier.core import hidden, issue, rejects
from verifier.core.arrivals import Arrivals
from verifier.core.claims import Accepted, Claimed, Pending, make_claim, remember_until_ms, replay_in
from verifier.core.judge import Judgement
from verifier.core.setups import read_request, with_secret
from verifier.core.terms import Terms
from verifier.crypto.seals import Seals
from verifier.crypto.tickets import Ticket, Tickets
from verifier.engines import calls
from verifier.engines.catalog import is_hidden, max_moves, rules_hash
from verifier.engines.folders import FolderGame, Look
from verifier.engines.runner import Runner, is_dear
from verifier.ledger.contract import Entry, Ledger, Played, Take
from verifier.protocol.limits import Limits, check_length
from verifier.protocol.messages import log_digest, message_template, round_digest
from verifier.protocol.problems import Conflict, Forbidden, Problem
from verifier.protocol.schema import (
    IssuedTicket,
    LogSoFar,
    MatchView,
    Reject,
    Seal,
    Submission,
    TicketRequest,
    View,
)


class Rounds:
    def __init__(
        self, terms: Terms, limits: Limits, tickets: Tickets, seals: Seals, ledger: Ledger, runner: Runner
    ) -> None:
        self._terms, self._tickets, self._seals = terms, tickets, seals
        self._ledger, self._runner = ledger, runner
        self._arrivals = Arrivals(ledger, runner)
        self._rules_hashes = {name: rules_hash(game) for name, game in terms.catalog.items()}
        self._max_moves = limits.moves

    async def issue(self, fields: dict[str, Any], now_ms: int, audience: str) -> IssuedTicket:
        terms, ticket_id = self._terms, secrets.token_hex(16)
        game, request = read_request(fields, TicketRequest, terms.catalog)
        wallet, opponent = issue.players(request, game, terms)
        context = issue.context_of(request)
        asked, seed = issue.setup_and_seed(request, game, terms)
        seed = secrets.randbits(32) if seed is None else seed
        secret = issue.chosen_secret(request, game)
        ticket = Ticket(
            id=ticket_id,
            game=game.name,
            wallet=wallet,
            opponent=opponent,
            setup=await self._runner.make_setup(game, asked, seed, wallet),
            issued_at_ms=now_ms,
            expires_at_ms=now_ms + game.clock_ms + terms.grace_ms,
            stamp=self._ledger.stamp(ticket_id),
            context=context,
            rules_hash=rules_hash(game),
            secret_hash=self._tickets.new_secret_hash(ticket_id, secret) if is_hidden(game) else None,
            audience=None if audience == terms.audience else audience,
            locked_secret=self._tickets.lock_secret(ticket_id, secret) if secret else None,
        )
        return IssuedTicket(
            ticket=self._tickets.write(ticket),
            ticket_id=ticket.id,
            game=ticket.game,
            wallet=ticket.wallet,
            opponent=ticket.opponent,
            setup=ticket.setup,
            issued_at=ticket.issued_at_ms,
            expires_at=ticket.expires_at_ms,
            message_template=message_template(ticket.game, audience),
            context=ticket.context,
            rules_hash=ticket.rules_hash,
            secret_hash=ticket.secret_hash,
        )

    async def seal(self, request: LogSoFar, now_ms: int, vouched_at_ms: int | None = None) -> Seal:
        if vouched_at_ms is not None:
            self._require_trust("vouch for a time")
        ticket = self._read_ticket(request)
        if ticket is None:
            raise Problem(f"The `ticket` is no ticket of the verifier for {self._terms.audience}.")
        if ticket.has_expired(now_ms):
            if await self._awaited_round(ticket):
                raise Conflict("The `ticket` has expired, and a round that came in time awaits its verdict.")
            raise Problem("The `ticket` has expired.")
        if vouched_at_ms is not None and vouched_at_ms < ticket.issued_at_ms:
            raise Problem("`Vouched-At` is before the ticket was issued. Give Unix milliseconds.")
        return Seal(self._seals.write(_digest_of(request), min(now_ms, vouched_at_ms or now_ms)))

    async def move(self, request: LogSoFar, now_ms: int) -> View | MatchView | Reject:
        """Show what follows a log. An open match has nothing to give away, so nothing of it is stored."""
        ticket, log = self._read_ticket(request), request.moves
        if ticket is None:
            return rejects.ticket_invalid(self._terms.audience)
        game = self._terms.catalog[ticket.game]
        if not (isinstance(game, FolderGame) and (game.manifest.hidden or game.players == 2)):
            raise Problem(
                f"{ticket.game} is no hidden game and no folder for two: play it, and post the whole log."
            )
        check_length(log, max_moves(game))
        if game.manifest.hidden:
            seen = await self._take(game, ticket, log, now_ms)
        elif ticket.has_expired(now_ms):
            return rejects.ticket_expired(ticket, now_ms)
        else:
            seen = await self._look(game, ticket, log, now_ms)
        return seen if isinstance(seen, Reject) else _shown(seen)

    async def _take(self, game: FolderGame, ticket: Ticket, log: Log, now_ms: int) -> Look | Reject:
        """Take a hidden game's next move, and only then give what follows it."""
        taken = await self._played(ticket)
        if ticket.has_expired(now_ms) and not (taken and taken.closed):
            return rejects.ticket_expired(ticket, now_ms)
        if taken is None:
            return rejects.ticket_void(ticket, None)
        hidden.check_goes_on(log, taken)
        is_new = len(log) > taken.count
        if is_new and (reject := hidden.time_fault(log, ticket, game.manifest, now_ms)):
            return reject

        seen = await self._look(game, ticket, log, now_ms)
        if is_new and not isinstance(seen, Reject):
            life = ticket.id, ticket.issued_at_ms, remember_until_ms(ticket)
            taken = await self._ledger.take(
                Take(*life, taken.digest, len(log), log_digest(log), stamp=ticket.stamp)
            )
            if taken is None:
                return rejects.ticket_void(ticket, None)
            hidden.check_was_taken(log, taken)
        return seen

    async def _look(self, game: FolderGame, ticket: Ticket, log: Log, now_ms: int) -> Look | Reject:
        setup = with_secret(ticket.setup, self._tickets.secret_of(ticket))
        age_ms = now_ms - ticket.issued_at_ms
        seen = await self._runner.look(game, setup, log, ticket.wallet, ticket.id, age_ms)
        return rejects.illegal_move(ticket, seen) if isinstance(seen, IllegalMove) else seen

    async def judge(
        self, submission: Submission, key: str | None, now_ms: int, *, relayed: bool
    ) -> Claimed | Pending | Reject:
        """Give the first reason to reject, or claim the ticket without waiting. Retries share a `key`."""
        if relayed:
            self._require_trust("witness a match")
        ticket = self._read_ticket(submission)
        if ticket is None:
            return rejects.ticket_invalid(self._terms.audience)
        if ticket.has_user:
            self._require_trust("post for a `user`")

        game, entry = self._terms.catalog[ticket.game], None
        if ticket.has_expired(now_ms):
            # The note goes only once the accept is there, so in this order one of the two is seen.
            came_in_time = await self._awaited_round(ticket) == _digest_of(submission)
            if not (entry := await self._ledger.find(ticket.id)) and not came_in_time:
                return rejects.ticket_expired(ticket, now_ms)

        secret, log = self._tickets.secret_of(ticket), submission.moves
        terms = self._terms.for_ticket(ticket)
        judgement = Judgement(submission, ticket, terms, relayed=relayed, secret=secret)
        if reject := judgement.before_replay():
            return reject
        if secret and (reject := hidden.untaken_fault(log, ticket, await self._played(ticket))):
            return reject
        if is_dear(game):
            return Pending(partial(self._judge_dear, judgement, key, now_ms))
        return self._claim(judgement, calls.replay(game, judgement.setup, log), key, now_ms, entry)

    async def _judge_dear(self, judgement: Judgement, key: str | None, now_ms: int) -> Accepted | Reject:
        """A round is judged as of its arrival, however long it waits."""
        ticket, log = judgement.ticket, judgement.submission.moves
        came_at_ms = min(now_ms, ticket.expires_at_ms)
        entry = await self._ledger.find(ticket.id)
        async with self._arrivals.noted(ticket, judgement.digest, now_ms):
            played = (entry and replay_in(entry, judgement.log_hash())) or await self._runner.replay_once(
                judgement.game,
                judgement.setup,
                log,
                ticket.wallet,
                judgement.digest,
                came_at_ms - ticket.issued_at_ms,
            )
            judged = self._claim(judgement, played, key, came_at_ms, entry)
            return judged if isinstance(judged, Reject) else await judged.verdict()

    def _claim(
        self,
        judgement: Judgement,
        played: Replay | IllegalMove,
        key: str | None,
        now_ms: int,
        entry: Entry | None,
    ) -> Claimed | Reject:
        verdict = judgement.after_replay(played, now_ms)
        if isinstance(verdict, Reject):
            return verdict
        claim = make_claim(verdict, judgement, key)
        # Logs that wait for the ledger push each other out of the CPU's cache, at a third of a check each.
        kept = judgement.submission.moves if verdict.secret else ()
        return Claimed(judgement.ticket, kept, verdict, claim.claim_id, entry or self._ledger.claim(claim))

    async def _awaited_round(self, ticket: Ticket) -> str:
        return await self._arrivals.awaited_round(ticket) if is_dear(self._terms.catalog[ticket.game]) else ""

    def _read_ticket(self, request: LogSoFar | Submission) -> Ticket | None:
        """Give the request's ticket, if it is ours and for rules that are on offer."""
        check_length(request.moves, self._max_moves)
        request.ticket = request.ticket.strip()
        ticket = self._tickets.read(request.ticket)
        return ticket if ticket and self._rules_hashes.get(ticket.game, "") == ticket.rules_hash else None

    async def _played(self, ticket: Ticket) -> Played | None:
        return await self._ledger.played(
            ticket.id, ticket.issued_at_ms, remember_until_ms(ticket), ticket.stamp
        )

    def _require_trust(self, act: str) -> None:
        if not self._terms.trusts_host:
            raise Forbidden(f"Only a trusted host may {act}. Start the verifier with VERIFIER_TOKEN.")


def _shown(seen: Look) -> View | MatchView:
    view = msgspec.Raw(seen.view_json)
    if not (match := seen.match):
        return View(view, seen.over, seen.score)
    views = [msgspec.Raw(each or "null") for each in match.views]
    scores = [match.outcome.score, match.outcome.opponent_score]
    return MatchView(views, view, list(match.turn), seen.over, scores, match.outcome)


def _digest_of(request: LogSoFar | Submission) -> str:
    return round_digest(request.ticket, msgspec.json.encode(request.moves))
