"""From the fields of a request to what its game is asked to set up."""

from collections.abc import Mapping
from typing import Any

from rules.contract import Ruleset, Setup
from verifier.engines.catalog import Catalog, find_game
from verifier.protocol.parsing import ShapeWithSetup, with_setup
from verifier.protocol.problems import Problem, excerpt
from verifier.protocol.schema import TicketRequest

_KINDS = {int: "a whole number", str: "a string"}


def read_request(
    fields: Mapping[str, Any], shape: type[ShapeWithSetup], catalog: Catalog
) -> tuple[Ruleset, ShapeWithSetup]:
    """Read a request that names a game."""
    request = with_setup(dict(fields), shape)
    game = find_game(catalog, request.game)
    request.setup = _blanks_as_unset(game, request.setup, for_ticket=shape is TicketRequest)
    return game, request


def _blanks_as_unset(game: Ruleset, fields: Mapping[str, Any], *, for_ticket: bool) -> dict[str, Any]:
    """A typed language sends "" for what was not set.

    It stays only in a text that the request may give, since the game's own code has to say if it takes it.
    """
    texts = [each.name for each in game.setup_fields if each.kind is str and not (each.drawn and for_ticket)]
    return {name: None if value == "" and name not in texts else value for name, value in fields.items()}


def asked_setup(catalog: Catalog, game: Ruleset, fields: Mapping[str, Any], *, for_ticket: bool) -> Setup:
    """Check a request's fields against those that the game declares."""
    declared = {field.name: field for field in game.setup_fields}
    # A host with one request type for all its games sends null or 0 for the fields of the others.
    optional = {field.name for other in catalog.values() for field in other.setup_fields}
    asked = {}
    for name, value in fields.items():
        if name in optional and (value is None or (value == 0 and name not in declared)):
            continue
        if name not in declared:
            raise Problem(f"The field {excerpt(name)} is unknown for {game.name}.")
        if declared[name].drawn and for_ticket:
            unless = " without a `context`" if name == "seed" else ""
            raise Problem(f"The verifier draws a ticket's `{name}`, so a request may not give it{unless}.")
        if type(value) is not declared[name].kind:
            raise Problem(f"The field `{name}` must be {_KINDS[declared[name].kind]}.")
        asked[name] = value.strip() if isinstance(value, str) else value
    return asked


def with_secret(setup: Setup, secret: str | None) -> Setup:
    """Give the setup that the rules get. A hidden game's holds its secret, which its ticket does not."""
    return setup if secret is None else {**setup, "secret": secret}
