// Where a round's replay leads: to a challenge, and to the table that it stands on.

import { currentSigner, onSignerChange } from "../../ui/account.js";
import { actionButton, postWithPass } from "../../ui/actions.js";
import { siteUrl } from "../../ui/api.js";
import { h, show } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { isOnPortal } from "../../ui/keeper.js";

/** @typedef {import("./parts.js").Entry} Entry */

/** @param {string} id */
const eventUrl = (id) => siteUrl(`/games#/event/${id}`);

/**
 * Shown to the entry's own player. A portal's keeper makes no event in a player's name.
 * @param {{hidden: boolean, archived?: boolean}} game @param {Pick<Entry, "ticket_id" | "player">} entry @param {AbortSignal} signal
 */
export function challengeButton(game, { ticket_id, player }, signal) {
  if (game.hidden || game.archived || isOnPortal()) return null;
  async function make() {
    const event = await postWithPass("/api/events/challenges", { ticket_id });
    if (!event) return;
    // As a link, so that a game in a frame or on another site shows it in place.
    const link = h("a", { href: eventUrl(event.id), hidden: true });
    holder.append(link);
    link.click();
    link.remove();
  }
  const { button, failure } = actionButton("", make, icon("bolt"), "Challenge a friend");
  const holder = h("div", { class: "stack tight" });
  const draw = () => show(holder, currentSigner()?.address === player.wallet && [button, failure]);
  signal.addEventListener("abort", onSignerChange(draw));
  draw();
  return holder;
}

/** An event's round stands on that event's table alone. @param {Entry} entry @param {string} [page] The boards' page, where this is another. */
export const boardLink = ({ event, board }, page = "") =>
  h("a", { class: "quiet-link", href: event ? eventUrl(event) : `${page}#/boards/all/${board}` }, icon("back"), event ? "See the event" : "See the board");
