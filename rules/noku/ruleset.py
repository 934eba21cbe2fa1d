"""Noku, as the verifier sees it."""

from collections.abc import Sequence

from rules.contract import BadSetup, IllegalMove, Log, Move, Replay, Ruleset, Setup, SetupField
from rules.foul import Foul
from rules.grid import rows
from rules.noku.room import checked_level, checked_seed, read_room
from rules.noku.round import CLOCK_MS, STEP_MS, STEPS, Round
from rules.noku.score import outcome, signals


class Noku(Ruleset):
    name = "noku/1"
    players = 1
    clock_ms = CLOCK_MS
    setup_fields = (
        SetupField("level", str, "How well the bot plays: easy, normal or hard.", example="normal"),
        SetupField("seed", int, "32 bits that decide the start and the bot's play.", drawn=True, example=7),
        SetupField("room", str, "A room's code or link, which sets the level and the seed.", cosmetic=True),
    )

    def make_setup(self, asked: Setup, fresh_seed: int | None) -> Setup:
        level, seed, room = asked.get("level"), asked.get("seed"), asked.get("room")
        level = None if level is None else checked_level(str(level))
        if room is not None:
            return _room_setup(str(room), level, seed)
        if level is None:
            raise BadSetup("Give a level (easy, normal or hard) or a room.")
        seed = fresh_seed if seed is None else seed
        if seed is None:
            raise BadSetup("Give the round's seed with its level, or give a room.")
        return {"level": level, "seed": checked_seed(int(seed)), "room": None}

    def legal_moves(self, setup: Setup, log: Log, at_ms: int) -> Sequence[Move]:
        round = _start(setup, filmed=False)
        try:
            round.play(log)
        except Foul:
            return []
        return round.moves_at(at_ms // STEP_MS)

    def replay(self, setup: Setup, log: Log, *, frames: bool = False) -> Replay | IllegalMove:
        round = _start(setup, filmed=frames)
        try:
            round.play(log)
        except Foul as foul:
            return foul.at(round.flips, round.board.text(), tuple(round.frames))
        round.run_to(STEPS)
        return Replay(outcome(round), signals(round), tuple(round.frames))

    def draw(self, board: str) -> str:
        return "\n".join(" ".join(row) for row in rows(board))


def _room_setup(text: str, level: object, seed: object) -> Setup:
    room = read_room(text)
    if level not in (None, room.level):
        raise BadSetup(f"The level contradicts the room, whose level is {room.level}. Leave the level out.")
    if seed not in (None, room.seed):
        raise BadSetup(f"The seed contradicts the room, whose seed is {room.seed}. Leave the seed out.")
    return {"level": room.level, "seed": room.seed, "room": room.code}


def _start(setup: Setup, filmed: bool) -> Round:
    level, seed = setup["level"], setup["seed"]
    assert isinstance(level, str) and isinstance(seed, int), "a setup comes from make_setup"
    return Round(level, seed, filmed)
