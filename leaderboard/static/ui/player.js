// How a player is shown. A player is `{wallet, guest, card, name?, namesake?}`, and a card `{tag, colour, motto}` or null.

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { site } from "./site.js";

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
const FIRST_LETTER = /^.\p{M}*/u;

const REMEMBERED_CARDS = 300;

/** The players whose cards this page has drawn, by wallet and the latest last, so that any can be reported. */
export const drawnCards = new Map();

const isDeleted = (wallet) => wallet.startsWith("deleted:");
const userId = (wallet) => wallet.match(/^user:(.+)/)?.[1];

/** A host's own user has an ID in place of an address. */
export function shortAddress(wallet) {
  if (isDeleted(wallet)) return "A deleted player";
  const id = userId(wallet);
  if (id) return id.length > 20 ? `${id.slice(0, 10)}…${id.slice(-6)}` : id;
  return `${wallet.slice(0, 4)}…${wallet.slice(-4)}`;
}

/** Anyone may pick any name, so the address follows one that looks like another player's. */
export const playerName = (player) => (player.namesake ? `${bareName(player)} (${shortAddress(player.wallet)})` : bareName(player));

/** A tag that runs from right to left is isolated, or it would reorder the words and scores around it. */
export function bareName(player) {
  const { wallet, guest, card, name } = player;
  if (!card) return name ?? (guest ? "Guest" : shortAddress(wallet));
  drawnCards.delete(wallet);
  drawnCards.set(wallet, player);
  if (drawnCards.size > REMEMBERED_CARDS) drawnCards.delete(drawnCards.keys().next().value);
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

/** A name has no spaces, so a narrow row breaks it between the words that its capitals show. */
const breakable = (name) => name.split(/(?=\p{Lu}\p{Ll})/u).flatMap((word, index) => (index ? [h("wbr"), word] : word));

export function playerCard(player) {
  const { wallet, guest, card, namesake } = player;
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
        isDeleted(wallet) ? h("span", { class: "muted small" }, bareName(player)) : h("strong", { title: site.wallets && wallet }, breakable(bareName(player))),
        namesake && h("span", { class: "player-address" }, shortAddress(wallet)),
        guest && site.wallets && h("span", { class: "chip" }, "guest"),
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
