// The sheet on which an act gets its reason and its signature.

import { currentSigner, onSignerChange } from "../ui/account.js";
import { ApiError, postJson } from "../ui/api.js";
import { h, show } from "../ui/dom.js";
import { isRefusal } from "../ui/loaded.js";
import { openSheet } from "../ui/sheet.js";
import { ask, isSignedIn, redraw } from "./session.js";
import { ACTIONS, titleOf } from "./wording.js";

/** @typedef {import("./types.js").Action} Action */
/** @typedef {import("./types.js").Item} Item */

const UNKNOWN = "No answer came, so it is not known whether this was done. Signing again does no harm.";

/** @type {Record<Action, (item: Item) => boolean>} */
const APPLIES = {
  approve: ({ subject, reviewed }) => subject.kind === "entry" && !reviewed,
  dismiss: ({ marks }) => marks.length > 0,
  hide: ({ hidden }) => !hidden,
  restore: ({ hidden }) => hidden,
  unapprove: ({ reviewed }) => reviewed,
};

/** A button for each act that would change any of the items. @param {Item[]} items */
export const actButtons = (items) =>
  /** @type {Action[]} */ (Object.keys(APPLIES)).map((action) => {
    const changed = items.filter(APPLIES[action]);
    return changed.length > 0 && h("button", { class: "button slim", onclick: () => openAct(action, changed) }, ACTIONS[action].label);
  });

/** @param {Action} action @param {Item[]} items */
function openAct(action, items) {
  const needsReason = action === "hide" || action === "restore";
  const reason = h("input", { name: "reason", required: needsReason, maxlength: 200, autocomplete: "off", dir: "auto" });
  const failure = h("p", { class: "notice bad", role: "alert" });
  const sign = h("button", { class: "button primary" }, "Sign");
  let sent = false;

  /** @param {Event} event */
  async function submit(event) {
    event.preventDefault();
    sign.setAttribute("disabled", "");
    show(failure);
    try {
      const subjects = items.map(({ subject }) => subject.name);
      const { challenge, message } = await ask("proposals", { action, subjects, reason: reason.value });
      const signature = await currentSigner().sign(message);
      sent = true;
      const outcomes = await send(challenge, signature);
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

  const named = items.map(({ subject }) => h("li", null, h("bdi", null, titleOf(subject)), " ", h("code", null, subject.name)));
  const sheet = openSheet(
    ACTIONS[action].label,
    h(
      "form",
      { class: "stack", onsubmit: submit },
      h("ul", { class: "desk-list" }, named),
      h("p", { class: "muted small" }, ACTIONS[action].effect),
      h("label", { class: "field" }, needsReason ? "Reason" : "Reason, if any", reason, h("small", null, "Only moderators and the operator see it.")),
      failure,
      sign,
    ),
  );
  sheet.closed.then(onSignerChange(sheet.close)).then(() => sent && redraw());
}

/** @param {string} challenge @param {string} signature @returns {Promise<string[]>} */
async function send(challenge, signature) {
  try {
    return (await postJson("/api/admin/acts", { challenge, signature })).outcomes;
  } catch (cause) {
    throw cause instanceof ApiError && (isRefusal(cause) || cause.status === 429) ? cause : new Error(UNKNOWN, { cause });
  }
}
