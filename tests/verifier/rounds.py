"""Games played against a running verifier, up to the point of posting them."""

from tests.support.games import WIPE_OUT, WIPE_OUT_SCORES, noku_round
from tests.support.wallets import Wallet, submission

AMBER, SLATE, STRANGER = Wallet("amber"), Wallet("slate"), Wallet("stranger")
ROOM = "N1.DN.21i3v9.RnJpZGF5IGR1ZWw.avz"
NOKU_MS = 45_000
GRACE_MS = 600_000


async def noku_ticket(api, wallet=AMBER, **setup):
    return await api.post(
        "/v1/tickets", {"game": "noku/1", "wallet": wallet.address, **(setup or {"level": "easy"})}
    )


async def played_round(api, clock, wait_ms=NOKU_MS, wallet=AMBER, **setup):
    """The ticket, and the honest request to /v1/verify."""
    issued = await noku_ticket(api, wallet, **setup)
    moves, score = noku_round(issued)
    clock.advance(wait_ms)
    return issued, submission(issued, moves, wallet, score)


async def played_match(api, clock):
    issued = await api.post(
        "/v1/tickets", {"game": "beads/1", "wallet": AMBER.address, "opponent": SLATE.address}
    )
    clock.advance(WIPE_OUT[-1][0])
    return issued, submission(issued, WIPE_OUT, AMBER, WIPE_OUT_SCORES[0], SLATE, WIPE_OUT_SCORES[1])


def without(body, *names):
    return {name: value for name, value in body.items() if name not in names}


def assert_problem(answer, status, *words):
    assert (answer.status, answer.headers["Content-Type"]) == (status, "application/problem+json"), (
        answer.body
    )
    assert answer.json["status"] == status
    for word in words:
        assert word in answer.json["detail"]
