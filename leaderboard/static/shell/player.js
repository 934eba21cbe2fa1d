// How a player is shown. A player is `{wallet, guest, card}`, and a card `{tag, colour, motto}` or null.

import { h } from "./dom.js";
import { icon } from "./icons.js";

export const shortAddress = (wallet) => `${wallet.slice(0, 4)}…${wallet.slice(-4)}`;

export const playerName = ({ wallet, card }) => card?.tag ?? shortAddress(wallet);

export function avatar({ card }) {
  const style = card ? { background: card.colour, color: isLight(card.colour) ? "#000" : "#fff" } : null;
  return h(
    "span",
    { class: "avatar", "aria-hidden": "true", style },
    card ? card.tag[0].toUpperCase() : icon("person"),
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
        h("strong", { title: wallet }, playerName(player)),
        card && h("span", { class: "player-address" }, shortAddress(wallet)),
        guest && h("span", { class: "chip" }, "guest"),
      ),
      card?.motto ? h("bdi", { class: "player-motto" }, card.motto) : null,
    ),
  );
}

function isLight(colour) {
  const [red, green, blue] = colour.match(/\w\w/g).map((pair) => parseInt(pair, 16));
  return 0.3 * red + 0.59 * green + 0.11 * blue > 128;
}
