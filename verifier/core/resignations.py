"""A resignation from a built-in game, whose rules know of none.

It stands beside the log, and the player who gives up must have signed it. So no host can make one up, not
even in a match that it witnesses.
"""

from rules.catalog import BUILT_IN
from rules.contract import IllegalMove, Log, Outcome, Ruleset
from rules.resignation import resigned
from verifier.core import rejects
from verifier.crypto.signatures import SignatureFault, check_signature
from verifier.crypto.tickets import Ticket
from verifier.protocol.messages import message_template, resignation_to_sign
from verifier.protocol.problems import Problem
from verifier.protocol.schema import Reject, Resignation, is_user


def check_game(game: Ruleset) -> None:
    if game not in BUILT_IN or game.players != 2:
        raise Problem(f"Only a built-in game for two takes a `resignation`, and {game.name} is none.")


def signature_fault(resignation: Resignation, ticket: Ticket, audience: str) -> Reject | None:
    wallets = ticket.wallet, ticket.opponent or ""
    if is_user(wallet := wallets[resignation.seat]):
        resignation.signature = None  # nothing checks it, so no record may show it
        return None
    template = message_template(ticket.game, audience)
    message = resignation_to_sign(template, ticket.context or ticket.id, wallets)
    checked = check_signature(wallet, message, resignation.signature)
    if isinstance(checked, SignatureFault):
        return rejects.bad_signature(ticket, checked.detail("resignation.signature", wallet), message)
    resignation.signature = checked
    return None


def outcome_of(resignation: Resignation, game: Ruleset, ticket: Ticket, log: Log) -> Outcome | IllegalMove:
    played = game.replay(ticket.setup, log, frames=True)
    if isinstance(played, IllegalMove):
        return played
    last_ms, end_ms = played.frames[-1].at_ms if played.frames else 0, played.outcome.duration_ms
    if last_ms <= resignation.at_ms < end_ms:
        return resigned(played.outcome, resignation.seat, resignation.at_ms)
    detail = f"A resignation comes after the last move, at {last_ms} ms, and before the end, at {end_ms} ms."
    return IllegalMove(len(log), "resignation_out_of_time", detail, played.outcome.board)
