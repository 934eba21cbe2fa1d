"""The schemas of the OpenAPI document, in a form from which generators make true types."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any, TypeAlias

import msgspec

from rules.contract import Ruleset, SetupField
from rules.seeds import MAX_SEED
from verifier.engines.catalog import Catalog, describe_game, is_hidden, limits_of, max_moves, rules_hash
from verifier.protocol import schema

Json: TypeAlias = dict[str, Any]

_REFERENCE = "#/components/schemas/{name}"
_REQUESTS = {shape.__name__ for shape in schema.Request.__subclasses__()} | {"BatchRound"}
_ANSWERS_WITH_SETUP = ("IssuedTicket", "Accept")
_NULL = {"type": "null"}
_CHOSEN_SEED = {
    "type": ["integer", "null"],
    "minimum": 0,
    "maximum": MAX_SEED,
    "description": "The host's choice, which needs a `context`.",
}
_REASONS = """The first that applies:

- `ticket_invalid`: no ticket of this verifier, audience and rules.
- `ticket_expired`: past `expires_at`, and never accepted.
- `bad_signature`: a signature is missing, unreadable or wrong. Gives `expected_message`.
- `illegal_move`: the replay refuses a move, or a hidden game's was not taken. Gives `move` and `rule`.
- `score_mismatch`: the replay gives another score.
- `too_early`: the game cannot be over yet, or a hidden game's move lies ahead. Gives `retry_after_ms`.
- `seal_required`: the verifier needs a seal, and there is none.
- `seal_invalid`: the seal is of another round, or too far from the game's end.
- `ticket_used`: the ticket was accepted before. Gives `accepted`.
- `ticket_void`: the ledger may have lost writes since the ticket was issued."""
_DESCRIPTIONS = {
    "reason": _REASONS,
    "rules_hash": "The SHA-256 of a folder game's rules.",
    "secret": "What a hidden game's chance came from, as 64 hex digits.",
    "secret_hash": "The SHA-256 of the `secret` that the accept will give.",
    "witnessed": "Whether the host's word stood in for a signature.",
    "format": "3 with a resignation, 2 with a user or a context, and otherwise 1.",
    "more": "The page is empty, but the feed goes on: ask again with its cursor.",
    "view": "What the rules' `view` gives.",
}


def schemas_of(shapes: Sequence[object], catalog: Catalog) -> tuple[dict[object, Json], dict[str, Json]]:
    """Give a reference to each shape, and the components that those refer to."""
    references, components = msgspec.json.schema_components(shapes, ref_template=_REFERENCE)
    for name, component in components.items():
        _settle_optional_fields(component, may_be_null=name in _REQUESTS)
        for field in _DESCRIPTIONS.keys() & component["properties"].keys():
            if field != "reason" or name == "Reject":
                component["properties"][field]["description"] = _DESCRIPTIONS[field]
    for name in ("LogSoFar", "Submission", "BatchRound", "ReplayRequest"):
        # Some languages write an empty list as null.
        components[name]["properties"]["moves"] |= {
            "type": ["array", "null"],
            "maxItems": limits_of(catalog).moves,
        }
    components["Reject"]["properties"]["accepted"] = _reference("Accept")
    components["Record"]["properties"]["verdict"] = _reference("Accept")
    components["Batch"]["properties"]["rounds"]["type"] = ["array", "null"]
    components["BatchAnswers"]["properties"]["answers"]["items"] = {
        "anyOf": list(map(_reference, ("Accept", "Reject", "ProblemDetails")))
    }
    for name in ("TicketRequest", "ReplayRequest", *_ANSWERS_WITH_SETUP):
        shared = components[name]
        own = {
            f"{name}_{game.name.replace('/', '_')}": _for_game(name, shared, game)
            for game in catalog.values()
        }
        one_of = {"description": shared["description"], "oneOf": list(map(_reference, own))}
        components |= own | {name: one_of if own else _for_any_game(shared)}
    return dict(zip(shapes, references, strict=True)), components


def _reference(name: str) -> Json:
    return {"$ref": _REFERENCE.format(name=name)}


def _settle_optional_fields(component: Json, *, may_be_null: bool) -> None:
    """To a generator, a field with a default is always there. An answer leaves it out, and sends no null."""
    for field in component["properties"].values():
        if field.get("default", ...) not in (None, 0):
            continue
        del field["default"]
        if not may_be_null and _NULL in field.get("anyOf", ()):
            (kind,) = (choice for choice in field.pop("anyOf") if choice != _NULL)
            field |= kind


def _for_any_game(shared: Json) -> Json:
    """Give a shape where no game is known, so that any other field may be one of its setup."""
    return shared | {
        "properties": {field: kind for field, kind in shared["properties"].items() if field != "setup"},
        "required": [field for field in shared["required"] if field != "setup"],
        "additionalProperties": True,
    }


def _for_game(name: str, shared: Json, game: Ruleset) -> Json:
    """Give a shape for one game: without what does not apply, and with its own fields for `setup`."""
    in_answer = name in _ANSWERS_WITH_SETUP
    applies = {
        "setup": False,
        **dict.fromkeys(("opponent", "opponent_user", "opponent_score"), game.players == 2),
        **dict.fromkeys(("secret", "secret_hash"), is_hidden(game)),
        "rules_hash": rules_hash(game) is not None,
    }
    fields = {
        field: deepcopy(kind) for field, kind in shared["properties"].items() if applies.get(field, True)
    }
    required = [field for field in fields if field in shared["required"] or (in_answer and field in applies)]
    fields["game"] = {"type": "string", "enum": [game.name]}
    if "moves" in fields:
        fields["moves"]["maxItems"] = max_moves(game)
    for field in game.setup_fields:
        if name == "TicketRequest" and field.drawn:
            fields.setdefault("seed", _CHOSEN_SEED)
        else:
            fields[field.name] = _setup_field(game, field, nullable=not (in_answer and rules_hash(game)))
            required += [field.name] if in_answer and field.name not in required else []
    return shared | {"title": f"{name} of {game.name}", "properties": fields, "required": required}


def _setup_field(game: Ruleset, field: SetupField, *, nullable: bool) -> Json:
    kind = "integer" if field.kind is int else "string"
    described: Json = {"type": [kind, "null"] if nullable else kind, "description": str(field.description)}
    if words := (describe_game(game).options or {}).get(field.name):
        described["enum"] = [*words, None] if nullable else words
    return described
