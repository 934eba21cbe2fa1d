// The button with which a player asks the moderators to look at something.

import { ApiError, postJson } from "./api.js";
import { h, show } from "./dom.js";
import { icon } from "./icons.js";
import { forgetPass, requirePass } from "./pass.js";
import { playerName } from "./player.js";
import { openSheet } from "./sheet.js";
import { toast } from "./toast.js";

/** @typedef {{label: string, subject: string, ground: string}} Choice */

/** @param {string} ticketId @param {import("./ranking.js").Player[]} players One, or a match's two. */
export function reportEntryButton(ticketId, players) {
  const [ground, label] = players.length > 1 ? ["staged", "The match looks staged"] : ["copy", "It copies another round"];
  const cards = players.filter(({ card }) => card);
  return reportButton([
    { label: "A script seems to have played", subject: ticketId, ground: "script" },
    { label, subject: ticketId, ground },
    ...cards.map((each) => ({ label: `The card of ${playerName(each)} is offensive`, subject: `card:${each.wallet}`, ground: "offensive" })),
    { label: "Something else", subject: ticketId, ground: "other" },
  ]);
}

/** @param {string} subject An event's or a tournament's id. */
export const reportEventButton = (subject) =>
  reportButton([
    { label: "Its title is offensive", subject, ground: "offensive" },
    { label: "Something else", subject, ground: "other" },
  ]);

/** @param {Choice[]} choices */
const reportButton = (choices) => h("button", { class: "quiet-link", onclick: () => openReport(choices) }, icon("flag"), "Report");

/** @param {Choice[]} choices */
function openReport(choices) {
  const radios = choices.map(() => h("input", { type: "radio", name: "ground", required: true }));
  const note = h("input", { name: "note", maxlength: 200, autocomplete: "off", dir: "auto" });
  const failure = h("p", { class: "notice bad", role: "alert" });
  const button = h("button", { class: "button primary" }, "Send report");

  /** @param {Event} event */
  async function onsubmit(event) {
    event.preventDefault();
    button.setAttribute("disabled", "");
    show(failure);
    try {
      if (await send(choices[radios.findIndex(({ checked }) => checked)], note.value)) {
        sheet.close();
        toast("Thank you. Your report is in the moderators' queue.");
      }
    } catch (error) {
      show(failure, /** @type {Error} */ (error).message);
    }
    button.removeAttribute("disabled");
  }

  const options = choices.map(({ label }, index) => h("label", { class: "option" }, radios[index], h("span", null, label)));
  const sheet = openSheet(
    "Report",
    h(
      "form",
      { class: "stack", onsubmit },
      h("div", { class: "stack tight", role: "radiogroup", "aria-label": "What is wrong" }, options),
      h("label", { class: "field" }, "A note, if you like", note, h("small", null, "Moderators see it with your address. A report hides nothing by itself.")),
      failure,
      button,
    ),
  );
}

/** Says no where the player backs out of signing in. @param {Choice} choice @param {string} note */
async function send({ subject, ground }, note) {
  const pass = await requirePass();
  try {
    return pass && (await postJson("/api/reports", { pass_key: pass.key, subject, ground, note }));
  } catch (error) {
    if (error instanceof ApiError && error.status === 401) forgetPass();
    throw error;
  }
}
