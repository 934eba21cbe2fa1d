// A modal dialog: a sheet from the foot of a phone's screen, and a centred card on a wider one.

import { h, show } from "./dom.js";
import { icon } from "./icons.js";

/** Gives `{fill(...children), close(), closed}`, where `closed` is a promise. */
export function openSheet(title, ...children) {
  const body = h("div", { class: "stack" }, children);
  const close = () => dialog.close();
  const dialog = h(
    "dialog",
    { class: "sheet", "aria-label": title, onclick: ({ target }) => target === dialog && close() },
    h(
      "div",
      { class: "sheet-inside" },
      h(
        "header",
        { class: "spread" },
        h("h2", null, title),
        h("button", { class: "icon-button", "aria-label": "Close", onclick: close }, icon("close")),
      ),
      body,
    ),
  );
  const closed = new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.remove())));
  document.body.append(dialog);
  dialog.showModal();
  return { fill: (...next) => show(body, next), close, closed };
}
