// Each kind of input: what a device can give, how fast a person can give it, and what it does.
// The browser holds its own input to these rules before it logs any, so an honest log always keeps them.

import { CSS_ENDINGS, finishInCss } from "./animations.js";
import { commitValue, elementAt, MAX_VALUE_LENGTH, moveFocus, setValue } from "./elements.js";
import { connectPad, PAD, pads } from "./gamepads.js";
import { heldKeys, isKey, pressKey, releaseKey } from "./keys.js";
import * as kinds from "./log.js";
import { page } from "./page.js";
import { define, document, fire, win } from "./patch.js";
import { BUTTON_BITS, lock, movePointer, pointers, pressButton, releaseButton, setLock, turnWheel } from "./pointers.js";
import { watch } from "./watch.js";

/** A person presses at most so many times a second for long, with one second's worth in hand. */
const PRESSES_PER_S = 30;
const MAX_HELD_KEYS = 12;
export const MAX_STEP_PX = 2000;

/**
 * @typedef {object} Input
 * @property {number} [numbers] How many it has, unless that varies.
 * @property {(...numbers: number[]) => unknown} [possible]
 * @property {(...numbers: number[]) => string} control What moves. It moves once in a tick, or in `ticks`.
 * @property {(...numbers: number[]) => number} [ticks]
 * @property {(...numbers: number[]) => unknown} [isPress]
 * @property {(...numbers: number[]) => unknown} apply
 */

export const input = { pointer: pointers[0], hasFocus: true };
/** The tick in which each control last moved. @type {Map<string, number>} */
const moved = new Map();
/** The presses so far would have taken a person until this tick. */
let pressedUntil = 0;
let selections = 0;

/** @param {number} value @param {number} least @param {number} most */
const within = (value, least, most) => value >= least && value <= most;
/** A pointer that is held goes on past the window's edge. @param {number} place @param {number} side */
const isNearScreen = (place, side) => within(place, -side, 2 * side);
const isDown = (/** @type {number} */ button) => input.pointer.buttons & BUTTON_BITS[button];
/** A pointer may move and aim again after each change of its buttons. @param {string} verb */
const ofPointer = (verb) => () => `${verb} ${input.pointer.number} ${input.pointer.buttons} ${moved.get(`up ${input.pointer.number} 0`) === watch.tick}`;

/** @type {Record<number, Input>} */
const INPUTS = {
  [kinds.KEY_DOWN]: {
    numbers: 2,
    possible: (code, key) => isKey(code, key) && (heldKeys.has(code) || heldKeys.size < MAX_HELD_KEYS),
    // Only one key repeats at a time.
    control: (code) => (heldKeys.has(code) ? "repeat" : `key ${code}`),
    ticks: (code) => (heldKeys.has(code) ? 2 : 1),
    isPress: (code) => !heldKeys.has(code),
    apply: pressKey,
  },
  [kinds.KEY_UP]: { numbers: 1, possible: (code) => heldKeys.has(code), control: (code) => `key up ${code}`, apply: releaseKey },
  [kinds.POINTER]: {
    numbers: 1,
    possible: (number) => number in pointers && pointers[number] !== input.pointer,
    control: () => `pointer ${selections % (4 * pointers.length)}`,
    apply: (number) => ((input.pointer = pointers[number]), selections++),
  },
  [kinds.TARGET]: { numbers: 1, control: ofPointer("aim"), apply: (number) => (input.pointer.aim = elementAt(number)) },
  [kinds.MOVE]: {
    numbers: 2,
    possible: (x, y) =>
      lock.element && !input.pointer.isFinger
        ? Math.max(Math.abs(x), Math.abs(y)) <= MAX_STEP_PX
        : isNearScreen(input.pointer.x + x, page.screen[0]) && isNearScreen(input.pointer.y + y, page.screen[1]),
    control: ofPointer("move"),
    apply: (x, y) => movePointer(input.pointer, x, y),
  },
  [kinds.DOWN]: {
    numbers: 1,
    possible: (button) => within(button, 0, input.pointer.isFinger ? 0 : BUTTON_BITS.length - 1) && !isDown(button),
    control: (button) => `down ${input.pointer.number} ${button}`,
    isPress: () => true,
    apply: (button) => pressButton(input.pointer, button),
  },
  [kinds.UP]: {
    numbers: 2,
    possible: (button, cancelled) => isDown(button) && within(cancelled, 0, 1),
    control: (button) => `up ${input.pointer.number} ${button}`,
    apply: (button, cancelled) => releaseButton(input.pointer, button, cancelled === 1),
  },
  [kinds.WHEEL]: { numbers: 2, possible: (x, y) => Math.max(Math.abs(x), Math.abs(y)) <= MAX_STEP_PX, control: () => "wheel", apply: turnWheel },
  [kinds.UNLOCK]: { numbers: 0, possible: () => lock.element, control: () => "lock", apply: () => setLock(null) },
  [kinds.PAD]: {
    numbers: 2,
    possible: (index, connected) => index in pads && connected === Number(!pads[index]),
    control: (index) => `pad ${index}`,
    isPress: () => true,
    apply: (index, connected) => connectPad(index, connected === 1),
  },
  [kinds.PAD_BUTTON]: {
    numbers: 3,
    possible: (index, button, steps) => pads[index] && within(button, 0, PAD.buttons - 1) && within(steps, 0, PAD.steps),
    control: (index, button) => `pad ${index} button ${button}`,
    isPress: (index, button, steps) => steps > Number(pads[index]?.buttons[button]),
    apply: (index, button, steps) => pads[index]?.buttons.splice(button, 1, steps),
  },
  [kinds.PAD_AXIS]: {
    numbers: 3,
    possible: (index, axis, steps) => pads[index] && within(axis, 0, PAD.axes - 1) && Math.abs(steps) <= PAD.steps,
    control: (index, axis) => `pad ${index} axis ${axis}`,
    apply: (index, axis, steps) => pads[index]?.axes.splice(axis, 1, steps),
  },
  [kinds.WINDOW]: {
    numbers: 1,
    possible: (focus) => focus === Number(!input.hasFocus),
    control: () => "window",
    ticks: () => 6,
    apply(focus) {
      input.hasFocus = focus === 1;
      fire(win, input.hasFocus ? "focus" : "blur");
    },
  },
  [kinds.FOCUS]: { numbers: 1, control: () => "focus", apply: (number) => moveFocus(elementAt(number)) },
  [kinds.VALUE]: {
    possible: (...numbers) => within(numbers.length, 1, MAX_VALUE_LENGTH + 1),
    control: () => "value",
    apply: (number, ...text) => setValue(elementAt(number), kinds.textOf(text)),
  },
  [kinds.CHANGE]: { numbers: 1, control: () => "change", isPress: () => true, apply: (number) => commitValue(elementAt(number)) },
  [kinds.FINISH]: {
    possible: (_, type, ...name) => type in CSS_ENDINGS && name.length <= 100,
    control: (...numbers) => `finish ${numbers}`,
    apply: (number, type, ...name) => finishInCss(elementAt(number), CSS_ENDINGS[type], kinds.textOf(name)),
  },
};

/** The rule that this input would break now, if any. @param {number} kind @param {number[]} numbers @returns {kinds.Rule | undefined} */
export function refusal(kind, numbers) {
  const rules = INPUTS[kind];
  if (!rules || numbers.length !== (rules.numbers ?? Math.min(numbers.length, 2 * MAX_VALUE_LENGTH))) return "bad_shape";
  if (rules.possible && !rules.possible(...numbers)) return "impossible_input";
  if (watch.tick - (moved.get(rules.control(...numbers)) ?? -Infinity) < (rules.ticks?.(...numbers) ?? 1)) return "too_fast";
  return rules.isPress?.(...numbers) && pressedUntil >= watch.tick + kinds.TICKS_PER_S ? "too_fast" : undefined;
}

/** Gives the game input that has no `refusal`. @param {number} kind @param {number[]} numbers */
export function apply(kind, numbers) {
  const rules = INPUTS[kind];
  moved.set(rules.control(...numbers), watch.tick);
  if (rules.isPress?.(...numbers)) pressedUntil = Math.max(pressedUntil, watch.tick) + kinds.TICKS_PER_S / PRESSES_PER_S;
  return rules.apply(...numbers);
}

export function ownInput() {
  define(document, { hasFocus: () => input.hasFocus });
}
