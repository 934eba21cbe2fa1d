// A modal dialog: a sheet from the foot of a phone's screen, and a centred card on a wider one.

import { closeOnBack } from "./back.js";
import { brandLine } from "./brand.js";
import { h, show } from "./dom.js";
import { rememberFocus } from "./focus.js";
import { icon } from "./icons.js";
import { addOverlay } from "./overlays.js";

/** Gives `{element, fill(...children), close(), closed}`, where `closed` is a promise. */
export function openSheet(title, ...children) {
  const returnFocus = rememberFocus();
  const heading = h("h2", { tabindex: -1 }, title);
  const body = h("div", { class: "stack" }, children);
  const close = () => dialog.close();
  const dialog = h(
    "dialog",
    { class: "sheet", "aria-label": title },
    h(
      "div",
      { class: "sheet-inside" },
      brandLine(),
      h(
        "div",
        { class: "spread" },
        heading,
        h("button", { class: "icon-button", "aria-label": "Close", onclick: close }, icon("close")),
      ),
      body,
    ),
  );
  // A double tap on what opens the sheet would close it again, as would a selection dragged past its edge.
  let pressed;
  dialog.onpointerdown = ({ target }) => (pressed = target);
  dialog.onclick = ({ target, detail }) => {
    if (target === dialog && pressed === dialog && detail < 2) close();
  };
  const closed = new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      dialog.remove();
      returnFocus();
      resolve();
    }),
  );

  function fill(...next) {
    if (body.contains(dialog.getRootNode().activeElement)) heading.focus();
    show(body, next);
  }

  addOverlay(dialog);
  dialog.showModal();
  closeOnBack(dialog);
  // On a button, a second Enter would press it.
  heading.focus();
  return { element: dialog, fill, close, closed };
}
