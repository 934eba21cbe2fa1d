"""`verifier serve` with its claim broken into a look and a write, to show that the run can fail."""

from collections.abc import Awaitable, Callable
from typing import Any

from verifier.cli import main
from verifier.ledger import Claim, Entry
from verifier.ledger.redis.ledger import RedisLedger
from verifier.ledger.sqlite.ledger import SqliteLedger

Claiming = Callable[[Any, Claim], Awaitable[Entry | None]]


def _in_two_steps(write: Claiming) -> Claiming:
    async def look_then_write(ledger: Any, claim: Claim) -> Entry | None:
        entry: Entry | None = await ledger.find(claim.ticket_id)
        if entry is None:
            await write(ledger, claim)
        return entry or Entry(claim.claim_id, claim.verdict)

    return look_then_write


if __name__ == "__main__":
    for kind in (RedisLedger, SqliteLedger):
        kind.claim = _in_two_steps(kind.claim)  # type: ignore[method-assign,assignment]
    main(prog_name="verifier")
