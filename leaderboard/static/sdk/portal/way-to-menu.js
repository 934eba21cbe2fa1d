// A portal's frame may not scroll, and no page can tell. So in any frame, a button leads to a menu that is out of
// sight, and back to the game. A script can scroll where a finger cannot.

import { h } from "../../ui/dom.js";

/** @param {HTMLElement} menu @param {HTMLElement} [stage] @returns {HTMLElement} */
export function wayToMenu(menu, stage) {
  const button = h("button", { class: "button slim way-to-menu", hidden: true });

  function toGame() {
    scrollTo(0, 0);
    stage?.scrollIntoView({ block: "nearest" });
    stage?.focus({ preventScroll: true });
  }

  function update() {
    // A page that fits, with parts that scroll, needs none of this.
    const overflows = document.documentElement.scrollHeight > innerHeight + 1;
    if (overflows) menu.classList.add("framed");
    const isCutOff = overflows && menu.getBoundingClientRect().bottom > innerHeight + 1;
    button.hidden = !isCutOff && scrollY < 1;
    button.textContent = isCutOff ? "Menu" : "To the game";
    button.onclick = isCutOff ? () => menu.scrollIntoView({ block: "end" }) : toGame;
  }

  const sizes = new ResizeObserver(() => requestAnimationFrame(update));
  for (const element of [menu, document.documentElement]) sizes.observe(element);
  for (const change of ["scroll", "resize"]) addEventListener(change, update);
  return button;
}
