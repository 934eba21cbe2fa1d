// The player's matches that are not closed, wherever they were begun.

import { currentSigner, onSignerChange } from "../../ui/account.js";
import { h, show } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { onPassChange, passWallet } from "../../ui/pass.js";
import { playerName } from "../../ui/player.js";
import { say } from "./parts.js";
import { poll } from "./polling.js";

/** @typedef {{id: string, players: import("./types.js").Player[], status: "ready_check" | "playing" | "signing"}} Listed */

const REFRESH_MS = 3000;
const TITLES = { ready_check: "A match waits for you", playing: "Back to your match", signing: "A result to sign or see" };
const UNKNOWN = "The site cannot be reached, so this page cannot tell whether you have a match under way.";

/**
 * @param {import("./types.js").PageGame} game
 * @param {AbortSignal} signal
 */
export function ownMatches(game, signal) {
  const list = h("div", { class: "stack", "aria-live": "polite" });
  const trouble = h("p", { class: "notice", role: "status" });
  let following = new AbortController();
  /** @type {string | null} */
  let wallet = null;
  let drawn = "";

  /** @param {Listed[]} matches */
  function draw(matches) {
    const links = matches.map((match) => link(match, wallet));
    // Drawing the same again would take the keyboard's focus, and have a screen reader repeat it.
    const now = links.map((each) => each.outerHTML).join();
    if (now !== drawn) show(list, links);
    drawn = now;
  }

  function follow() {
    // A locked wallet is no signer, though its pass still takes a seat.
    const next = currentSigner()?.address ?? passWallet();
    if (next === wallet) return;
    following.abort();
    [following, wallet] = [new AbortController(), next];
    draw([]);
    say(trouble, "");
    if (!wallet) return;
    poll(`${game.routes}/matches?wallet=${wallet}`, { everyMs: REFRESH_MS, signal: following.signal }, (found) => {
      say(trouble, found ? "" : UNKNOWN);
      if (found) draw(found.matches);
    });
  }

  for (const stop of [onSignerChange(follow), onPassChange(follow), () => following.abort()])
    signal.addEventListener("abort", stop);
  follow();
  return [list, trouble];
}

/**
 * @param {Listed} match
 * @param {string | null} wallet
 */
function link({ id, players, status }, wallet) {
  const rival = playerName(players[players[0].wallet === wallet ? 1 : 0]);
  return h(
    "a",
    { class: "option", href: `#/match/${id}` },
    icon("flag"),
    h("span", null, h("strong", null, TITLES[status]), h("small", null, `Against ${rival}`)),
  );
}
