// The player's real input. None of it reaches the game at once: it waits for the next tick, and is logged there.

import { CSS_ENDINGS, earliestEnding, heard } from "../shared/animations.js";
import { wakeAudio } from "../shared/audio.js";
import { activeElement, isEditable, MAX_VALUE_LENGTH, numberOf } from "../shared/elements.js";
import { PAD, pads } from "../shared/gamepads.js";
import { input, MAX_STEP_PX, refusal } from "../shared/input.js";
import { codeNumber, heldKeys, keyNumber } from "../shared/keys.js";
import { modelRect, nativeRect, placed } from "../shared/layout.js";
import * as kinds from "../shared/log.js";
import { wakeMedia } from "../shared/media.js";
import { page } from "../shared/page.js";
import { accessor, clamp, document, listenFirst, win, words, wrap } from "../shared/patch.js";
import { BUTTON_BITS, lock, MAX_FINGERS, pointers } from "../shared/pointers.js";
import { parentOf } from "../shared/styles.js";
import { watch } from "../shared/watch.js";

/** @typedef {() => Iterable<number[]>} Deed One thing that the player did, as the moves that are still to be made for it. */
/** @typedef {{x: number, y: number, target: any, dx: number, dy: number}} Place */

const LINE_PX = 40;
const DEAD_ZONE = 0.06;
const MAX_WAITING = 500;
/** The browser gives these while the game's own call runs, and so does the sandbox. */
const CAUSED = words("input change submit reset invalid formdata");
const UNLISTED = "focusin focusout touchstart touchmove touchend touchcancel compositionstart compositionupdate compositionend DOMContentLoaded";

const [navigator, { elementFromPoint }] = [win.navigator, document];
const lockedElement = accessor(win.Document.prototype, "pointerLockElement")?.get;

export const senses = { isOpen: false, inGame: 0 };
/** @type {{deed: Deed, place?: Place, pointer?: number}[]} */
let waiting = [];
/** Controls whose value the player has changed. @type {Set<any>} */
const edited = new Set();
/** @type {Set<{type: string, target: any, name: string}>} */
const endings = new Set();
/** The browser's id of each finger that is down, by its number in the log. @type {(number | undefined)[]} */
const fingers = [];
/** Whether the game last left each of these to the browser. @type {Record<string, unknown>} */
const leftAlone = { wheel: false, Tab: true };
let [buttons, wheel] = [0, [0, 0]];

/** @param {Deed} deed */
const queue = (deed) => void (senses.isOpen && waiting.length < MAX_WAITING && waiting.push({ deed }));

/** The element whose box the game measures the pointer from. @param {any} target */
function anchorOf(target) {
  const isPlaced = (/** @type {any} */ one) => placed.has(one) || (page.measures && (one.localName === "canvas" || one.hasAttribute("viewBox")));
  for (let one = target; one && one !== document.body && one !== document.documentElement; one = parentOf(one)) if (isPlaced(one)) return one;
  return [...document.getElementsByTagName("canvas")].find(isPlaced);
}

/** Where a real place is for the game, whose boxes are the model's. @param {Place} place */
function inModel({ x, y, target }) {
  const anchor = page.trust.includes("layout") ? undefined : anchorOf(target);
  const [real, [left, top, width, height]] = anchor ? [nativeRect(anchor), modelRect(anchor)] : [undefined, []];
  const mapped = real?.width && real.height ? [left + ((x - real.x) * width) / real.width, top + ((y - real.y) * height) / real.height] : [x, y];
  return mapped.map((length, axis) => clamp(Math.round(length), -page.screen[axis], 2 * page.screen[axis]));
}

/** @param {number} number @param {Place} place */
function* reach(number, place) {
  const pointer = pointers[number];
  if (input.pointer !== pointer) yield [kinds.POINTER, number];
  if (lock.element && number === 0) {
    const step = [place.dx, place.dy].map((length) => clamp(Math.round(length), -MAX_STEP_PX, MAX_STEP_PX));
    if (step[0] || step[1]) yield [kinds.MOVE, ...step];
    return void (place.dx = place.dy = 0);
  }
  if (!place.target?.isConnected) place.target = elementFromPoint.call(document, place.x, place.y) ?? document.documentElement;
  if (pointer.aim !== place.target) yield [kinds.TARGET, numberOf(place.target)];
  const [x, y] = inModel(place);
  if (x !== pointer.x || y !== pointer.y) yield [kinds.MOVE, x - pointer.x, y - pointer.y];
}

/** @param {any} event @returns {Place} */
function placeOf(event) {
  const target = event.composedPath()[0];
  return { x: event.clientX, y: event.clientY, target: target.nodeType === 1 ? target : null, dx: event.movementX || 0, dy: event.movementY || 0 };
}

/** @param {any} event */
function onPointer(event) {
  if (!senses.isOpen) return;
  const [place, isFinger, isEnd] = [placeOf(event), event.pointerType === "touch", /up|cancel/.test(event.type)];
  if (isFinger && event.type === "pointerdown") {
    const free = Array.from({ length: MAX_FINGERS }, (_, at) => at + 1).find((at) => fingers[at] === undefined);
    if (free) fingers[free] = event.pointerId;
  }
  const number = isFinger ? fingers.indexOf(event.pointerId) : 0;
  if (number < 0) return;
  const [before, after] = isFinger ? [Number(event.type !== "pointerdown"), Number(!isEnd)] : [buttons, isEnd ? 0 : event.buttons];
  if (!isFinger) buttons = after;
  else if (isEnd) fingers[number] = undefined;
  const last = waiting.findLast((one) => one.pointer === number);
  const isCancel = event.type === "pointercancel";
  if (last?.place) Object.assign(last.place, isCancel ? {} : { ...place, dx: last.place.dx + place.dx, dy: last.place.dy + place.dy });
  else if (!isCancel) waiting.push({ pointer: number, place, deed: () => reach(number, place) });
  BUTTON_BITS.forEach((bit, button) => {
    if ((before & bit) === (after & bit)) return;
    const move = after & bit ? [kinds.DOWN, button] : [kinds.UP, button, Number(isCancel)];
    waiting.push({ pointer: number, deed: () => (input.pointer === pointers[number] ? [move] : [[kinds.POINTER, number], move]) });
  });
}

/** @param {any} event */
function onKey(event) {
  const code = codeNumber(event.code);
  const isBrowsers = event.ctrlKey || event.metaKey || /^F\d/.test(event.code) || (event.code === "Tab" && leftAlone.Tab);
  const isTyping = (isEditable(event.target) || event.target.isContentEditable) && (event.key !== "Enter" || event.target.localName !== "input");
  if (!isBrowsers && !isTyping) event.preventDefault();
  const key = keyNumber(event.key ?? "");
  if (event.type === "keyup") queue(event.key === "Meta" ? releaseKeys : () => [[kinds.KEY_UP, code]]);
  // A repeat that comes too soon is dropped, so that it holds nothing up.
  else queue(() => (heldKeys.has(code) && refusal(kinds.KEY_DOWN, [code, key]) ? [] : [[kinds.KEY_DOWN, code, key]]));
}

const releaseKeys = () => [...heldKeys.keys()].map((code) => [kinds.KEY_UP, code]);

/** Lets go of all that is held. The browser tells of no release while the window has no focus. */
function releaseAll() {
  [buttons, fingers.length] = [0, 0];
  waiting.push({ deed: releaseKeys });
  for (const pointer of pointers) {
    waiting.push({
      *deed() {
        if (pointer.buttons && input.pointer !== pointer) yield [kinds.POINTER, pointer.number];
        for (const [button, bit] of BUTTON_BITS.entries()) if (pointer.buttons & bit) yield [kinds.UP, button, Number(pointer.isFinger)];
      },
    });
  }
}

/** A player who comes back to a round holds nothing, and is looking at it. */
export function comeBack() {
  releaseAll();
  waiting.push({ deed: () => [[kinds.WINDOW, 1]] });
}

/** @param {boolean} hasFocus */
export function noticeFocus(hasFocus) {
  if (!senses.isOpen) return;
  if (!hasFocus) releaseAll();
  queue(() => [[kinds.WINDOW, Number(hasFocus)]]);
}

/** @param {any} event */
function onCssEnding({ type, target, animationName, propertyName, pseudoElement }) {
  if (senses.isOpen && heard.has(type) && !pseudoElement) endings.add({ type, target, name: animationName ?? propertyName });
}

/** An ending waits until it is due on the game's clock. */
function* endingMoves() {
  for (const ending of endings) {
    const { type, target, name } = ending;
    const due = target.isConnected ? earliestEnding(target, type, name) : Infinity;
    if (due === Infinity || due <= watch.tick) endings.delete(ending);
    if (due <= watch.tick) yield [kinds.FINISH, numberOf(target), CSS_ENDINGS.indexOf(type), ...kinds.numbersOf(name)];
  }
}

/** @param {any} element */
const focusOn = (element) => queue(() => (element === activeElement() || !element.isConnected ? [] : [[kinds.FOCUS, numberOf(element)]]));

/** @param {any} event */
const prevent = (event) => event.preventDefault();

/** @type {Record<string, (event: any) => void>} */
const HANDLERS = {
  ...Object.fromEntries(CSS_ENDINGS.map((type) => [type, onCssEnding])),
  pointerdown: onPointer,
  pointermove: onPointer,
  pointerup: onPointer,
  pointercancel: onPointer,
  keydown: onKey,
  keyup: onKey,
  contextmenu: prevent,
  dragstart: prevent,
  submit: prevent,
  click: (event) => (isEditable(event.target) || event.preventDefault(), lockedElement?.call(document) || lock.request()),
  selectstart: (event) => event.target.closest?.("input, textarea, [contenteditable]") || event.preventDefault(),
  wheel(event) {
    const scale = [1, LINE_PX, page.screen[1]][event.deltaMode];
    if (senses.isOpen) wheel = [wheel[0] + event.deltaX * scale, wheel[1] + event.deltaY * scale];
    if (!leftAlone.wheel || event.target.localName === "canvas") event.preventDefault();
  },
  focus: ({ target }) => target === win && noticeFocus(true),
  blur: ({ target }) => target === win && noticeFocus(false),
  focusin: (event) => senses.inGame || focusOn(event.composedPath()[0]),
  focusout: ({ relatedTarget }) => senses.inGame || relatedTarget || focusOn(document.body),
  input: (event) => isEditable(event.composedPath()[0]) && edited.add(event.composedPath()[0]),
  change: ({ target }) => isEditable(target) && queue(() => [[kinds.CHANGE, numberOf(target)]]),
  pointerlockchange: () => lockedElement?.call(document) || queue(() => [[kinds.UNLOCK]]),
};

/** Stands between the browser's events and the game. It must listen before anything else does. */
export function listen() {
  const types = [win, win.Document.prototype, win.HTMLElement.prototype].flatMap(Object.getOwnPropertyNames);
  /** @param {any} event */
  function intercept(event) {
    const isCaused = senses.inGame > 0 && CAUSED.includes(event.type);
    if (!event.isTrusted || isCaused || (event.type === "error" && event.target === win)) return;
    event.stopImmediatePropagation();
    if (/^(keydown|pointerdown|pointerup|touchend)$/.test(event.type)) wakeAudio(), wakeMedia();
    HANDLERS[event.type]?.(event);
  }
  const named = types.filter((name) => name.startsWith("on") && !name.startsWith("ondevice")).map((name) => name.slice(2));
  for (const type of new Set([...named, ...words(UNLISTED), ...Object.keys(HANDLERS)])) {
    if (!/^(unload|beforeunload|pointerrawupdate|mousewheel)$|^webkit/.test(type)) listenFirst(win, type, intercept);
  }
  // An element's `load` does not pass the window.
  for (const type of ["load", "error"]) listenFirst(document, type, (event) => /^(link|style|iframe)$/.test(event.target.localName) && intercept(event));
  /** @type {import("../shared/patch.js").Method} */
  function inGame(old, ...given) {
    senses.inGame++;
    try {
      return old.apply(this, given);
    } finally {
      senses.inGame--;
    }
  }
  wrap(win.HTMLElement.prototype, { click: inGame, focus: inGame, blur: inGame });
  wrap(win.HTMLFormElement.prototype, { requestSubmit: inGame, reset: inGame });
}

/** How the gamepads differ from what the game knows of them. */
function* padMoves() {
  const real = navigator.getGamepads ? tried(() => navigator.getGamepads()) : [];
  for (let index = 0; index < PAD.most; index++) {
    if (Boolean(real[index]) !== Boolean(pads[index])) yield [kinds.PAD, index, Number(!pads[index])];
    const known = pads[index];
    if (!real[index] || !known) continue;
    for (const [button, steps] of known.buttons.entries()) {
      const now = Math.round((real[index].buttons[button]?.value ?? 0) * PAD.steps);
      if (now !== steps) yield [kinds.PAD_BUTTON, index, button, now];
    }
    for (const [axis, steps] of known.axes.entries()) {
      const tilt = real[index].axes[axis] ?? 0;
      const now = Math.abs(tilt) < DEAD_ZONE ? 0 : Math.round(clamp(tilt, -1, 1) * PAD.steps);
      if (now !== steps) yield [kinds.PAD_AXIS, index, axis, now];
    }
  }
}

/** A frame that may not use gamepads throws. @param {() => any[]} list */
function tried(list) {
  try {
    return list();
  } catch {
    return [];
  }
}

/** Makes the moves that are due. What comes too fast waits for the next tick. @param {import("../shared/round.js").Give} give */
export function* act(give) {
  // The browser has changed these values already, so the log must say so before the game can look.
  for (const element of edited) {
    const text = element.localName === "select" ? `${element.selectedIndex}` : element.value.slice(0, MAX_VALUE_LENGTH);
    const numbers = [numberOf(element), ...kinds.numbersOf(text)];
    if (refusal(kinds.VALUE, numbers)) break;
    edited.delete(element);
    yield void give(kinds.VALUE, ...numbers);
  }
  due: while (waiting.length > 0) {
    const [first] = waiting;
    // From here on, a pointer's next place is a deed of its own.
    first.place = undefined;
    for (const [kind, ...numbers] of first.deed()) {
      const rule = refusal(kind, numbers);
      if (rule === "too_fast") break due;
      if (rule) continue;
      const stands = give(kind, ...numbers);
      if (kind === kinds.KEY_DOWN && numbers[0] === codeNumber("Tab")) leftAlone.Tab = stands;
      yield;
    }
    waiting = waiting.filter((one) => one !== first);
  }
  const turn = wheel.map((length) => clamp(Math.trunc(length), -MAX_STEP_PX, MAX_STEP_PX) + 0);
  wheel = [wheel[0] % 1, wheel[1] % 1];
  if (turn[0] || turn[1]) yield void (leftAlone.wheel = give(kinds.WHEEL, ...turn));
  for (const moves of senses.isOpen ? [padMoves(), endingMoves()] : []) {
    for (const [kind, ...numbers] of moves) if (!refusal(kind, numbers)) yield void give(kind, ...numbers);
  }
}
