// The keyboard. A log names a key by its place in the table here, and says what it typed.

import { activeElement } from "./elements.js";
import { define, dispatch, win, words } from "./patch.js";

const { KeyboardEvent } = win;

/** @param {number} count @param {(index: number) => [string, number]} entry */
const row = (count, entry) => Array.from({ length: count }, (_, index) => entry(index));

/** Each `code`, with its `keyCode` on an American keyboard. @type {[string, number][]} */
const KEYS = [
  ["", 0],
  ...row(26, (index) => [`Key${String.fromCharCode(65 + index)}`, 65 + index]),
  ...row(10, (index) => [`Digit${index}`, 48 + index]),
  ...row(10, (index) => [`Numpad${index}`, 96 + index]),
  ...row(12, (index) => [`F${index + 1}`, 112 + index]),
  ...Object.entries({
    ...{ ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40, Space: 32, Enter: 13, Escape: 27, Tab: 9, Backspace: 8 },
    ...{ ShiftLeft: 16, ShiftRight: 16, ControlLeft: 17, ControlRight: 17, AltLeft: 18, AltRight: 18, MetaLeft: 91, MetaRight: 92 },
    ...{ CapsLock: 20, Pause: 19, PageUp: 33, PageDown: 34, End: 35, Home: 36, Insert: 45, Delete: 46, ContextMenu: 93 },
    ...{ Semicolon: 186, Equal: 187, Comma: 188, Minus: 189, Period: 190, Slash: 191, Backquote: 192, BracketLeft: 219 },
    ...{ Backslash: 220, BracketRight: 221, Quote: 222, IntlBackslash: 226, NumpadEnter: 13, NumpadMultiply: 106 },
    ...{ NumpadAdd: 107, NumpadSubtract: 109, NumpadDecimal: 110, NumpadDivide: 111, NumLock: 144 },
  }),
];
const CODES = KEYS.map(([code]) => code);
/** Each `key` that is no character. */
const NAMES = ["Unidentified", "Dead", ...words("Shift Control Alt Meta AltGraph"), ...CODES.filter((code) => !/^$|Key|Digit|Numpad/.test(code))];

/** The keys that are down, each with what it typed. @type {Map<number, number>} */
export const heldKeys = new Map();

/** @param {string} code */
export const codeNumber = (code) => Math.max(CODES.indexOf(code), 0);

/** A character's code point, or 0 less the place of a name. @param {string} key */
export const keyNumber = (key) => ([...key].length === 1 ? Number(key.codePointAt(0)) : 0 - Math.max(NAMES.indexOf(key), 0));

/** @param {number} code @param {number} key */
export const isKey = (code, key) => code in KEYS && (key > 0 ? key >= 32 && key <= 0x10ffff : -key in NAMES);

export function modifiers() {
  const isHeld = (/** @type {string} */ name) => heldKeys.has(codeNumber(`${name}Left`)) || heldKeys.has(codeNumber(`${name}Right`));
  if (heldKeys.size === 0) return {};
  return { shiftKey: isHeld("Shift"), ctrlKey: isHeld("Control"), altKey: isHeld("Alt"), metaKey: isHeld("Meta") };
}

/** Says whether the event's default stands. @param {any} target @param {string} type @param {number} number @param {number} typed */
function send(target, type, number, typed, repeat = false) {
  const [code, usual] = KEYS[number];
  const key = typed > 0 ? String.fromCodePoint(typed) : NAMES[-typed];
  const charCode = type === "keypress" ? (typed > 0 ? typed : usual) : 0;
  const keyCode = charCode || (/^[a-z]$/i.test(key) ? key.toUpperCase().charCodeAt(0) : usual);
  const location = code.startsWith("Numpad") ? 3 : words("Left Right").indexOf(code.replace(/^(Shift|Control|Alt|Meta)/, "")) + 1;
  const event = new KeyboardEvent(type, { bubbles: true, cancelable: true, composed: true, view: win, key, code, location, repeat, ...modifiers() });
  return dispatch(target, define(event, { keyCode, charCode, which: keyCode }));
}

/** Says whether the game left the key to the browser. @param {number} code @param {number} key */
export function pressKey(code, key) {
  const [repeat, target, isEnter] = [heldKeys.has(code), activeElement(), KEYS[code][1] === 13];
  heldKeys.set(code, key);
  if (!send(target, "keydown", code, key, repeat)) return false;
  if ((key > 0 || isEnter) && !send(target, "keypress", code, key, repeat)) return false;
  if (isEnter && target.matches("a, button, summary, [type=button], [type=submit]")) target.click();
  else if (isEnter && target.localName === "input") target.form?.requestSubmit();
  return true;
}

/** @param {number} code */
export function releaseKey(code) {
  const [key, target] = [heldKeys.get(code) ?? 0, activeElement()];
  heldKeys.delete(code);
  const stands = send(target, "keyup", code, key);
  if (stands && key === 32 && target.matches("button, summary, [type=button], [type=submit], [type=checkbox], [type=radio]")) target.click();
}
