"""The time that a ledger has to answer in."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from verifier.ledger.contract import LedgerAway, LedgerUnfit

DEADLINE_S = 1.5
"""Leaves a busy worker time to send its 503 within the two seconds that are promised."""


@asynccontextmanager
async def answer_in_time(waited_s: float = 0) -> AsyncIterator[None]:
    """Raise `LedgerAway` if the block outlasts the deadline, or finds the ledger unfit."""
    try:
        if waited_s >= DEADLINE_S:
            raise TimeoutError
        async with asyncio.timeout(DEADLINE_S - waited_s):
            yield
    except TimeoutError:
        raise LedgerAway(f"No answer came within {DEADLINE_S} seconds.") from None
    except LedgerUnfit as unfit:
        raise LedgerAway(str(unfit)) from unfit
