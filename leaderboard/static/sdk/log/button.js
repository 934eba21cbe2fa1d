// "Check this score" on a replay's page, and the sheet that says what the check found.

import { h } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { openSheet } from "../../ui/sheet.js";
import { checkScore } from "./check.js";

/** @typedef {import("./types.js").Finding} Finding */
/** @typedef {import("./types.js").ReplayLog} ReplayLog */
/** @typedef {import("./types.js").Shown} Shown */

const TITLE = "Check this score";
const STATES = {
  passed: { word: "passed", tone: "notice good" },
  failed: { word: "failed", tone: "notice bad" },
  unchecked: { word: "not checked", tone: "notice" },
  note: { word: "a note", tone: "notice" },
};
const LIMITS = [
  "That a person played, and not a script, or that the moves are the player's own idea.",
  "That the site drew the seed fairly, or that its times are true.",
  "That the site logged every round, or that its ranks are right.",
];

/** @param {Shown} shown @param {ReplayLog} replayLog */
export const checkButton = (shown, replayLog) =>
  h("button", { class: "button slim", onclick: () => open(shown, replayLog) }, icon("key"), TITLE);

/** @param {Shown} shown @param {ReplayLog} replayLog */
function open(shown, replayLog) {
  const status = h("p", { role: "status" });
  const sheet = openSheet(TITLE, status);

  async function run() {
    status.textContent = "Checking, in your browser…";
    sheet.fill(status);
    const { findings, proof, changed } = await checkScore(shown, replayLog);
    status.replaceChildren(h("strong", null, summary(findings)));
    sheet.fill(
      status,
      findings.map(drawFinding),
      changed && [
        saveButton("Save the earlier checkpoint", "earlier.checkpoint", changed.earlier),
        action("Go on from the new history", () => (changed.accept(), run())),
      ],
      findings.some(({ state }) => state === "unchecked") && action("Try again", run),
      proof && saveButton("Save the proof", `${shown.ticketId}.tlog-proof`, proof),
      limits(),
    );
  }

  run();
}

/** @param {Finding[]} findings */
function summary(findings) {
  const failed = findings.filter(({ state }) => state === "failed");
  if (failed.some(({ title }) => title !== "History")) return "This score does not check out.";
  if (failed.length) return "Warning: the site's history has changed.";
  return findings.some(({ state }) => state === "unchecked") ? "The check is not complete." : "This score checks out.";
}

/** @param {Finding} finding */
const drawFinding = ({ title, state, text }) =>
  h("p", { class: `${STATES[state].tone} small` }, h("strong", null, `${title}: ${STATES[state].word}. `), text);

const limits = () =>
  h(
    "div",
    { class: "stack tight muted small" },
    h("h3", { class: "eyebrow" }, "What it does not show"),
    LIMITS.map((limit) => h("p", null, limit)),
    h("p", null, "The site also sent this check's code. To rely on none of it, run ", h("code", null, "leaderboard audit"), "."),
  );

/** @param {string} label @param {() => unknown} onclick */
const action = (label, onclick) => h("button", { class: "button slim", onclick }, label);

/** @param {string} label @param {string} name @param {string} text */
function saveButton(label, name, text) {
  const href = `data:application/octet-stream,${encodeURIComponent(text)}`;
  return h("a", { class: "button slim", href, download: name }, icon("download"), label);
}
