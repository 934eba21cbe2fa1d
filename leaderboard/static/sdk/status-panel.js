// A round's status, its end with the button that posts it, and the time that is left for that.

import { siteUrl } from "../ui/api.js";
import { changeName } from "../ui/card-editor.js";
import { h, show } from "../ui/dom.js";
import { currentPlayer, watchMe } from "../ui/me.js";
import { site } from "../ui/site.js";
import { roundEnd } from "./round-end.js";
import { timeLeft } from "./wording.js";

/** Stops the last panel from following the player's name. A page shows one round at a time. */
let stopFollowing = () => {};

/** @param {import("./round.js").Round} round @returns {HTMLElement} */
export function statusPanel(round) {
  const notice = h("p", { role: "status" });
  // What goes wrong comes back as the round's status.
  const button = h(
    "button",
    { class: "button primary", onclick: () => round.post().catch(() => {}) },
    site.wallets ? "Sign and post" : "Post score",
  );
  const hint = h("p", { class: "muted small centre" });
  const back =
    round.event &&
    h("a", { class: "button", href: siteUrl(`/games#/event/${round.event}`) }, "Back to the event");
  const name = h("strong");
  const change = h("button", { class: "button slim", onclick: changeName }, "Change name");
  const offer = h("div", { class: "spread wrapping" }, h("p", null, "Your name is ", name, "."), change);
  const end = roundEnd(round, button);
  // The buttons come first, so that no change of words moves them.
  const panel = h("div", { class: "stack tight", tabindex: -1 }, end.element, back, notice, offer, hint);

  /** For a guest who has yet to choose one. */
  function offerName() {
    const me = currentPlayer();
    const given = me?.card ? null : me?.name;
    if (given && name.textContent !== given) show(name, given);
    if (!given && offer.matches(":focus-within")) panel.focus();
    offer.hidden = !given || !["ready", "posting", "posted"].includes(round.status.stage);
  }
  stopFollowing();
  stopFollowing = watchMe(offerName);

  round.onChange(() => {
    offerName();
    const { stage, text, tone } = round.status;
    const leftMs = round.postWithinMs;
    // A round that the verifier has counts however long it takes, so nothing is left to do and no time runs out.
    const isSent = !tone && Boolean(/** @type {{head?: import("./types.js").Head}} */ (round).head?.signature);
    const isPostable = ["checking", "ready", "posting"].includes(stage) && !isSent;
    // A screen reader speaks a live region on each write, so only a change is written.
    if (notice.textContent !== text) notice.textContent = text;
    notice.className = `notice ${tone}`;
    if (!isPostable && button.matches(":focus")) panel.focus();
    button.hidden = !isPostable;
    button.style.visibility = stage === "checking" ? "hidden" : "";
    end.draw();
    if (back) back.hidden = stage !== "posted" && stage !== "lost";
    hint.hidden = !isPostable || !leftMs;
    if (!hint.hidden) hint.textContent = `${site.wallets ? "No transaction, no fee. " : ""}${timeLeft(leftMs ?? 0)} left to post.`;
  });
  return panel;
}
