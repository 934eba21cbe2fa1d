// The two players of a match, each with their rating, their score and their time.

import { h, show } from "../../ui/dom.js";
import { playerCard } from "../../ui/player.js";
import { say } from "./parts.js";
import { bareScore, minutes, ratingChange } from "./wording.js";

/** @typedef {import("./match.js").Match} Match */

const TICK_MS = 200;
const HURRY_MS = 10_000;

/** @param {number | null | undefined} rating @param {string | false} [change] */
export const ratingChip = (rating, change) =>
  rating == null ? null : h("span", { class: "rating-chip" }, h("span", { class: "spoken" }, "rated "), rating, change && ` ${change}`);

/** @param {import("./types.js").Player} player @param {number | null | undefined} rating */
export function cardWithRating(player, rating) {
  const card = playerCard(player);
  card.querySelector(".player-line").firstChild.after(ratingChip(rating) ?? "");
  return card;
}

/** @param {Match} match @param {number} seat */
export function ratedCard(match, seat) {
  const place = h("span", { class: "rated-card" });
  /** @type {number | null | undefined} */
  let drawn;
  match.onChange(() => {
    const player = match.players[seat];
    if (!place.firstChild || player.rating !== drawn) show(place, cardWithRating(player, (drawn = player.rating)));
  });
  return place;
}

/** The reader's own clock comes first. @param {Match} match */
export function clocks(match) {
  const near = match.seat ?? 0;
  return h("div", { class: "clocks" }, [near, 1 - near].map((seat) => clock(match, seat)));
}

/** @param {Match} match @param {number} seat */
function clock(match, seat) {
  const { sides, colours } = match.game.screens;
  const [name, about] = [h("strong", { class: "clock-name" }), h("small")];
  const [time, score] = [h("strong", { role: "timer" }), h("strong", { class: "clock-score" })];
  const element = h(
    "div",
    { class: "clock", role: "group", "aria-label": sides[seat], style: { "--side": colours[seat] } },
    h("span", { class: "clock-who" }, name, about),
    h("span", { class: "clock-figures" }, time, score),
  );

  function tick() {
    const leftMs = match.turn.includes(seat) ? match.leftMs : null;
    say(time, match.dueMs === null ? "" : minutes(leftMs ?? match.game.manifest.turn_ms ?? 0));
    element.classList.toggle("running", match.turn.includes(seat));
    element.classList.toggle("hurry", leftMs !== null && leftMs <= HURRY_MS);
  }

  match.onChange(() => {
    const { players, names, scores, rated, outcome } = match;
    const { rating, away } = players[seat];
    const chip = ratingChip(rating, rated === true && ratingChange(match, seat));
    say(name, names[seat]);
    show(about, chip ?? (seat === match.seat && match.kind === "live" ? "You" : sides[seat]), away && !outcome && " · away");
    say(score, scores?.some(Boolean) ? bareScore(match.game.manifest, scores[seat]) : "");
    tick();
  });
  const ticking = setInterval(tick, TICK_MS);
  match.signal.addEventListener("abort", () => clearInterval(ticking));
  return element;
}
