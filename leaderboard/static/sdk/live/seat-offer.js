// Tells a watcher that they are one. A player on another device, or whose pass has gone, can take their seat.

import { currentSigner } from "../../ui/account.js";
import { h, show } from "../../ui/dom.js";
import { watchMe } from "../../ui/me.js";
import { chooseSigner } from "../../ui/sign-in.js";
import { failureNotice, passButton, say } from "./parts.js";

const YOURS = "This is your match, but here you are only watching.";

/**
 * The connection hears of the new pass by itself.
 * @param {import("./types.js").Player[]} players
 * @param {AbortSignal} signal
 */
export function seatOffer(players, signal) {
  const failure = failureNotice();
  const warning = h("p", { class: "notice", role: "alert" });
  const plays = () => players.some(({ wallet }) => wallet === currentSigner()?.address);

  async function sayWho() {
    show(failure);
    const address = (await chooseSigner()) && currentSigner()?.address;
    if (!address || plays()) return;
    show(failure, "That player is not in this match. Sign in as the one who began it, or bring their saved key.");
  }

  const toOwner = h(
    "div",
    { class: "stack tight" },
    warning,
    passButton({ kind: "primary", failure }, "Sign to take your seat"),
  );
  const toAnyone = h(
    "div",
    { class: "spread wrapping" },
    h("p", { class: "muted" }, "You are watching."),
    h("button", { class: "button slim", onclick: sayWho }, "This is my match"),
  );
  const stop = watchMe(() => ([toOwner.hidden, toAnyone.hidden] = [!plays(), plays()]));
  signal.addEventListener("abort", stop);
  const element = h("div", { class: "stack tight seat-offer" }, toOwner, toAnyone, failure);

  /** @param {import("./types.js").State} state */
  function update({ status }) {
    say(warning, status === "playing" ? `${YOURS} The match goes on without you.` : YOURS);
    element.hidden = !["ready_check", "playing", "signing"].includes(status);
  }
  return { element, update };
}
