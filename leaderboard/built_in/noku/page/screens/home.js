// The first screen: pick a level, and play.

import { NOKU, NokuRound } from "../../../../rules/index.js";
import { timeLeft } from "../../../../static/sdk/wording.js";
import { getJson, siteUrl } from "../../../../static/ui/api.js";
import { h, show } from "../../../../static/ui/dom.js";
import { icon } from "../../../../static/ui/icons.js";
import { go } from "../../../../static/ui/router.js";
import { Stored } from "../../../../static/ui/storage.js";
import { levelPicker, rankedButton } from "../parts.js";
import { rounds } from "../pending.js";
import { rankingRows } from "../ranking.js";
import { Tiles } from "../tiles.js";
import { LEVEL_NAMES, plural } from "../wording.js";

const PODIUM_ROWS = 3;
const SHOWCASE = { level: "normal", seed: 11 };
const SHOWCASE_FIRST_STEP = 95;
const SHOWCASE_LAST_STEP = 260;
const SHOWCASE_PACE_STEPS = 9;

export const chosenLevel = new Stored("noku-level", 1, "easy");

export function homeScreen({ signal }) {
  const podium = h("section", { class: "stack tight" });
  const ranked = rankedButton("Play ranked", () => ({ level: chosenLevel.get() }));

  async function pick(level) {
    chosenLevel.set(level);
    const board = await getJson(`/api/noku/boards/${level}?size=${PODIUM_ROWS}`).catch(() => null);
    if (level !== chosenLevel.get()) return;
    const all = h("a", { class: "quiet-link", href: `#/boards/${level}` }, "Whole board");
    const heading = h(
      "div",
      { class: "spread" },
      h("h2", { class: "eyebrow" }, `Best at ${LEVEL_NAMES[level]}`),
      all,
    );
    show(podium, board?.total > 0 && [heading, rankingRows(board.rows)]);
  }

  pick(chosenLevel.get());
  return h(
    "div",
    { class: "columns home" },
    h("div", { class: "showcase", "aria-hidden": "true" }, showcase(signal)),
    h(
      "div",
      { class: "stack" },
      h("h1", null, "Noku"),
      h("p", { class: "tagline" }, "45 seconds. 25 tiles. Out-flip the bot."),
      unposted(signal),
      levelPicker(chosenLevel.get(), pick),
      h(
        "div",
        { class: "row fill" },
        h("button", { class: "button", onclick: () => go(`practice/${chosenLevel.get()}`) }, "Practice"),
        ranked.button,
      ),
      ranked.failure,
      h(
        "div",
        { class: "row fill" },
        h("a", { class: "button slim", href: siteUrl(`/games#/daily/${NOKU.game}`) }, icon("bolt"), "Daily challenge"),
        h("a", { class: "button slim", href: siteUrl("/games#/events") }, icon("flag"), "Events"),
      ),
      h("a", { class: "button slim", href: siteUrl("/duels") }, icon("person"), "Duel another player"),
      h("p", { class: "muted small" }, "No stakes, fees or prizes. Practice needs no wallet."),
      podium,
    ),
  );
}

/** A link to each round that can still be posted. The words change in place, so a link keeps the focus. */
function unposted(signal) {
  const list = h("div", { class: "stack tight" });
  const links = new Map();

  function update(round) {
    if (round.settled) return links.get(round)?.remove();
    if (!links.has(round)) {
      const text = h("span", null, h("strong"), h("small"));
      links.set(round, list.appendChild(h("a", { class: "option", href: `#/round/${round.id}` }, icon("flag"), text)));
    }
    const [title, hint] = links.get(round).querySelectorAll("strong, small");
    [title.textContent, hint.textContent] = pendingInWords(round);
  }

  rounds.pending().forEach(update);
  signal.addEventListener("abort", rounds.onProgress(update));
  return list;
}

function pendingInWords(round) {
  if (round.phase !== "ended") return ["Your round is still running", "Go back to it"];
  const what = round.final ? plural(round.score, "tile") : "A round";
  const { postWithinMs, status } = round;
  if (status.stage === "posting") return [`${what}, being posted`, "See how it goes"];
  return [`${what}, not posted yet`, postWithinMs ? `${timeLeft(postWithinMs)} left to post it` : "It may be too late to post it"];
}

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
