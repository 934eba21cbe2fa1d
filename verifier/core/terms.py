"""What one verifier holds every round to."""

from msgspec import Struct, structs

from verifier.crypto.seals import Seals
from verifier.crypto.tickets import Ticket
from verifier.engines.catalog import Catalog
from verifier.protocol.messages import NO_AUDIENCE


class SealRule(Struct, frozen=True):
    seals: Seals
    within_ms: int


class Terms(Struct, frozen=True):
    audience: str
    catalog: Catalog
    seal_rule: SealRule | None = None
    grace_ms: int = 0
    trusts_host: bool = False
    """Only a host that has the token can ask, so its word counts."""

    def audience_for(self, named_by_host: str | None) -> str:
        return named_by_host if named_by_host and self.audience == NO_AUDIENCE else self.audience

    def for_ticket(self, ticket: Ticket) -> "Terms":
        return structs.replace(self, audience=ticket.audience) if ticket.audience else self
