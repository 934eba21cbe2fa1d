"""Real rounds of simulated players, each with a wallet and a ticket of its own."""

import functools
import itertools
import random
import secrets
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import base58

from benchmarks.replays import beads_log
from benchmarks.rig import wire
from rules import Log, Move, Replay, Ruleset, Setup
from rules.beads import BEADS
from rules.noku import NOKU
from rules.noku.round import STEPS
from rules.noku.round import Round as NokuRound
from tests.support.service import AUDIENCE, KEY
from tests.support.wallets import Wallet
from verifier.core.claims import make_claim
from verifier.core.judge import Judgement
from verifier.core.terms import Terms
from verifier.crypto.tickets import Ticket, Tickets
from verifier.ledger import Claim
from verifier.protocol.clock import system_clock
from verifier.protocol.messages import message_template, message_to_sign
from verifier.protocol.schema import Accept, Submission
from verifier.runtime.settings import Settings

FLIPS = range(60, 81)
GAMES = 120
"""Playing a game takes far longer than signing it, so rounds take turns among this many."""

_LEVELS = ("normal", "hard")  # the easy bot takes too few tiles back to leave a player so many flips
_TICKETS = Tickets([KEY], AUDIENCE)
_GRACE_MS = Settings().grace_s * 1000


class Game(NamedTuple):
    ruleset: Ruleset
    setup: Setup
    moves: Log
    scores: tuple[int, ...]
    """One for each player who signs."""


class Round:
    """A game that ended just now, on a new ticket for the wallets with these names, or for new ones."""

    def __init__(self, game: Game, names: Sequence[str] = ()) -> None:
        self.game = game
        self.wallets = [*map(Wallet, names or (secrets.token_hex() for _ in game.scores))]
        now_ms = system_clock()
        self.ticket = Ticket(
            id=secrets.token_hex(16),
            game=game.ruleset.name,
            wallet=self.wallets[0].address,
            opponent=self.wallets[1].address if self.wallets[1:] else None,
            setup=game.setup,
            issued_at_ms=now_ms - game.ruleset.clock_ms,
            expires_at_ms=now_ms + _GRACE_MS,
        )
        self.text = _TICKETS.write(self.ticket)

    def message(self, score: int) -> str:
        template = message_template(self.ticket.game, AUDIENCE)
        return message_to_sign(template, self.text, self.game.moves, score)

    def submission(self, *, on_hardware: bool = False) -> dict[str, Any]:
        body: dict[str, Any] = {"ticket": self.text, "moves": self.game.moves}
        for prefix, wallet, score in zip(("", "opponent_"), self.wallets, self.game.scores, strict=False):
            message = self.message(score).encode()
            signature = wallet.sign_bytes(_with_last_header(message, wallet) if on_hardware else message)
            body |= {f"{prefix}score": score, f"{prefix}signature": base58.b58encode(signature).decode()}
        return body


def _with_last_header(message: bytes, wallet: Wallet) -> bytes:
    """The layout of a hardware wallet's header that a verifier tries last."""
    return b"\xffsolana offchain\x01\x01" + wallet.public_key + len(message).to_bytes(2, "little") + message


def played(ruleset: Ruleset, setup: Setup, moves: Log) -> Game:
    replay = ruleset.replay(setup, moves)
    assert isinstance(replay, Replay), replay
    scores = replay.outcome.score, replay.outcome.opponent_score
    return Game(ruleset, setup, moves, scores[: ruleset.players])


@functools.cache
def noku_game(number: int) -> Game:
    """A busy player's round: a random tile every 0.5 to 0.7 seconds."""
    chance = random.Random(number)
    moves: list[Move] = []
    while len(moves) not in FLIPS:
        level, seed = _LEVELS[number % len(_LEVELS)], chance.getrandbits(32)
        round, moves, step = NokuRound(level, seed, filmed=False), [], 0
        while step < STEPS:
            if legal := round.moves_at(step):
                moves.append(chance.choice(legal))
                round.play(moves[-1:])
            step += chance.randint(5, 7) if legal else 1
    return played(NOKU, NOKU.make_setup({"level": level}, seed), moves)


@functools.cache
def long_match(moves: int) -> Game:
    """A Beads match of slides alone, which can go on for as long as the rules allow."""
    logs = (beads_log(moves, seed, captures=False) for seed in itertools.count())
    return played(BEADS, {}, next(filter(None, logs)))


def noku_rounds(count: int) -> Iterator[Round]:
    return (Round(noku_game(number)) for number in itertools.islice(itertools.cycle(range(GAMES)), count))


def honest_requests(count: int) -> list[bytes]:
    return [wire.post(round.submission()) for round in noku_rounds(count)]


def in_batches(bodies: list[dict[str, Any]], size: int) -> list[bytes]:
    return [wire.post_batch(bodies[start : start + size]) for start in range(0, len(bodies), size)]


def claim_of(round: Round) -> Claim:
    """What a verifier stores for a round, made by its own code."""
    submission = Submission(**round.submission())
    terms = Terms(AUDIENCE, {round.ticket.game: round.game.ruleset})
    judgement = Judgement(submission, round.ticket, terms, relayed=False)
    accept = judgement.decide_here(system_clock())
    assert isinstance(accept, Accept), accept
    return make_claim(accept, judgement, None)
