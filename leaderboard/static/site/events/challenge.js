// Beat this score on this very seed: the button that sends one, and its answer beside it.

import { actionButton, eventUrl, send } from "../competitions/requests.js";
import { formatScore } from "../../sdk/wording.js";
import { currentSigner, onSignerChange } from "../../ui/account.js";
import { h, show } from "../../ui/dom.js";
import { replayUrl } from "../../ui/games.js";
import { icon } from "../../ui/icons.js";
import { playerCard, playerName } from "../../ui/player.js";
import { points } from "../../ui/ranking.js";
import { replayPath } from "../../ui/replay-links.js";

/** @typedef {import("./types.js").Round} Round */
/** @typedef {import("./types.js").Game} Game */

/** Shown to the entry's own player. @param {Omit<Round, "score">} entry @param {AbortSignal} signal */
export function challengeButton({ ticket_id, player }, signal) {
  async function make() {
    const event = await send("/api/events/challenges", { ticket_id });
    if (event) location.href = eventUrl(event.id);
  }
  const { button, failure } = actionButton("", make, icon("bolt"), "Challenge a friend");
  const holder = h("div", { class: "stack tight" });
  const draw = () => show(holder, currentSigner()?.address === player.wallet && [button, failure]);
  signal.addEventListener("abort", onSignerChange(draw));
  draw();
  return holder;
}

/**
 * The round to beat, beside the reader's own answer or else the best one.
 * @param {import("./types.js").SiteEvent} event @param {Round} toBeat @param {Game} game
 */
export function sideBySide(event, toBeat, game) {
  const answer = event.you?.best ?? event.leader;
  const lead = answer ? Math.sign(answer.score - toBeat.score) * (game.best === "low" ? -1 : 1) : 0;
  /** @param {string} label @param {Round | null} round @param {boolean} ahead */
  const side = (label, round, ahead) =>
    h(
      "div",
      { class: ahead ? "panel side ahead" : "panel side" },
      h("h2", { class: "eyebrow" }, label),
      round
        ? [
            points(formatScore(game, round.score)),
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
