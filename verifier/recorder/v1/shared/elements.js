// How a log names an element, and the focus and the values of controls.

import { soon } from "./clock.js";
import { define, document, fire, win, words, wrap } from "./patch.js";
import { reachable } from "./styles.js";
import { follow, watch } from "./watch.js";

export const MAX_VALUE_LENGTH = 1000;
const FOCUSABLE = "a[href], button, input, select, textarea, summary, [tabindex], [contenteditable]";
const NOT_TYPED = /^(hidden|checkbox|radio|button|submit|reset|image|file)$/;

/** @type {any} */
let focused = null;

/** @param {any} root @returns {any[]} */
const within = (root) => [...root.querySelectorAll("*")].flatMap((one) => (one.shadowRoot ? [one, ...within(one.shadowRoot)] : one));

/** An element's number is its place in the body. The body is 0, and `<html>` is -1. @param {any} element */
export const numberOf = (element) => (element === document.body ? 0 : within(document.body).indexOf(element) + 1 || -1);

/** @param {number} number */
export const elementAt = (number) => (number < 0 ? document.documentElement : (within(document.body)[number - 1] ?? document.body));

/** The element that keys go to. */
export function activeElement() {
  if (focused && reachable(focused, false) !== focused) focused = null;
  return focused ?? document.body;
}

/** @param {any} element */
export function moveFocus(element) {
  const [from, to] = [focused, element?.matches(FOCUSABLE) && reachable(element, false) === element ? element : null];
  if (from === to) return;
  focused = to;
  for (const [one, type, bubbling] of [[from, "blur", "focusout"], [to, "focus", "focusin"]]) {
    if (one?.isConnected) fire(one, type), fire(one, bubbling, {}, { bubbles: true });
  }
}

/** Whether a person sets its value by typing, dragging or choosing. @param {any} element */
export const isEditable = (element) =>
  /^(input|textarea|select)$/.test(element.localName) && !NOT_TYPED.test(element.type) && !element.readOnly;

/** @param {any} element @param {string} text For a `<select>`, the index of an option. */
export function setValue(element, text) {
  if (!isEditable(element) || reachable(element, false) !== element) return;
  if (element.localName === "select") {
    if (element.options[Number(text)]?.disabled !== false) return;
    element.selectedIndex = Number(text);
  } else {
    const value = element.maxLength >= 0 ? text.slice(0, element.maxLength) : text;
    if (element.value !== value) element.value = value;
  }
  fire(element, "input", {}, { bubbles: true, composed: true });
}

/** @param {any} element */
export function commitValue(element) {
  if (isEditable(element) && reachable(element, false) === element) fire(element, "change", {}, { bubbles: true });
}

/** Many games of elements show their state by these attributes alone. */
function followAttributes() {
  const observer = new win.MutationObserver((/** @type {any[]} */ records) => {
    for (const { target, attributeName } of records) follow(attributeName, [target.localName, target.getAttribute(attributeName)]);
  });
  observer.observe(document, { subtree: true, attributeFilter: words("class hidden disabled transform") });
}

export function ownElements() {
  if (watch.trace) followAttributes();
  wrap(win.HTMLDialogElement?.prototype, {
    close(old, ...given) {
      if (this.open) soon(() => fire(this, "close"));
      old.apply(this, given);
    },
  });
  define(document, {
    get activeElement() {
      return focused?.isConnected ? focused : document.body;
    },
  });
  for (const { prototype } of [win.HTMLElement, win.SVGElement]) {
    wrap(prototype, {
      focus(old) {
        old.call(this, { preventScroll: true });
        if (this.matches(FOCUSABLE)) moveFocus(this);
      },
      blur(old) {
        old.call(this);
        if (this === focused) moveFocus(null);
      },
    });
  }
}
