"""Checking a record of the feed again, with no server and no key."""

from typing import Any

import msgspec

from verifier.core.claims import record_format
from verifier.core.judge import Judgement
from verifier.core.terms import Terms
from verifier.crypto.tickets import Ticket, read_unchecked, secret_hash
from verifier.engines.catalog import Catalog, is_hidden, rules_hash
from verifier.protocol.parsing import parse_object
from verifier.protocol.problems import Problem, excerpt
from verifier.protocol.schema import NEWEST_RECORD_FORMAT, Accept, Record, Reject, flatten, gather


class BadRecord(Exception):
    """The message says what is wrong with the record."""


class RulesMissing(Exception):
    """The record may be sound, but its rules are not here. The message names them."""


def check_record(line: bytes, catalog: Catalog) -> tuple[Record, Accept]:
    """Hold a record to the decision that a verifier makes."""
    try:
        record = _read_record(line)
        return record, _judge_again(record, _ticket_of(record, catalog), catalog)
    except (Problem, msgspec.ValidationError, UnicodeError) as error:
        raise BadRecord(str(error)) from error


def _read_record(line: bytes) -> Record:
    fields = parse_object(line, "record")
    if isinstance(version := fields.get("format"), int) and version > NEWEST_RECORD_FORMAT:
        raise BadRecord(f"Its format, {version}, comes from a newer verifier. Upgrade to check it.")
    return msgspec.convert(fields, Record)


def _ticket_of(record: Record, catalog: Catalog) -> Ticket:
    ticket = read_unchecked(record.ticket)
    if ticket is None:
        raise BadRecord("Its ticket cannot be read.")
    if ticket.game not in catalog or rules_hash(catalog[ticket.game]) != ticket.rules_hash:
        version = f" with the rules_hash {ticket.rules_hash[:64]!a}" if ticket.rules_hash else ""
        raise RulesMissing(excerpt(ticket.game) + version)
    if ticket.audience not in (None, record.audience):
        raise BadRecord("Its `audience` is not the one that its ticket was issued for.")
    if record.format != (due := record_format(ticket, record)):
        raise BadRecord(f"Its format is {record.format}, where its ticket calls for {due}.")
    return ticket


def _judge_again(record: Record, ticket: Ticket, catalog: Catalog) -> Accept:
    game = catalog[ticket.game]
    stated: dict[str, Any] = msgspec.convert(record.verdict, dict[str, Any])
    given = gather(stated, Accept)
    if ticket.has_expired(given.accepted_at):
        raise BadRecord("It was accepted after its ticket expired.")
    secret = (given.secret or "") if is_hidden(game) else None
    if secret is not None and secret_hash(secret) != ticket.secret_hash:
        raise BadRecord("Its `secret` is not the one that its ticket was issued for.")
    # A user's round is witnessed as it is, and never as a relayed match.
    relayed = given.witnessed and not (ticket.has_user and ticket.opponent is None)
    try:
        judgement = Judgement(record, ticket, Terms(record.audience, catalog), relayed=relayed, secret=secret)
        verdict = judgement.decide_here(given.accepted_at)
    except ValueError as error:
        raise BadRecord("Its ticket names a wallet that is no address.") from error
    if isinstance(verdict, Reject):
        raise BadRecord(f"It should have been rejected as {verdict.reason}: {verdict.detail}")
    due = msgspec.json.decode(msgspec.json.encode(flatten(verdict)))
    if differing := sorted(name for name in due | stated if due.get(name) != stated.get(name)):
        raise BadRecord(
            f"Its verdict disagrees with its request and ticket on {', '.join(map(excerpt, differing))}."
        )
    return verdict
