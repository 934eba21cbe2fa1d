// The first screen: pick a level, and play.

import { NOKU, NokuRound } from "../../../../rules/index.js";
import { siteUrl } from "../../../../static/ui/api.js";
import { isOffered } from "../../../../static/ui/built-in.js";
import { h, show } from "../../../../static/ui/dom.js";
import { icon } from "../../../../static/ui/icons.js";
import { site } from "../../../../static/ui/site.js";
import { Tiles } from "../tiles.js";
import { openRound } from "./play.js";

const PODIUM_ROWS = 3;
const SHOWCASE = { level: "normal", seed: 11 };
const SHOWCASE_FIRST_STEP = 95;
const SHOWCASE_LAST_STEP = 260;
const SHOWCASE_PACE_STEPS = 9;

export function homeScreen(game, { signal }) {
  const podium = h("section", { "aria-label": "Best scores" });
  const onOptions = (options) => show(podium, game.board(options, { period: "all", size: PODIUM_ROWS }));
  const link = (path, picture, label) => h("a", { class: "button slim", href: siteUrl(path) }, icon(picture), label);
  return titled(
    signal,
    game.starter(openRound, { onOptions, signal }),
    h("div", { class: "row fill" }, link(`/games#/daily/${NOKU.game}`, "bolt", "Daily challenge"), link("/games#/events", "flag", "Events")),
    isOffered("/duels") && link("/duels", "person", "Duel another player"),
    h("p", { class: "muted small" }, "No stakes, fees or prizes.", site.wallets && " Practice needs no wallet."),
    podium,
  );
}

/** The argument is an event's id. */
export const tryScreen = (game, { argument, signal }) => titled(signal, game.starter(openRound, { event: argument, signal }));

const titled = (signal, ...parts) =>
  h(
    "div",
    { class: "columns home" },
    h("div", { class: "showcase", "aria-hidden": "true" }, showcase(signal)),
    h("div", { class: "stack" }, h("h1", null, "Noku"), h("p", { class: "tagline" }, "45 seconds. 25 tiles. Out-flip the bot."), parts),
  );

/** A board that plays itself, unless the player has asked for less motion. */
function showcase(signal) {
  const tiles = new Tiles();
  let round;

  function advance() {
    const open = [...round.board].flatMap((_, tile) => (round.refusal(tile) ? [] : [tile]));
    return round.advance(round.step % SHOWCASE_PACE_STEPS ? null : open[round.step % open.length]);
  }

  function tick() {
    if (!round || round.step >= SHOWCASE_LAST_STEP) {
      round = new NokuRound(SHOWCASE);
      while (round.step < SHOWCASE_FIRST_STEP) advance();
    }
    tiles.draw(round, advance());
  }

  tick();
  if (!matchMedia("(prefers-reduced-motion: reduce)").matches) {
    const timer = setInterval(tick, NOKU.stepMs);
    signal.addEventListener("abort", () => clearInterval(timer));
  }
  return tiles.element;
}
