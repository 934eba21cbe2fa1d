"""A worker's memory under a long mix of requests."""

from collections.abc import Iterator

from benchmarks.rig import cheats, servers, wire
from benchmarks.rig.driver import Driver
from benchmarks.rig.report import Row
from benchmarks.rig.rounds import Round, noku_rounds
from benchmarks.speed.plan import Plan

_MOST_MB = 80
_MOST_GROWTH_MB = 1
_REQUESTS_A_TURN = 20
_TURNS_A_CONNECTION = 100


def rows(plan: Plan) -> Iterator[Row]:
    turns = plan.memory_requests // _REQUESTS_A_TURN
    at_once = min(_TURNS_A_CONNECTION, turns // 10)
    samples_mb = []
    with servers.verifier() as server:
        for done in range(0, turns, at_once):
            mix = list(_mix(min(at_once, turns - done)))
            with Driver(server.port, plan.connections) as driver:
                answers = driver.flat_out([request for request, _ in mix])
            for answer, (_, due) in zip(answers, mix, strict=True):
                wire.expect([answer], due)
            samples_mb.append(server.memory_mb())
    peak_mb = max(samples_mb)
    growth_mb = peak_mb - samples_mb[len(samples_mb) // 10 - 1]
    yield Row("Memory of a worker", f"{peak_mb:.1f} MB", f"{_MOST_MB} MB or less", peak_mb <= _MOST_MB)
    yield Row(
        f"Its growth after the first tenth of {turns * _REQUESTS_A_TURN:,} requests",
        f"{growth_mb:.2f} MB",
        f"flat: under {_MOST_GROWTH_MB} MB",
        growth_mb < _MOST_GROWTH_MB,
    )


def _mix(turns: int) -> Iterator[tuple[bytes, str]]:
    """In each turn: 8 tickets, 8 new rounds, a retry, a forged ticket, a wrong signature and a typo."""
    rounds = noku_rounds(turns * 8)
    for _ in range(turns):
        for _ in range(8):
            round = next(rounds)
            yield _ask_for_ticket(round), "ticket"
            yield (honest := wire.post(round.submission())), "accept"
        yield honest, "accept"
        yield wire.post(cheats.forged_ticket(round)), "ticket_invalid"
        yield wire.post(cheats.wrong_signature(round)), "bad_signature"
        yield wire.post({"tikket": round.text}), "400"


def _ask_for_ticket(round: Round) -> bytes:
    return wire.post(
        {"game": round.ticket.game, "wallet": round.ticket.wallet, "level": "hard"}, "/v1/tickets"
    )
