"""Whether what a ruleset declares about itself can be served."""

import re
from collections.abc import Sequence

from rules.contract import Ruleset, SetupField

# A name goes into the signed message and into metric labels, so it is short, plain ASCII.
GAME_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,31}/[1-9][0-9]{0,3}")
FIELD_NAME = re.compile(r"[a-z][a-z0-9_]{0,31}")

# Setup fields stand beside these in requests, tickets and verdicts.
PROTOCOL_FIELDS = frozenset(
    {"game", "wallet", "opponent", "audience", "issued_at", "expires_at", "message_template"}
    | {"ticket", "ticket_id", "moves", "frames", "seal", "signature", "opponent_signature"}
    | {"verdict", "score", "opponent_score", "outcome", "signals", "log_hash", "witnessed", "accepted_at"}
    | {"reason", "detail", "move", "rule", "board", "expected_message", "retry_after_ms", "accepted"}
    | {"user", "opponent_user", "context", "rules_hash", "secret", "secret_hash"}
)


def declaration_fault(ruleset: Ruleset) -> str | None:
    """The first thing wrong with a ruleset's name, players, clock or setup fields."""
    name, players, clock_ms = (getattr(ruleset, part, None) for part in ("name", "players", "clock_ms"))
    if not isinstance(name, str) or not GAME_NAME.fullmatch(name) or name[0].isdigit():
        return f"its name must be a lower-case word and a version, like chess/1, and is {name!r}"
    if type(players) is not int or players not in (1, 2):
        return f"its players must be 1 or 2, and is {players!r}"
    if type(clock_ms) is not int or clock_ms <= 0:
        return f"its clock_ms must be a whole number above 0, and is {clock_ms!r}"
    return _setup_fault(ruleset.setup_fields)


def _setup_fault(fields: object) -> str | None:
    if not isinstance(fields, Sequence) or not all(isinstance(field, SetupField) for field in fields):
        return f"its setup_fields must be a sequence of rules.SetupField, and is {fields!r}"
    names = [field.name for field in fields]
    for field in fields:
        if not isinstance(field.name, str) or not FIELD_NAME.fullmatch(field.name):
            return f"its setup field {field.name!r} must have a lower-case name, like board_size"
        if field.name in PROTOCOL_FIELDS:
            return f"its setup field {field.name!r} has a name that requests or verdicts already use"
        if names.count(field.name) > 1:
            return f"its setup field {field.name!r} is declared twice"
        if field.kind not in (int, str):
            return f"its setup field {field.name!r} must be of kind int or str"
    return None
