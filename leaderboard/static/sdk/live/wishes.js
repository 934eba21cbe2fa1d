// The three things that a player can wait for: anyone, the other end of an invitation, or the last opponent again.

import { go } from "../../ui/router.js";
import { startWait } from "../../ui/wait.js";
import { ownAddress } from "./parts.js";

/** @typedef {Pick<import("../../ui/wait.js").Wish, "route" | "path" | "doing" | "arrival">} Wish */

/** @type {Wish} */
export const ANYONE = { route: "lobby", path: "find", doing: "Looking for an opponent", arrival: "An opponent was found" };

/** @param {string} id The invitation's. @returns {Wish} */
export const friendWish = (id) => ({ route: `lobby/${id}`, path: `join/${id}`, doing: "Waiting for your friend", arrival: "Your friend has sat down" });

/** @param {string} id The last match's. @returns {Wish} */
export const rematchWish = (id) => ({
  route: `matches/${id}/rematch/lobby`,
  path: `match/${id}`,
  doing: "Waiting for a rematch",
  arrival: "Your rematch was accepted",
});

/** @param {import("./types.js").PageGame} game @param {Wish} wanted */
export const wish = ({ routes, manifest }, wanted) => startWait({ ...wanted, routes, title: manifest.title, page: ownAddress() });

/**
 * Begins to wait, on that wait's screen. Only a tap does this, so a link from someone else seats nobody.
 * With a `note`, the player is back from a match that was called off, and the wait takes its place in the history.
 * @param {import("./types.js").PageGame} game @param {Wish} wanted @param {string} [note]
 */
export function sitDown(game, wanted, note) {
  const record = note || location.hash === `#/${wanted.path}` ? "replaceState" : "pushState";
  history[record]({ note }, "", `#/${wanted.path}`);
  wish(game, wanted);
  go(wanted.path);
}
