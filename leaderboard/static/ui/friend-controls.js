// The star that follows a player, the switch that shows friends alone, and the list of them.

import { getJson, siteUrl } from "./api.js";
import { actionButton } from "./actions.js";
import { h, show } from "./dom.js";
import { canFollow, follow, friends, isFollowed, onFriendsChange, playersShown, showFriendsOnly, showsFriendsOnly, unfollow } from "./friends.js";
import { icon } from "./icons.js";
import { playerName } from "./player.js";
import { shareLink } from "./share.js";
import { openSheet } from "./sheet.js";
import { requireSigner } from "./sign-in.js";
import { toast } from "./toast.js";

/** @typedef {import("./ranking.js").Player} Player */

/** Where there is nobody to follow, it leaves a gap of its size. @param {Player} player */
export function followStar(player) {
  const { wallet } = player;
  if (!canFollow(wallet)) return h("span", { class: "star" });
  function onclick() {
    try {
      if (star.getAttribute("aria-pressed") === "true") unfollow(wallet);
      else follow(player);
    } catch (error) {
      toast(/** @type {Error} */ (error).message);
    }
    star.setAttribute("aria-pressed", `${isFollowed(wallet)}`);
  }
  const label = `Follow ${playerName(player)}`;
  const star = h(
    "button",
    { class: "star", "data-follows": wallet, "aria-pressed": `${isFollowed(wallet)}`, "aria-label": label, title: label, onclick },
    icon("star"),
  );
  return star;
}

/**
 * The switch for a board. It keeps the stars in `rows` true, and calls `reload` when the board has other players to show.
 * @param {Element} rows @param {() => unknown} reload @param {AbortSignal} [signal]
 */
export function friendsSwitch(rows, reload, signal) {
  const onclick = () => (friends().length ? showFriendsOnly(!showsFriendsOnly()) : openFriends());
  const only = h("button", { class: "button slim", onclick }, icon("star"), "Friends only");
  let shown = playersShown();

  function update() {
    only.setAttribute("aria-pressed", `${showsFriendsOnly()}`);
    only.classList.toggle("primary", showsFriendsOnly());
    for (const star of rows.querySelectorAll("[data-follows]"))
      star.setAttribute("aria-pressed", `${isFollowed(star.getAttribute("data-follows") ?? "")}`);
    if (shown === playersShown()) return;
    shown = playersShown();
    reload();
  }

  onFriendsChange(update, signal);
  update();
  const list = h("button", { class: "icon-button", "aria-label": "Your friends", title: "Your friends", onclick: openFriends }, icon("person"));
  return h("div", { class: "row friends-switch" }, only, list);
}

export const noFriendsHere = () => h("p", { class: "empty panel" }, icon("star"), h("strong", null, "No friends on this board"));

/** The player whom a friend's link or an address names. @param {string} typed @returns {Promise<Player>} */
export async function playerOfLink(typed) {
  const name = (/follow\/([^\s/?&#]+)/i.exec(typed)?.[1] ?? typed.trim()).replace(/[.,;:!)>]+$/, "");
  const notFound = new Error("That is no friend's link. It may have been cut short.");
  if (!/^(\w|%[0-9a-f]{2}|[-.~:@])+$/i.test(name)) throw notFound;
  return getJson(`/api/players/${name}`).catch((error) => Promise.reject([400, 404].includes(error.status) ? notFound : error));
}

async function shareOwnLink() {
  const signer = await requireSigner();
  if (signer) await shareLink(siteUrl(`/games#/follow/${encodeURIComponent(signer.address)}`), "Follow me on the boards");
}

/** A link opens the site, whose storage is not that of a portal's frame. So one can be pasted here too. */
export function openFriends() {
  const list = h("div", { class: "stack tight" });
  const field = h("input", { autocomplete: "off", autocapitalize: "off", spellcheck: "false" });
  async function followTyped() {
    follow(await playerOfLink(field.value));
    field.value = "";
  }
  const { button, failure } = actionButton("slim", followTyped, "Follow");
  const onkeydown = (/** @type {KeyboardEvent} */ { key }) => key === "Enter" && button.click();
  const sheet = openSheet(
    "Your friends",
    h("p", { class: "muted small" }, "Tap the star on a row to follow that player, or swap links. This browser keeps the list, and nobody is told."),
    h("button", { class: "button primary", onclick: shareOwnLink }, icon("share"), "Send your link"),
    h("div", { class: "stack tight" }, h("label", { class: "field", onkeydown }, "Paste a friend's link", field), button, failure),
    list,
  );

  /** @param {import("./friends.js").Friend} friend */
  function row({ wallet, name }) {
    const onclick = () => (sheet.element.querySelector("h2").focus({ preventScroll: true }), unfollow(wallet));
    const drop = h("button", { class: "button slim", "aria-label": `Unfollow ${name}`, onclick }, "Unfollow");
    return h("div", { class: "spread wrapping" }, h("bdi", null, name), drop);
  }

  const open = new AbortController();
  const draw = () => show(list, friends().map(row));
  onFriendsChange(draw, open.signal);
  sheet.closed.then(() => open.abort());
  draw();
}
