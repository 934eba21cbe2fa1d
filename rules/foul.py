"""How our games stop at a move that breaks a rule."""

from collections.abc import Sequence

from rules.contract import Frame, IllegalMove


class Foul(Exception):
    """`complaint` goes on from "Move 7". It never quotes a number that is out of range, which may be vast."""

    def __init__(self, rule: str, complaint: str) -> None:
        self.rule = rule
        self.complaint = complaint

    def at(self, index: int, board: str, frames: Sequence[Frame]) -> IllegalMove:
        return IllegalMove(index, self.rule, f"Move {index} {self.complaint}.", board, frames)
