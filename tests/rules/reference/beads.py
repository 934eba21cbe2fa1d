"""Beads as its rules read: a list of letters, and counts in a dictionary. Shares no code with `rules`."""

from collections import Counter

from tests.rules.reference.figures import mean, spread

WORTH = {"a": 1, "s": 1, "A": 2, "S": 2}
RIVAL = {"a": "s", "s": "a"}


def steps_along_line(origin, target):
    (row, column), (to_row, to_column) = divmod(origin, 5), divmod(target, 5)
    down, across = abs(to_row - row), abs(to_column - column)
    on_line = not down or not across or (down == across and (row + column) % 2 == 0)
    return max(down, across) if on_line else None


class Match:
    def __init__(self):
        self.board = list("SSSSSsssssSS.AAaaaaaAAAAA")
        self.side = "a"
        self.last_ms = None
        self.last_bead = {"a": None, "s": None}
        self.landings = {"a": Counter(), "s": Counter()}
        self.captured = {"a": 0, "s": 0}
        self.thinking = {"a": [], "s": []}
        self.last_captor = None

    def beads(self, side):
        return [point for point in range(25) if self.board[point].lower() == side]

    def points(self, side):
        return sum(WORTH[self.board[point]] for point in self.beads(side))

    def hop_refusal(self, origin, target, chain):
        if self.board[target] != ".":
            return "occupied"
        steps = steps_along_line(origin, target)
        if steps not in (1, 2):
            return "no_line"
        if steps == 1 and chain:
            return "slide_in_chain"
        if steps == 2 and self.board[(origin + target) // 2].lower() != RIVAL[self.side]:
            return "nothing_to_jump"
        if self.last_bead[self.side] == origin and self.landings[self.side][target] == 3:
            return "landing_limit"
        return None

    def hop(self, origin, target):
        if self.last_bead[self.side] != origin:
            self.landings[self.side].clear()
        self.last_bead[self.side] = target
        self.landings[self.side][target] += 1
        self.board[origin], self.board[target] = ".", self.board[origin]
        if steps_along_line(origin, target) == 2:
            self.captured[self.side] += WORTH[self.board[(origin + target) // 2]]
            self.board[(origin + target) // 2] = "."
            self.last_captor = self.side

    def early_end(self):
        own = self.beads(self.side)
        if not own:
            return "wipe_out"
        if all(self.hop_refusal(origin, target, False) for origin in own for target in range(25)):
            return "blocked"
        return None

    def play(self, move):
        if len(move) < 3:
            return "bad_shape"
        ms, *path = move
        if not 0 <= ms <= 599_999:
            return "outside_clock"
        if self.last_ms is not None and ms <= self.last_ms:
            return "out_of_order"
        if not all(0 <= point <= 24 for point in path):
            return "off_board"
        if self.early_end() or ms - (self.last_ms or 0) >= 180_000:
            return "match_over"
        if path[0] not in self.beads(self.side):
            return "not_your_bead"
        for hop in range(1, len(path)):
            if rule := self.hop_refusal(path[hop - 1], path[hop], len(path) > 2):
                return rule
            self.hop(path[hop - 1], path[hop])
        self.thinking[self.side].append(ms - (self.last_ms or 0))
        self.side, self.last_ms = RIVAL[self.side], ms
        return None

    def end(self):
        last_ms = self.last_ms or 0
        if ending := self.early_end():
            return ending, RIVAL[self.side], last_ms
        if last_ms + 180_000 <= 600_000:
            return "forfeit", RIVAL[self.side], last_ms + 180_000
        if self.points("a") != self.points("s"):
            return "points", max("as", key=self.points), 600_000
        if len(self.beads("a")) != len(self.beads("s")):
            return "beads", max("as", key=lambda side: len(self.beads(side))), 600_000
        if self.last_captor:
            return "last_capture", self.last_captor, 600_000
        return "no_capture", "s", 600_000

    def score(self, side, winner, end_ms):
        unfinished = [end_ms - (self.last_ms or 0)] if side == self.side else []
        slow = sum((ms > 60_000) + (ms > 120_000) for ms in self.thinking[side] + unfinished)
        return self.captured[side] - slow + (self.points(side) + 5 if side == winner else 0)


def replay(setup, log):
    match, frames = Match(), []
    for index, move in enumerate(log):
        before = "".join(match.board)
        if rule := match.play(move):
            return {"move": index, "rule": rule, "board": before, "frames": frames}
        frames.append((move[0], "opponent" if index % 2 else "player", tuple(move), "".join(match.board)))
    ending, winner, end_ms = match.end()
    scores = [match.score(side, winner, end_ms) for side in "as"]
    return {
        "outcome": (*scores, "win" if winner == "a" else "loss", ending, end_ms, (), "".join(match.board)),
        "signals": {
            "moves": len(log),
            "thinking_mean_ms": mean(match.thinking["a"]),
            "thinking_spread_ms": spread(match.thinking["a"]),
            "opponent_thinking_mean_ms": mean(match.thinking["s"]),
            "opponent_thinking_spread_ms": spread(match.thinking["s"]),
        },
        "frames": frames,
    }
