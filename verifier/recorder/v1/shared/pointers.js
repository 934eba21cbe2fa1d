// The mouse and the fingers. A log says where each is and when it goes down and up, and every event follows from that.

import { later, now, soon } from "./clock.js";
import { modifiers } from "./keys.js";
import { rectOf } from "./layout.js";
import { page } from "./page.js";
import { define, dispatch, document, fire, nothing, win, withHandlers, wrap } from "./patch.js";
import { parentOf, reachable } from "./styles.js";

export const MAX_FINGERS = 10;
/** The bit of each button in `buttons`. */
export const BUTTON_BITS = [1, 4, 2, 8, 16];
const TAP_PX = 16;
const DOUBLE_CLICK_MS = 400;

const { MouseEvent, PointerEvent, WheelEvent, UIEvent } = win;

class Pointer {
  x = 0;
  y = 0;
  buttons = 0;
  /** What the log says is under it. @type {any} */
  aim = null;
  /** What its events go to. @type {any} */
  target = null;
  /** @type {any} */
  captor = null;
  /** @type {{target: any, x: number, y: number, isTap: boolean, hasMouse: boolean}} */
  press = { target: null, x: 0, y: 0, isTap: false, hasMouse: true };

  /** @param {number} number 0 is the mouse. */
  constructor(number) {
    this.number = number;
    this.isFinger = number > 0;
  }
}

export const pointers = Array.from({ length: MAX_FINGERS + 1 }, (_, number) => new Pointer(number));
export const lock = { element: /** @type {any} */ (null), request: nothing, release: nothing };
let lastClick = { target: null, atMs: 0, count: 0 };
let latest = pointers[0];

/** @param {any} element @returns {any[]} */
const lineOf = (element) => (element ? [element, ...lineOf(parentOf(element))] : []);

/** @param {Pointer} pointer */
const placeOf = ({ x, y }) => ({ clientX: x, clientY: y, screenX: x, screenY: y, pageX: x, pageY: y });

/** Says whether the event's default stands. @param {Pointer} pointer @param {any} target @param {string} type @param {any} [more] */
function send(pointer, target, type, { movementX = 0, movementY = 0, ...more } = {}) {
  const bubbles = !/enter|leave/.test(type);
  const Kind = type === "wheel" ? WheelEvent : /^mouse|^dbl/.test(type) ? MouseEvent : PointerEvent;
  const event = new Kind(type, {
    ...{ bubbles, cancelable: bubbles, composed: true, view: win, buttons: pointer.buttons, ...placeOf(pointer), ...modifiers() },
    ...{ pointerId: pointer.number + 1, pointerType: pointer.isFinger ? "touch" : "mouse", isPrimary: pointer.number <= 1 },
    ...{ pressure: pointer.buttons ? 0.5 : 0, ...more },
  });
  const { x, y } = pointer;
  define(event, {
    ...{ x, y, pageX: x, pageY: y, movementX, movementY, which: (more.button ?? (pointer.buttons ? 0 : -1)) + 1 },
    getCoalescedEvents: () => [event],
    get offsetX() {
      return x - rectOf(target).x;
    },
    get offsetY() {
      return y - rectOf(target).y;
    },
    get layerX() {
      return this.offsetX;
    },
    get layerY() {
      return this.offsetY;
    },
  });
  if (type === "wheel") define(event, { wheelDelta: -more.deltaY, wheelDeltaY: -more.deltaY, wheelDeltaX: -more.deltaX });
  return dispatch(target, event);
}

/** @param {Pointer} pointer @param {string} type */
function sendTouch(pointer, type) {
  /** @param {Pointer[]} fingers */
  function listOf(fingers) {
    const list = fingers.map((one) => ({ identifier: one.number - 1, target: one.press.target, ...placeOf(one), radiusX: 1, radiusY: 1, force: 1 }));
    return Object.defineProperty(list, "item", { value: (/** @type {number} */ index) => list[index] ?? null });
  }
  const { target } = pointer.press;
  const down = pointers.filter((one) => one.isFinger && one.buttons);
  const event = define(new UIEvent(type, { bubbles: true, cancelable: true, composed: true, view: win }), {
    touches: listOf(down),
    targetTouches: listOf(down.filter((one) => one.press.target === target)),
    changedTouches: listOf([pointer]),
  });
  return dispatch(target, event);
}

/** @param {Pointer} pointer @param {any} to */
function enter(pointer, to) {
  const from = pointer.target;
  if (from === to) return;
  pointer.target = to;
  const [left, entered] = [from?.isConnected ? lineOf(from) : [], lineOf(to)];
  for (const kind of pointer.isFinger ? ["pointer"] : ["pointer", "mouse"]) {
    if (left.length > 0) send(pointer, from, `${kind}out`, { relatedTarget: to });
    for (const one of left) if (!entered.includes(one)) send(pointer, one, `${kind}leave`, { relatedTarget: to });
    if (to) send(pointer, to, `${kind}over`, { relatedTarget: from });
    for (const one of [...entered].reverse()) if (!left.includes(one)) send(pointer, one, `${kind}enter`, { relatedTarget: from });
  }
}

/** Finds what a pointer's next event goes to. @param {Pointer} pointer @param {boolean} isPress */
function aimed(pointer, isPress) {
  latest = pointer;
  const held = (!pointer.isFinger && lock.element) || pointer.captor;
  const isKnown = !isPress && pointer.aim === pointer.target && pointer.aim?.isConnected;
  if (!isKnown || held) enter(pointer, held?.isConnected ? held : reachable(pointer.aim, true));
  return pointer.target;
}

/** @param {Pointer} pointer @param {number} movementX @param {number} movementY */
export function movePointer(pointer, movementX, movementY) {
  if (pointer.isFinger || !lock.element) [pointer.x, pointer.y] = [pointer.x + movementX, pointer.y + movementY];
  if (pointer.isFinger && !pointer.buttons) return;
  const [target, { press }] = [aimed(pointer, false), pointer];
  send(pointer, target, "pointermove", { movementX, movementY, button: -1 });
  if (pointer.isFinger) sendTouch(pointer, "touchmove");
  else if (press.hasMouse || !pointer.buttons) send(pointer, target, "mousemove", { movementX, movementY });
  press.isTap &&= Math.abs(pointer.x - press.x) + Math.abs(pointer.y - press.y) <= TAP_PX;
}

/** @param {Pointer} pointer @param {number} button */
export function pressButton(pointer, button) {
  const [target, isFirst] = [aimed(pointer, true), !pointer.buttons];
  pointer.buttons |= BUTTON_BITS[button];
  pointer.press = { target, x: pointer.x, y: pointer.y, isTap: pointer.number === 1, hasMouse: true };
  const { press } = pointer;
  if (pointer.isFinger) pointer.captor = target;
  press.hasMouse = send(pointer, target, isFirst ? "pointerdown" : "pointermove", { button });
  if (pointer.isFinger) return void (press.isTap = sendTouch(pointer, "touchstart") && press.isTap);
  if (press.hasMouse) send(pointer, target, "mousedown", { button, detail: 1 });
  if (button === 2) send(pointer, target, "contextmenu", { button });
}

/** @param {Pointer} pointer @param {number} button @param {boolean} isCancelled The browser took the gesture for itself. */
export function releaseButton(pointer, button, isCancelled) {
  const [target, { press }] = [aimed(pointer, true), pointer];
  pointer.buttons &= ~BUTTON_BITS[button];
  send(pointer, target, isCancelled ? "pointercancel" : pointer.buttons ? "pointermove" : "pointerup", { button });
  if (!pointer.buttons) pointer.captor = null;
  if (pointer.isFinger) {
    enter(pointer, null);
    if (!sendTouch(pointer, isCancelled ? "touchcancel" : "touchend") || !press.isTap || isCancelled) return;
    if (press.hasMouse) send(pointer, target, "mousemove"), send(pointer, target, "mousedown", { buttons: 1, button, detail: 1 });
  }
  if (press.hasMouse) send(pointer, target, "mouseup", { button, detail: 1 });
  const clicked = lineOf(press.target).find((one) => lineOf(target).includes(one));
  if (!clicked?.isConnected || isCancelled) return;
  if (button > 0) return void send(pointer, clicked, "auxclick", { button });
  const isAgain = clicked === lastClick.target && now() - lastClick.atMs < DOUBLE_CLICK_MS;
  lastClick = { target: clicked, atMs: now(), count: isAgain ? lastClick.count + 1 : 1 };
  send(pointer, clicked, "click", { button, detail: lastClick.count });
  if (lastClick.count === 2) send(pointer, clicked, "dblclick", { button, detail: 2 });
}

/** Says whether the game left the wheel to the browser. @param {number} deltaX @param {number} deltaY */
export const turnWheel = (deltaX, deltaY) => send(pointers[0], aimed(pointers[0], true), "wheel", { deltaX, deltaY });

/** @param {any} element */
export function setLock(element) {
  if (lock.element === element) return;
  lock.element = element;
  fire(document, "pointerlockchange", {}, { bubbles: true });
}

export function ownPointers() {
  const elements = win.Element.prototype;
  const [{ requestPointerLock }, { exitPointerLock }] = [elements, document];
  if (page.touch) withHandlers(win.EventTarget, "touchstart touchmove touchend touchcancel");
  withHandlers(win.Document, "pointerlockchange");
  lock.request = () => lock.element?.isConnected && requestPointerLock?.call(lock.element)?.catch?.(nothing);
  lock.release = () => exitPointerLock?.call(document);
  define(elements, {
    setPointerCapture(id) {
      if (pointers[id - 1]?.buttons) pointers[id - 1].captor = this;
    },
    releasePointerCapture(id) {
      if (this.hasPointerCapture(id)) pointers[id - 1].captor = null;
    },
    hasPointerCapture(id) {
      return pointers[id - 1]?.captor === this;
    },
    requestPointerLock() {
      soon(() => (setLock(this), lock.request()));
      return later();
    },
  });
  const under = () => (latest.aim?.isConnected ? latest.aim : document.body);
  define(document, {
    get pointerLockElement() {
      return lock.element;
    },
    exitPointerLock: () => soon(() => (setLock(null), lock.release())),
    elementFromPoint: () => reachable(under(), true),
    elementsFromPoint: () => lineOf(reachable(under(), true)),
  });
  wrap(document, {
    createEvent(old, kind) {
      if (kind === "TouchEvent" && !page.touch) throw new TypeError("There is no touch screen");
      return old.call(this, kind === "TouchEvent" ? "UIEvent" : kind);
    },
  });
}
