// Beat this score on this very seed: a challenge's round, and its answer beside it.

import { formatScore, formatStats } from "../../sdk/wording.js";
import { h } from "../../ui/dom.js";
import { replayUrl } from "../../ui/games.js";
import { playerCard, playerName } from "../../ui/player.js";
import { points } from "../../ui/ranking.js";
import { replayPath } from "../../ui/replay-links.js";

/** @typedef {import("./types.js").Round} Round */
/** @typedef {import("./types.js").Game} Game */

/** 1 where `round` is the better by its score and then the tie-breaks, and -1 where `other` is. @param {Game} game @param {Round} round @param {Round} other */
function leadOf(game, round, other) {
  const signOf = (/** @type {string} */ best, own = 0, others = 0) => Math.sign(best === "low" ? others - own : own - others);
  const ties = Object.entries(game.stats).map(([name, { best }]) => (best ? signOf(best, round.stats?.[name], other.stats?.[name]) : 0));
  return [signOf(game.best, round.score, other.score), ...ties].find(Boolean) ?? 0;
}

/**
 * The round to beat, beside the reader's own answer or else the best one.
 * @param {import("./types.js").SiteEvent} event @param {Round} toBeat @param {Game} game
 */
export function sideBySide(event, toBeat, game) {
  const answer = event.you?.best ?? event.leader;
  const lead = answer ? leadOf(game, answer, toBeat) : 0;
  /** @param {string} label @param {Round | null} round @param {boolean} ahead */
  const side = (label, round, ahead) =>
    h(
      "div",
      { class: ahead ? "panel side ahead" : "panel side" },
      h("h2", { class: "eyebrow" }, label),
      round
        ? [
            points(formatScore(game, round.score)),
            round.stats && h("p", { class: "muted small" }, formatStats(game, round.stats)),
            playerCard(round.player),
            h("a", { class: "button slim", href: replayUrl(game, replayPath(round.ticket_id, event.id)), "aria-label": `Watch: ${label}` }, "Watch"),
          ]
        : h("p", { class: "muted" }, "None yet"),
    );
  const outcome = answer && (lead ? `${playerName((lead > 0 ? answer : toBeat).player)} is ahead.` : "A tie: the score is not beaten.");
  return h(
    "section",
    { class: "stack tight", "aria-label": "Side by side" },
    h("div", { class: "sides" }, side("To beat", toBeat, lead < 0), side(event.you?.best ? "Your answer" : "Best answer", answer, lead > 0)),
    outcome && h("p", { class: "centre" }, h("strong", null, outcome)),
  );
}
