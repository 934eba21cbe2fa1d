"""A resignation beside the log of a built-in game counts only with the signature of whoever gives up."""

import hashlib
import json

import msgspec
import pytest

from tests.support.games import WIPE_OUT
from tests.support.service import AUDIENCE
from tests.support.wallets import score_message
from tests.verifier.rounds import AMBER, SLATE
from tests.verifier.test_judge import ISSUED_MS, MATCH, ROUND, a_round, issued, verdict
from verifier.protocol.problems import Problem

MOVES = WIPE_OUT[:3]


def line(match=MATCH.id):
    named = json.dumps([match, AMBER.address, SLATE.address], separators=(",", ":"))
    digest = hashlib.sha256(named.encode()).hexdigest()
    return f"Post my resignation in beads/1 to {AUDIENCE}. No transaction, no fee. Round: {digest}"


def amber_resigns(signature=None, at_ms=5000, moves=MOVES):
    return {
        "ticket": issued(MATCH)["ticket"],
        "moves": moves,
        "score": 0,
        "opponent_score": 1,
        "opponent_signature": SLATE.sign(score_message(issued(MATCH), moves, 1)),
        "resignation": {"seat": 0, "at_ms": at_ms, "signature": signature or AMBER.sign(line())},
    }


def test_it_wins_the_match_at_once_for_the_seat_that_the_log_alone_would_have_forfeit():
    accept = verdict(amber_resigns(), MATCH, now_ms=ISSUED_MS + 5000)
    outcome = accept.outcome
    assert (outcome.result, outcome.ending, outcome.duration_ms) == ("loss", "resigned", 5000)
    assert not accept.witnessed
    assert verdict(amber_resigns(), MATCH, now_ms=ISSUED_MS + 4999).reason == "too_early"


def test_the_winner_must_sign_unless_the_host_witnesses():
    alone = amber_resigns() | {"opponent_signature": None}
    assert verdict(alone, MATCH).reason == "bad_signature"
    assert verdict(alone, MATCH, witnessed=True).outcome.ending == "resigned"


@pytest.mark.parametrize("signature", ["none", SLATE.sign(line()), AMBER.sign(line("another match"))])
def test_a_host_that_witnesses_cannot_make_one_up(signature):
    reject = verdict(amber_resigns(signature), MATCH, witnessed=True)
    assert (reject.reason, reject.expected_message) == ("bad_signature", line())


def test_it_holds_for_a_new_ticket_that_has_the_old_ones_id_as_its_context():
    renewed = msgspec.structs.replace(MATCH, id="cc" * 16, context=MATCH.id)
    body = amber_resigns() | {"opponent_signature": None}
    assert verdict(body, renewed, witnessed=True).outcome.ending == "resigned"


@pytest.mark.parametrize(
    ("moves", "at_ms"),
    [(MOVES, MOVES[-1][0] - 1), (MOVES, MOVES[-1][0] + 180_000), (WIPE_OUT, 5000), ([], -1)],
)
def test_it_comes_between_the_last_move_and_the_end(moves, at_ms):
    assert verdict(amber_resigns(at_ms=at_ms, moves=moves), MATCH).rule == "resignation_out_of_time"


def test_a_round_has_none():
    with pytest.raises(Problem, match="resignation"):
        verdict(a_round() | {"resignation": {"seat": 0, "at_ms": 1}}, ROUND)
