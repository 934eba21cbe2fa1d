"""What a ticket may be issued for: its players, its context, and its seed or secret."""

import re

from rules.contract import Ruleset, Setup
from rules.seeds import MAX_SEED, is_seed
from verifier.core.setups import asked_setup
from verifier.core.terms import Terms
from verifier.crypto.wallet import address_field
from verifier.engines.catalog import is_hidden
from verifier.engines.folders import SECRET
from verifier.protocol.problems import Forbidden, Problem
from verifier.protocol.schema import USER_PREFIX, TicketRequest

_USER = re.compile(r"[!-~]{1,128}")
_CONTEXT = re.compile(r"[ -~]{1,128}")


def players(request: TicketRequest, game: Ruleset, terms: Terms) -> tuple[str, str | None]:
    holder = _player("wallet", request.wallet, "user", request.user, terms)
    opponent = _player("opponent", request.opponent, "opponent_user", request.opponent_user, terms)
    if holder is None:
        raise Problem("Give the player's `wallet`, or a `user` for a player who has none.")
    if game.players == 1 and opponent:
        raise Problem(f"{game.name} is for one player: leave `opponent` out.")
    if game.players == 2 and not opponent:
        raise Problem(f"{game.name} is for two players: give the other's wallet as `opponent`.")
    if holder == opponent:
        raise Problem("A wallet cannot play itself: `opponent` must differ from `wallet`.")
    return holder, opponent


def context_of(request: TicketRequest) -> str | None:
    if request.context and not _CONTEXT.fullmatch(request.context):
        raise Problem("The field `context` must be at most 128 printable ASCII characters.")
    return request.context or None


def setup_and_seed(request: TicketRequest, game: Ruleset, terms: Terms) -> tuple[Setup, int | None]:
    """Give what the game is asked for, and the seed if the host chose one."""
    fields = dict(request.setup)
    own = next((field for field in game.setup_fields if field.name == "seed"), None)
    seed = fields.pop("seed", None) if request.context and (own is None or own.drawn) else None
    if is_hidden(game) and request.setup.get("seed") is not None:
        raise Problem(f"{game.name} is a hidden game, so it has no `seed` that could be chosen.")
    asked = asked_setup(terms.catalog, game, fields, for_ticket=True)
    if seed is None:
        return asked, None
    if not any(field.drawn for field in game.setup_fields):
        raise Problem(f"{game.name} has no chance in it: leave `seed` out.")
    if not is_seed(seed):
        raise Problem(f"The field `seed` must be a whole number from 0 to {MAX_SEED}.")
    return {**asked, "seed": seed} if own and own.kind is int else asked, seed


def chosen_secret(request: TicketRequest, game: Ruleset) -> str | None:
    if not (secret := (request.secret or "").strip().lower()):
        return None
    if not is_hidden(game):
        raise Problem(f"{game.name} is no hidden game: leave `secret` out.")
    if not request.context:
        raise Problem(
            "The verifier draws a ticket's `secret`, so a request may not give it without a `context`."
        )
    if not SECRET.fullmatch(secret):
        raise Problem("The field `secret` must be 64 hex digits.")
    return secret


def _player(field: str, wallet: str | None, user_field: str, user: str | None, terms: Terms) -> str | None:
    if not user:
        return address_field(field, wallet) if wallet else None
    if not terms.trusts_host:
        raise Forbidden(
            f"Only a trusted host may name a `{user_field}`. Start the verifier with VERIFIER_TOKEN."
        )
    if wallet:
        raise Problem(f"Give `{field}` or `{user_field}`, not both.")
    if not _USER.fullmatch(user):
        raise Problem(f"The field `{user_field}` must be 1 to 128 printable ASCII characters with no space.")
    return USER_PREFIX + user
