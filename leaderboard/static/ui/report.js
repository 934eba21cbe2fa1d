// The button with which a player asks the moderators to look at something.

import { ApiError, postJson } from "./api.js";
import { h, show } from "./dom.js";
import { icon } from "./icons.js";
import { currentPlayer } from "./me.js";
import { forgetPass, requirePass } from "./pass.js";
import { drawnCards, playerName } from "./player.js";
import { openSheet } from "./sheet.js";
import { toast } from "./toast.js";

/** @typedef {{label: string, subject: string, ground: string}} Choice */

const LAST_SEEN = 5;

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

/** @param {string} code */
export const reportRoomButton = (code) => reportButton([{ label: "The room's title is offensive", subject: `room:${code}`, ground: "offensive" }]);

export const reportNameButton = () => h("button", { class: "quiet-link", onclick: reportName }, icon("flag"), "Report a name");

/** Offers the names on show and the last few drawn, as in a sheet that has closed. @param {Event} event */
function reportName({ target }) {
  const root = /** @type {Node} */ (target).getRootNode();
  const text = (root === document ? document.body : root).textContent ?? "";
  const others = [...drawnCards.values()].filter(({ wallet }) => wallet !== currentPlayer()?.wallet);
  const onShow = others.filter(({ card }) => text.includes(card.tag));
  const players = [...new Set([...onShow, ...others.slice(-LAST_SEEN)])];
  if (!players.length) return toast("No other player's own name is on this page.");
  openReport(players.map((each) => ({ label: playerName(each), subject: `card:${each.wallet}`, ground: "offensive" })), "Report a name");
}

/** @param {Choice[]} choices */
const reportButton = (choices) => h("button", { class: "quiet-link", onclick: () => openReport(choices) }, icon("flag"), "Report");

/** @param {Choice[]} choices */
function openReport(choices, title = "Report") {
  const radios = choices.map(() => h("input", { type: "radio", name: "ground", required: true, checked: choices.length === 1 }));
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
    title,
    h(
      "form",
      { class: "stack", onsubmit },
      h("div", { class: "stack tight", role: "radiogroup", "aria-label": "What is wrong" }, options),
      h("label", { class: "field" }, "A note, if you like", note, h("small", null, "Moderators see who sent it. A report hides nothing by itself.")),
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
