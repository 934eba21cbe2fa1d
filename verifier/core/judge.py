"""The verdict on a finished game: a pure function of a submission, its ticket, the terms and the time."""

from hashlib import sha256

import msgspec

from rules.contract import IllegalMove, Outcome, Replay
from verifier.core import rejects, resignations
from verifier.core.setups import with_secret
from verifier.core.terms import Terms
from verifier.crypto.signatures import SignatureFault, check_signature
from verifier.crypto.tickets import Ticket
from verifier.engines import calls
from verifier.engines.catalog import max_moves, takes_seals
from verifier.protocol.limits import check_length
from verifier.protocol.messages import round_digest, score_message
from verifier.protocol.problems import Problem
from verifier.protocol.schema import Accept, Reject, Submission, is_user


class Judgement:
    """All that can be decided without the ledger, in two halves, since the replay may run elsewhere."""

    __slots__ = (
        "_relayed",
        "_secret",
        "digest",
        "game",
        "log_json",
        "setup",
        "submission",
        "terms",
        "ticket",
    )

    def __init__(
        self,
        submission: Submission,
        ticket: Ticket,
        terms: Terms,
        *,
        relayed: bool,
        secret: str | None = None,
    ) -> None:
        """`relayed` is the host's word that it relayed and timed the match itself."""
        self.submission, self.ticket, self.terms = submission, ticket, terms
        self._relayed, self._secret = relayed, secret
        self.game = terms.catalog[ticket.game]
        self.setup = with_secret(ticket.setup, secret)
        check_length(submission.moves, max_moves(self.game))
        if submission.opponent_score == 0 and not ticket.opponent:
            submission.opponent_score = None  # a typed language's number that was not set
        _check_players(submission, ticket, relayed)
        if submission.resignation:
            resignations.check_game(self.game)
        self.log_json = msgspec.json.encode(submission.moves)
        self.digest = round_digest(submission.ticket, self.log_json)

    def decide_here(self, now_ms: int) -> Accept | Reject:
        return self.before_replay() or self.after_replay(
            calls.replay(self.game, self.setup, self.submission.moves), now_ms
        )

    def before_replay(self) -> Reject | None:
        submission, ticket = self.submission, self.ticket
        signers: list[tuple[str, str, int | None, object]]
        signers = [("signature", ticket.wallet, submission.score, submission.signature)]
        if opponent := ticket.opponent:
            signers += [
                ("opponent_signature", opponent, submission.opponent_score, submission.opponent_signature)
            ]
        if resignation := submission.resignation:
            if reject := resignations.signature_fault(resignation, ticket, self.terms.audience):
                return reject
            if signers[resignation.seat][-1] is None:  # It stands for that player's signature of the result.
                del signers[resignation.seat]
        if self._relayed:
            # One player is enough, so a loser cannot hold the result up, but each signature must be right.
            given = [each for each in signers if each[-1] is not None or is_user(each[1])]
            signers = given if given or resignation else signers
        for field, wallet, score, signature in signers:
            if is_user(wallet):
                setattr(submission, field, None)  # nothing checks it, so no record may show it
                continue
            claimed = "{score}" if score is None else score
            message = score_message(claimed, ticket.game, self.terms.audience, self.digest)
            checked = check_signature(wallet, message, signature)
            if isinstance(checked, SignatureFault):
                return rejects.bad_signature(ticket, checked.detail(field, wallet), message)
            setattr(submission, field, checked)  # for the record, with nothing of the wallet's around it
        return None

    def after_replay(self, played: Replay | IllegalMove, now_ms: int) -> Accept | Reject:
        """An accept counts once the ledger holds it."""
        ticket = self.ticket
        if isinstance(played, IllegalMove):
            return rejects.illegal_move(ticket, played)
        outcome = played.outcome
        if resignation := self.submission.resignation:
            ended = resignations.outcome_of(resignation, self.game, ticket, self.submission.moves)
            if isinstance(ended, IllegalMove):
                return rejects.illegal_move(ticket, ended)
            outcome = ended
        if reject := _score_fault(self.submission, ticket, outcome) or self._time_fault(outcome, now_ms):
            return reject
        return Accept(
            score=outcome.score,
            opponent_score=outcome.opponent_score if ticket.opponent else None,
            ticket_id=ticket.id,
            game=ticket.game,
            wallet=ticket.wallet,
            opponent=ticket.opponent,
            setup=ticket.setup,
            accepted_at=now_ms,
            witnessed=self._relayed or ticket.has_user,
            outcome=outcome,
            signals=played.signals,
            log_hash=self.log_hash(),
            context=ticket.context,
            rules_hash=ticket.rules_hash,
            secret=self._secret,
            stats=played.stats,
        )

    def _time_fault(self, outcome: Outcome, now_ms: int) -> Reject | None:
        ticket, rule, seal = self.ticket, self.terms.seal_rule, self.submission.seal
        ended_at_ms = ticket.issued_at_ms + outcome.duration_ms
        if now_ms < ended_at_ms:
            return rejects.too_early(ticket, outcome, ended_at_ms - now_ms)
        if rule is None or self._relayed or not takes_seals(self.game):
            return None
        if seal is None:
            return rejects.seal_required(ticket, outcome)
        sealed_at_ms = rule.seals.sealed_at_ms(seal, self.digest)
        if sealed_at_ms is None:
            return rejects.seal_of_another_round(ticket, outcome)
        if abs(sealed_at_ms - ended_at_ms) > rule.within_ms:
            return rejects.seal_out_of_time(ticket, outcome, sealed_at_ms - ended_at_ms, rule.within_ms)
        return None

    def log_hash(self) -> str:
        """Name a game as it was played, whoever played it."""
        played_with = [self.setup.get(field.name) for field in self.game.setup_fields if not field.cosmetic]
        if self._secret:
            played_with.append(self._secret)
        return sha256(msgspec.json.encode([self.game.name, *played_with]) + self.log_json).hexdigest()


def _check_players(submission: Submission, ticket: Ticket, relayed: bool) -> None:
    """Refuse a request that speaks of other players than its ticket has."""
    if ticket.opponent:
        if submission.opponent_score is None and submission.opponent_signature is not None:
            raise Problem("`opponent_signature` needs the `opponent_score` that it signs.")
    elif relayed:
        raise Problem(f"{ticket.game} is for one player, so there is no match to witness. Use /v1/verify.")
    elif submission.opponent_score is not None or submission.opponent_signature is not None:
        raise Problem(
            f"{ticket.game} is for one player: leave out `opponent_score` and `opponent_signature`."
        )


def _score_fault(submission: Submission, ticket: Ticket, outcome: Outcome) -> Reject | None:
    if submission.score != outcome.score:
        return rejects.score_mismatch(ticket, outcome, "score", submission.score, outcome.score)
    claimed = submission.opponent_score
    if claimed is not None and claimed != outcome.opponent_score:
        return rejects.score_mismatch(ticket, outcome, "opponent_score", claimed, outcome.opponent_score)
    return None
