"""Tug of war: a small real-time game, to show that the engine takes one.

A move is [step, seat, strength]. Either side may pull at any time, but must then rest for as many steps
as the pull was strong. The first to lead by 5 wins, and otherwise the leader when the clock stops.
"""

from dataclasses import dataclass, replace

from leaderboard.catalog import Game
from rules import IllegalMove, Outcome, Replay, Ruleset, SetupField

STEP_MS, STEPS, WINNING_LEAD = 100, 50, 5


@dataclass(frozen=True)
class Rope:
    lead: int
    moves: int = 0
    last_move_ms: int = 0
    rested_at: tuple = (0, 0)
    turn = None

    @property
    def outcome(self):
        result = "win" if self.lead > 0 else "loss" if self.lead < 0 else "draw"
        won = abs(self.lead) >= WINNING_LEAD
        ending, duration_ms = ("pulled_over", self.last_move_ms) if won else ("clock", STEPS * STEP_MS)
        return Outcome(self.lead, -self.lead, result, ending, duration_ms, (), str(self.lead))

    def stamp(self, seat, path, clock_ms):
        return [clock_ms // STEP_MS, seat, *path]

    def after(self, move):
        if rule := self._broken_rule(move):
            return IllegalMove(self.moves, rule, f"Move {self.moves} breaks the rule {rule}.", str(self.lead))
        step, seat, strength = move
        rested_at = (self.rested_at[0], step + strength) if seat else (step + strength, self.rested_at[1])
        lead = self.lead + (-strength if seat else strength)
        return replace(
            self, lead=lead, moves=self.moves + 1, last_move_ms=step * STEP_MS, rested_at=rested_at
        )

    def _broken_rule(self, move):
        if len(move) != 3 or move[1] not in (0, 1) or move[2] not in (1, 2, 3):
            return "bad_shape"
        if abs(self.lead) >= WINNING_LEAD or not self.last_move_ms <= move[0] * STEP_MS < STEPS * STEP_MS:
            return "out_of_time"
        return "resting" if move[0] < self.rested_at[move[1]] else None


def start(setup):
    return Rope(lead=setup["head_start"])


class Tug(Ruleset):
    name = "tug/1"
    players = 2
    clock_ms = STEPS * STEP_MS
    setup_fields = (
        SetupField("head_start", int, "The first seat's lead at the start.", example=0),
        SetupField("seed", int, "The rope's colour.", drawn=True, example=0),
    )

    def make_setup(self, asked, fresh_seed):
        return {"head_start": 1, "seed": fresh_seed, **asked}

    def legal_moves(self, setup, log, at_ms):
        pulls = [[at_ms // STEP_MS, seat, strength] for seat in (0, 1) for strength in (1, 2, 3)]
        return [pull for pull in pulls if isinstance(self.replay(setup, [*log, pull]), Replay)]

    def replay(self, setup, log, *, frames=False):
        rope = start(setup)
        for move in log:
            if isinstance(rope := rope.after(move), IllegalMove):
                return rope
        return Replay(rope.outcome)


TUG = Tug()


class SiteTug(Game):
    def start(self, setup):
        return start(setup)


LIVE_TUG = SiteTug(name=TUG.name, players=2, built_in="tug", page_path="/tug")
