"""Noku as its rules read: a list of tiles, and every step in turn. Shares no code with `rules`."""

from tests.rules.reference.figures import mean, spread

LEVELS = {"easy": (9, 160), "normal": (5, 40), "hard": (2, 10)}
DIRECTIONS = [(-1, 0), (1, 0), (0, -1), (0, 1)]
RIVAL = {"B": "C", "C": "B"}


def mulberry32(state):
    while True:
        state = (state + 0x6D2B79F5) % 2**32
        t = ((state ^ (state >> 15)) * (state | 1)) % 2**32
        t ^= (t + (t ^ (t >> 7)) * (t | 61)) % 2**32
        yield t ^ (t >> 14)


def away(tile, direction, distance):
    row, column = tile // 5 + direction[0] * distance, tile % 5 + direction[1] * distance
    return row * 5 + column if 0 <= row < 5 and 0 <= column < 5 else None


NEXT_TWO = [[(away(tile, way, 1), away(tile, way, 2)) for way in DIRECTIONS] for tile in range(25)]


class Round:
    def __init__(self, level, seed):
        self.extra, self.noise = LEVELS[level]
        self.draws = mulberry32(seed)
        start = 15 + next(self.draws) % 10
        self.tiles = dict.fromkeys(range(25), ".") | {start: "B", 24 - start: "C"}
        self.free_from = [0] * 25
        self.step = 0
        self.bot_ready = self.extra
        self.behind = False
        self.frames = []

    def board(self):
        return "".join(self.tiles.values())

    def touching(self, side, tile):
        return sum(self.tiles.get(near) == side for near, _ in NEXT_TWO[tile])

    def refusal(self, side, tile):
        if self.tiles[tile] == side:
            return "own_tile"
        if self.step < self.free_from[tile]:
            return "guarded"
        if not self.touching(side, tile) and side in self.tiles.values():
            return "not_adjacent"
        return None

    def pincers(self, side, tile):
        return [
            near
            for near, far in NEXT_TWO[tile]
            if self.tiles.get(near) == RIVAL[side]
            and self.step >= self.free_from[near]
            and self.tiles.get(far) == side
        ]

    def flip(self, side, tile):
        pincers = self.pincers(side, tile)
        for turned in [tile, *pincers]:
            self.tiles[turned], self.free_from[turned] = side, self.step + 20
        who = "player" if side == "B" else "opponent"
        self.frames.append((self.step * 100, who, (self.step, tile), self.board()))
        return len(pincers)

    def value(self, tile):
        merit = 30 * (self.tiles[tile] == "B") + 40 * len(self.pincers("C", tile))
        return merit + 6 * self.touching("C", tile) + next(self.draws) % self.noise

    def run_to(self, step):
        while self.step < step:
            if self.step >= self.bot_ready:
                choices = [tile for tile in range(25) if not self.refusal("C", tile)]
                if choices:
                    self.flip("C", max(choices, key=self.value))
                    self.bot_ready = self.step + 5 + self.extra
            if self.step == 224:
                self.behind = self.board().count("B") < self.board().count("C")
            self.step += 1

    def broken_rule(self, move, steps):
        if len(move) != 2:
            return "bad_shape"
        step, tile = move
        if not 0 <= step <= 449:
            return "outside_clock"
        if steps and step <= steps[-1]:
            return "out_of_order"
        self.run_to(step)
        if not 0 <= tile <= 24:
            return "off_board"
        if steps and step - steps[-1] < 5:
            return "cooldown"
        return self.refusal("B", tile)


def replay(setup, log):
    round, steps, pincered, instant = Round(setup["level"], setup["seed"]), [], 0, 0
    for index, move in enumerate(log):
        if rule := round.broken_rule(move, steps):
            return {"move": index, "rule": rule, "board": round.board(), "frames": round.frames}
        step, tile = move
        instant += step in (steps[-1] + 5 if steps else 0, round.free_from[tile])
        pincered += round.flip("B", tile)
        steps.append(step)
    round.run_to(450)
    blue, coral = round.board().count("B"), round.board().count("C")
    badges = {
        "first_flip": True,
        "board_holder": blue > coral,
        "half_the_map": blue >= 13,
        "pincer": pincered >= 5,
        "comeback": blue > coral and round.behind,
        "hard_read": blue > coral and setup["level"] == "hard",
    }
    result = "win" if blue > coral else "loss" if blue < coral else "draw"
    gaps = [100 * (steps[index] - steps[index - 1]) for index in range(1, len(steps))]
    return {
        "outcome": (blue, coral, result, "clock", 45000, tuple(filter(badges.get, badges)), round.board()),
        "signals": {
            "flips": len(steps),
            "instant_flips_percent": 100 * instant // max(len(steps), 1),
            "gap_mean_ms": mean(gaps),
            "gap_spread_ms": spread(gaps),
        },
        "frames": round.frames,
    }
