// Pieces that several screens show.

import { NOKU } from "../../../rules/index.js";
import { h, show } from "../../../static/ui/dom.js";
import { icon } from "../../../static/ui/icons.js";
import { startRankedRound } from "./pending.js";
import { BADGES, LEVEL_NAMES } from "./wording.js";

export const levelPicker = (chosen, onPick) =>
  h(
    "div",
    { class: "segments", role: "radiogroup", "aria-label": "Level" },
    NOKU.levels.map((level) =>
      h(
        "label",
        null,
        h("input", {
          type: "radio",
          name: "level",
          checked: level === chosen,
          onchange: () => onPick(level),
        }),
        LEVEL_NAMES[level],
      ),
    ),
  );

export function badge(id, earned) {
  const { name, how, icon: picture } = BADGES[id];
  return h(
    "li",
    { class: earned ? "badge earned" : "badge" },
    h("span", { class: "medal" }, icon(picture)),
    h("span", null, h("strong", null, name), h("small", null, earned ? how : `Locked · ${how}`)),
  );
}

/** A button that starts a ranked round of `choice()`, and the notice in which it says why it could not. */
export function rankedButton(label, choice, how) {
  const failure = h("p", { class: "notice bad", role: "alert" });
  const button = h("button", { class: "button primary", onclick: start }, icon("play"), label);
  async function start() {
    button.disabled = true;
    show(button, icon("play"), "Starting…");
    show(failure);
    await startRankedRound(choice(), how).catch(
      (error) => error.reason === "cancelled" || show(failure, error.message),
    );
    show(button, icon("play"), label);
    button.disabled = false;
  }
  return { button, failure };
}

export const deadEnd = (title, why, href, label) =>
  h(
    "div",
    { class: "stack narrow" },
    h("h1", null, title),
    h("p", { class: "notice bad", role: "alert" }, why),
    h("a", { class: "button", href }, label),
  );
