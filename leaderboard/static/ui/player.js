// How a player is shown. A player is `{wallet, guest, card}`, and a card `{tag, colour, motto}` or null.

import { h } from "./dom.js";
import { icon } from "./icons.js";

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
const FIRST_LETTER = /^.\p{M}*/u;

const isDeleted = (wallet) => wallet.startsWith("deleted:");
const userId = (wallet) => wallet.match(/^user:(.+)/)?.[1];

/** A host's own user has an ID in place of an address. */
export function shortAddress(wallet) {
  if (isDeleted(wallet)) return "A deleted player";
  const id = userId(wallet);
  if (id) return id.length > 20 ? `${id.slice(0, 10)}…${id.slice(-6)}` : id;
  return `${wallet.slice(0, 4)}…${wallet.slice(-4)}`;
}

/** A tag that runs from right to left is isolated, or it would reorder the words and scores around it. */
export function playerName({ wallet, card }) {
  if (!card) return shortAddress(wallet);
  return RIGHT_TO_LEFT.test(card.tag) ? `\u2068${card.tag}\u2069` : card.tag;
}

export function avatar({ card }) {
  const style = card ? { background: card.colour, color: isLight(card.colour) ? "#000" : "#fff" } : null;
  return h(
    "span",
    { class: "avatar", "aria-hidden": "true", style },
    card ? card.tag.match(FIRST_LETTER)[0].toUpperCase() : icon("person"),
  );
}

/** Anyone may pick any tag, so the address always stands beside it. */
export function playerCard(player) {
  const { wallet, guest, card } = player;
  return h(
    "span",
    { class: "player" },
    avatar(player),
    h(
      "span",
      { class: "player-text" },
      h(
        "span",
        { class: "player-line" },
        isDeleted(wallet) ? h("span", { class: "muted small" }, playerName(player)) : h("strong", { title: wallet }, playerName(player)),
        card && h("span", { class: "player-address" }, shortAddress(wallet)),
        guest && h("span", { class: "chip" }, "guest"),
        userId(wallet) && h("span", { class: "chip" }, "account"),
      ),
      card?.motto ? h("bdi", { class: "player-motto" }, card.motto) : null,
    ),
  );
}

function isLight(colour) {
  const [red, green, blue] = colour.match(/\w\w/g).map((pair) => parseInt(pair, 16));
  return 0.3 * red + 0.59 * green + 0.11 * blue > 128;
}
