"""Reads a round from a file: a dry run's request, a request to /v1/verify, or a record of the feed."""

from typing import Any, BinaryIO

from verifier.crypto.tickets import read_unchecked
from verifier.engines.catalog import Catalog, limits_of
from verifier.protocol.parsing import parse_object
from verifier.protocol.problems import Problem

_ROOM_TO_INDENT = 16  # times the largest body, which is also enough for UTF-16


def read_saved_round(file: BinaryIO, catalog: Catalog) -> tuple[dict[str, Any], dict[str, Any]]:
    """Give the fields of its dry run, and what it claims of the result."""
    most_bytes = limits_of(catalog).body_bytes * _ROOM_TO_INDENT
    data = file.read(most_bytes + 1)
    if len(data) > most_bytes:
        raise Problem(f"The file is larger than {most_bytes // 1024**2} MiB, so it is no single request.")
    fields = parse_object(data, "file")
    claims = {name: fields.pop(name, None) for name in ("score", "opponent_score")}
    if isinstance(fields.get("stats"), dict):
        claims["stats"] = fields.pop("stats")
    return _from_ticket(fields) if "ticket" in fields else fields, claims


def _from_ticket(fields: dict[str, Any]) -> dict[str, Any]:
    ticket = read_unchecked(str(fields["ticket"]).strip())
    if ticket is None:
        raise Problem("The `ticket` cannot be read. Is it whole?")
    if "moves" not in fields:
        raise Problem("The file has a `ticket`, but no `moves`.")
    request = {**ticket.setup, "game": ticket.game, "moves": fields["moves"]}
    if ticket.rules_hash:
        accept = fields["verdict"] if isinstance(fields.get("verdict"), dict) else fields
        request |= {"rules_hash": ticket.rules_hash, "secret": accept.get("secret")}
    return request
