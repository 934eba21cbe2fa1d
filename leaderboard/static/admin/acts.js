// The sheet on which an act gets its reason and its signature.

import { onSignerChange } from "../ui/account.js";
import { ApiError, postJson } from "../ui/api.js";
import { h, show } from "../ui/dom.js";
import { isRefusal } from "../ui/loaded.js";
import { openSheet } from "../ui/sheet.js";
import { ask, isSignedIn, proofOf, redraw, signsActs } from "./session.js";
import { ACTIONS, titleOf } from "./wording.js";

/** @typedef {import("./types.js").Action} Action */
/** @typedef {import("./types.js").Item} Item */

const UNKNOWN = "No answer came, so it is not known whether this was done. Doing it again does no harm.";

/** @type {Record<Exclude<Action, "remove">, (item: Item) => boolean>} */
const APPLIES = {
  approve: ({ subject, reviewed }) => subject.kind === "entry" && !reviewed,
  dismiss: ({ marks }) => marks.length > 0,
  hide: ({ hidden }) => !hidden,
  restore: ({ hidden }) => hidden,
  unapprove: ({ reviewed }) => reviewed,
};

/** A button for each act that would change any of the items. @param {Item[]} items */
export const actButtons = (items) =>
  /** @type {(keyof APPLIES)[]} */ (Object.keys(APPLIES)).map((action) => {
    const changed = items.filter(APPLIES[action]);
    return changed.length > 0 && h("button", { class: "button slim", onclick: () => openAct(action, changed.map(named)) }, ACTIONS[action].label);
  });

/** @param {Item} item */
const named = (item) => ({ name: item.subject.name, title: titleOf(item) });

/** @param {Action} action @param {{name: string, title: string}[]} items */
export function openAct(action, items) {
  const needsReason = ["hide", "restore", "remove"].includes(action);
  const reason = h("input", { name: "reason", required: needsReason, maxlength: 200, autocomplete: "off", dir: "auto" });
  const failure = h("p", { class: "notice bad", role: "alert" });
  const sign = h("button", { class: "button primary" }, signsActs() ? "Sign" : "Confirm");
  let sent = false;

  /** @param {Event} event */
  async function submit(event) {
    event.preventDefault();
    sign.setAttribute("disabled", "");
    show(failure);
    try {
      const subjects = items.map(({ name }) => name);
      const { challenge, message } = await ask("proposals", { action, subjects, reason: reason.value });
      const proof = await proofOf(message);
      sent = true;
      const outcomes = await send({ challenge, ...proof });
      if (!sheet.element.open) redraw();
      sheet.fill(
        h("div", { class: "notice stack tight", role: "status" }, outcomes.map((text) => h("p", null, text))),
        h("button", { class: "button primary", onclick: sheet.close }, "Done"),
      );
    } catch (error) {
      if (!isSignedIn()) sheet.close();
      show(failure, /** @type {Error} */ (error).message);
      sign.removeAttribute("disabled");
    }
  }

  const list = items.map(({ name, title }) => h("li", null, h("bdi", null, title), " ", h("code", null, name)));
  const sheet = openSheet(
    ACTIONS[action].label,
    h(
      "form",
      { class: "stack", onsubmit: submit },
      h("ul", { class: "desk-list" }, list),
      h("p", { class: "muted small" }, ACTIONS[action].effect),
      h("label", { class: "field" }, needsReason ? "Reason" : "Reason, if any", reason, h("small", null, "Only moderators and the operator see it.")),
      failure,
      sign,
    ),
  );
  sheet.closed.then(onSignerChange(sheet.close)).then(() => sent && redraw());
}

/** @param {object} proven @returns {Promise<string[]>} */
async function send(proven) {
  try {
    return (await postJson("/api/admin/acts", proven)).outcomes;
  } catch (cause) {
    throw cause instanceof ApiError && (isRefusal(cause) || cause.status === 429) ? cause : new Error(UNKNOWN, { cause });
  }
}
