// A round's end: its score, the button that posts it and then its news, Play again and Share.

import { siteUrl } from "../ui/api.js";
import { h, show } from "../ui/dom.js";
import { replayPath } from "../ui/replay-links.js";
import { soundSwitch } from "../ui/sound.js";
import { cheer, shareButton, showNews } from "./moment.js";
import { keepBest, practiceNews, rankedNews } from "./news.js";
import { holdTapsBeside } from "./taps.js";
import { formatScore } from "./wording.js";

/** @typedef {import("./round.js").Round} Round */
/** @typedef {import("./types.js").Summary} Summary */

/** A page may ask for a round's panel twice, and its best is kept once. @type {WeakMap<Round, Summary>} */
const summaries = new WeakMap();

/** @param {Round} round @param {HTMLElement} postButton The news takes its place. */
export function roundEnd(round, postButton) {
  const score = h("p", { class: "final-score" });
  const news = h("div", { class: "news", "aria-live": "polite" });
  const again = h("button", { class: "button", onclick: () => round.playAgain?.() }, "Play again");
  const share = shareButton(() => boast(round));
  const element = h(
    "div",
    { class: "stack tight moment" },
    score,
    h("div", { class: "news-place" }, postButton, news),
    h("div", { class: "row onwards" }, again, share, soundSwitch()),
  );

  holdTapsBeside(element, round);
  function draw() {
    element.hidden = round.phase !== "ended";
    if (element.hidden) return;
    const { kind, final, verdict, status } = round;
    const hasScore = final && round.isConfirmed && round.score !== null;
    const text = hasScore ? formatScore(round.rules.manifest, /** @type {number} */ (round.score)) : "Round over";
    if (score.textContent !== text) show(score, text);
    share.disabled = !hasScore;
    again.hidden = !round.playAgain;
    // A try costs something, so it is offered here only once one is known to be left.
    again.disabled = Boolean(round.event) && !verdict?.event?.triesLeft;
    again.classList.toggle("primary", ["unranked", "posted", "lost"].includes(status.stage));

    const isFirstLook = final && !summaries.has(round);
    if (isFirstLook) summaries.set(round, round.rules.sumUp?.(round) ?? { bestBefore: hasScore ? keepBest(round) : undefined });
    const { result, bestBefore } = summaries.get(round) ?? {};
    const latest = kind === "practice" ? practiceNews(round, bestBefore) : rankedNews(round);
    news.hidden = !postButton.hidden;
    const isGoodNews = showNews(news, latest) && latest.isGood;
    if (isGoodNews || (isFirstLook && result === "win")) cheer(element, "win");
    else if (isFirstLook) cheer(element, result === "loss" ? "loss" : "end");
  }
  return { element, draw };
}

/** A link to what a friend can open: the event, the replay, or else the game. @param {Round} round @returns {[string, string]} */
function boast({ rules: { manifest }, kind, score, verdict, event, setup, options }) {
  const scored = `I scored ${formatScore(manifest, score ?? 0)} in ${manifest.title}${kind === "practice" ? ", in practice" : ""}.`;
  // A folder has no rooms, but may have such an option.
  const room = options.room ? null : /** @type {string | undefined} */ (setup.room);
  const replay = verdict?.rank ? `?replay=${replayPath(verdict.ticketId, room)}` : "";
  return [`${scored} Can you beat that?`, siteUrl(event ? `/games#/event/${event}` : `/games/${manifest.name}/${replay}`)];
}
