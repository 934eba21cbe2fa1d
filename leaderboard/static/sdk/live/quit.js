// The way out of a match under way: Abort until both have moved, and then Resign.

import { h } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { openSheet } from "../../ui/sheet.js";
import { toast } from "../../ui/toast.js";
import { inPlainWords, say, shrugOffDoubleTap } from "./parts.js";

/** @param {import("./match.js").Match} match */
export function quitButton(match) {
  if (match.seat === null) return null;
  const label = h("span");
  const button = h("button", { class: "button slim quit", onclick: () => ask(match) }, icon("flag"), label);
  match.onChange(() => {
    button.hidden = match.outcome !== null;
    say(label, match.canAbort ? "Abort" : "Resign");
  });
  return button;
}

/** @param {import("./match.js").Match} match */
function ask(match) {
  const aborts = match.canAbort;
  async function quit() {
    sheet.close();
    try {
      await (aborts ? match.abort() : match.resign());
    } catch (error) {
      toast(inPlainWords(error));
    }
  }
  const cost = aborts ? "Nobody wins, and nothing is rated." : `${match.names[1 - (match.seat ?? 0)]} wins at once.`;
  const sheet = openSheet(
    aborts ? "Abort this match?" : "Resign this match?",
    h("p", { class: "muted" }, cost),
    h("button", { class: "button primary", onclick: () => sheet.close() }, "Play on"),
    h("button", { class: "button", onclick: quit }, aborts ? "Yes, abort" : "Yes, resign"),
  );
  shrugOffDoubleTap(sheet.element);
  sheet.closed.then(match.onChange(() => (match.outcome || match.canAbort !== aborts) && sheet.close()));
  match.signal.addEventListener("abort", sheet.close);
}
