// A portal's frame may not scroll, and no page can tell. So in any frame, the SDK's long parts scroll by themselves.

import { h } from "../../ui/dom.js";

const BUTTON_ROOM_PX = 60;
const LEAST_HEIGHT_PX = 160;

/** A page that fits, with parts that scroll, needs none of this. */
const overflows = () => document.documentElement.scrollHeight > innerHeight + 1;

/** @param {HTMLElement} element @param {number} heightPx */
const scrollWithin = (element, heightPx) =>
  Object.assign(element.style, { boxSizing: "border-box", maxHeight: `${Math.max(heightPx, LEAST_HEIGHT_PX)}px`, overflowY: "auto" });

/** @param {HTMLElement} element @param {() => void} update */
function onLayout(element, update) {
  const sizes = new ResizeObserver(() => requestAnimationFrame(update));
  for (const watched of [element, document.documentElement]) sizes.observe(watched);
  for (const change of ["scroll", "resize"]) addEventListener(change, update);
}

/** Keeps a part that is most of its page within what is left of the frame. @param {HTMLElement} element */
export function fitInFrame(element) {
  if (window === top) return;
  onLayout(element, () => {
    if (overflows() || element.style.maxHeight) scrollWithin(element, innerHeight - element.getBoundingClientRect().top - scrollY);
  });
}

/**
 * A button that leads to a menu that is out of sight, and back. A script can scroll where a finger cannot.
 * @param {HTMLElement} menu @param {HTMLElement} [stage] @returns {HTMLElement}
 */
export function wayToMenu(menu, stage) {
  const button = h("button", { class: "button slim", hidden: true, style: { position: "fixed", "z-index": 1 } });

  function toGame() {
    scrollTo(0, 0);
    stage?.scrollIntoView({ block: "nearest" });
    stage?.focus({ preventScroll: true });
  }

  onLayout(menu, () => {
    if (overflows() || menu.style.maxHeight) scrollWithin(menu, innerHeight - BUTTON_ROOM_PX);
    const isCutOff = overflows() && menu.getBoundingClientRect().bottom > innerHeight + 1;
    button.hidden = !isCutOff && scrollY < 1;
    button.style.inset = isCutOff ? "auto 8px 8px auto" : "8px 8px auto auto";
    button.textContent = isCutOff ? "Menu" : "To the game";
    button.onclick = isCutOff ? () => menu.scrollIntoView({ block: "end" }) : toGame;
  });
  return button;
}
