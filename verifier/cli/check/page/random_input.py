"""A player who presses whatever games usually listen to."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

Point = tuple[float, float]


class Input(NamedTuple):
    """A call of the DevTools protocol."""

    method: str
    params: dict[str, object]


_NAMED_KEYS = {"ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40, "Enter": 13, "Space": 32}
_KEYS = [*_NAMED_KEYS] * 4 + [*"wasd"] * 2 + [*"zxceq123"]
_MOST_KEYS_HELD = 2


class RandomInput:
    def __init__(self, random: Random, screen: tuple[int, int], by_touch: bool) -> None:
        self._random, self._screen, self._by_touch = random, screen, by_touch
        self._held: list[str] = []
        self._is_down = False
        self._at: Point = (screen[0] / 2, screen[1] / 2)

    def next(self, buttons: Sequence[Point]) -> list[Input]:
        """What it does in about a sixth of a second. `buttons` are places that look worth a press."""
        return self._pointer(buttons) + ([] if self._by_touch else self._keys())

    def _keys(self) -> list[Input]:
        released = [key for key in self._held if self._random.random() < 0.45]
        self._held = [key for key in self._held if key not in released]
        inputs = [key_input("keyUp", key) for key in released]
        key = self._random.choice(_KEYS)
        if (
            self._random.random() < 0.6
            and len(self._held) < _MOST_KEYS_HELD
            and key not in self._held + released
        ):
            self._held.append(key)
            inputs.append(key_input("keyDown", key))
        return inputs

    def _pointer(self, buttons: Sequence[Point]) -> list[Input]:
        if self._is_down and self._random.random() < 0.75:
            self._is_down = False
            return [self._event("up")]
        presses = not self._is_down and self._random.random() < 0.5
        if presses and buttons and self._random.random() < 0.5:
            self._at = self._random.choice(buttons)
        else:
            width, height = self._screen
            self._at = (
                round(self._random.triangular(0, width - 1)),
                round(self._random.triangular(0, height - 1)),
            )
        inputs = [self._event("move")] if self._is_down or not self._by_touch else []
        self._is_down |= presses
        return [*inputs, self._event("down")] if presses else inputs

    def _event(self, what: str) -> Input:
        return touch_input(what, self._at) if self._by_touch else mouse_input(what, self._at, self._is_down)


def mouse_input(what: str, at: Point, is_down: bool) -> Input:
    kind = {"down": "mousePressed", "move": "mouseMoved", "up": "mouseReleased"}[what]
    button = "left" if is_down or what == "up" else "none"
    params = {"type": kind, "x": at[0], "y": at[1], "button": button, "buttons": int(is_down)}
    return Input("Input.dispatchMouseEvent", {**params, "clickCount": int(what != "move")})


def touch_input(what: str, at: Point) -> Input:
    kind = {"down": "touchStart", "move": "touchMove", "up": "touchEnd"}[what]
    points = [] if what == "up" else [{"x": at[0], "y": at[1]}]
    return Input("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def key_input(kind: str, name: str) -> Input:
    code = name if name in _NAMED_KEYS else f"Digit{name}" if name.isdigit() else f"Key{name.upper()}"
    key = " " if name == "Space" else name
    text = "\r" if key == "Enter" else key if len(key) == 1 else ""
    params = {"type": kind, "key": key, "code": code, "text": text if kind == "keyDown" else ""}
    number = _NAMED_KEYS.get(name) or ord(name.upper())
    return Input("Input.dispatchKeyEvent", {**params, "windowsVirtualKeyCode": number})
