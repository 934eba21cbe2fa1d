// Where a ranked round stands, in words that claim no more than is known.

import { formatScore, timeLeft } from "./wording.js";

/** @typedef {import("./index.js").Status} Status */
/** @typedef {import("./ranked-round.js").RankedRound} RankedRound */
/** @typedef {[text: string, tone?: Status["tone"]]} Words */

/** @type {Record<string, string>} */
const LOSSES = {
  ticket_expired: "The time to post this round has run out, so it cannot be ranked.",
  ticket_invalid: "The verifier no longer knows this round, so it cannot be ranked.",
  ticket_void:
    "The verifier lost data while you played, so this round cannot be ranked. Your next one will be.",
  seal_invalid: "The leaderboard cannot show that this round was played in time, so it cannot be ranked.",
  over_limit:
    "This round is too long or too heavy for the verifier to replay, so it cannot be ranked. That is the game's limit, and no fault of yours.",
  rules_failed:
    "The game's rules failed while the verifier replayed this round, so it cannot be ranked. That is no fault of yours.",
  unconfirmed:
    "The replay of this round came out differently, so it cannot be ranked. That is between the game and this browser, and no fault of yours.",
  no_game: "The leaderboard no longer has this game, so this round cannot be ranked.",
  refused: "The leaderboard refused this round, so it cannot be ranked.",
  unfinished: "This game was not finished, so it has no score to post.",
  elsewhere: "This round went on in another tab, and cannot be posted from this one.",
};

/** What is left is a replay that differs from the page's, which may have older rules. @param {string} reason */
const lossInWords = (reason) =>
  LOSSES[reason] ??
  "The verifier could not confirm this round, so it cannot be ranked. Reload before you play again.";

/**
 * `trouble` is why the leaderboard is out of reach, and `failure` why the last try at posting failed.
 * @param {RankedRound} round
 * @param {{stage: Status["stage"], trouble: string, failure: string, signing: boolean, slow: boolean}} now
 * @returns {Words}
 */
export function statusInWords(round, { stage, trouble, failure, signing, slow }) {
  const { head, rules } = round;
  if (head.lost) return [lossInWords(head.lost) + (head.givenBack ? " Your try was given back." : ""), "bad"];
  if (head.verdict) return [verdictInWords(rules, head.verdict), head.verdict.copy || head.verdict.hidden ? "" : "good"];
  if (stage === "playing") return trouble ? [`${trouble} ${outlook(round)}`, "bad"] : [""];
  if (stage === "checking") return whileChecking(round, trouble || failure);
  if (stage === "ready") return whenReady(round, failure ? `${failure} Your round is kept.` : trouble);
  if (signing) return ["Waiting for your signature…"];
  if (failure) return [`${failure} This page keeps trying.`, "bad"];
  if (slow) return ["Your round has arrived, and the verifier is still checking it. A long round can take a few minutes…"];
  return ["The verifier is replaying your round…"];
}

/** @param {RankedRound} round */
function outlook({ needsSeal, rules }) {
  if (needsSeal) return `Your ${rules.moveName}s may not count unless it is back in time.`;
  return rules.manifest.hidden
    ? "Your move is sent as soon as it is back."
    : "You can play on, and post when it is back.";
}

/** @param {RankedRound} round @param {string} cause @returns {Words} */
function whileChecking({ aheadMs, rules: { moveName } }, cause) {
  if (aheadMs) return [`The round can be posted in ${timeLeft(aheadMs)}, when it would have ended.`];
  if (!cause) return [`Checking that all your ${moveName}s count…`];
  return [
    `${cause} It is not known yet which ${moveName}s count. Keep this page open: it is still trying.`,
    "bad",
  ];
}

/** @param {RankedRound} round @param {string} problem @returns {Words} */
function whenReady({ head, result, rules: { manifest, moveName } }, problem) {
  const score = formatScore(manifest, result?.score ?? 0);
  const sentences = [
    head.shortened &&
      `Your last ${moveName}s did not arrive in time. Without them the round scores ${score}.`,
    head.doubtful && `Your last ${moveName}s may have come too late to count.`,
    problem,
  ];
  return [sentences.filter(Boolean).join(" "), problem ? "bad" : ""];
}

/** @param {import("./types.js").SoloGame} rules @param {import("./types.js").Verdict} verdict */
function verdictInWords({ manifest, moveName }, { score, rank, total, best, copy, hidden }) {
  const verified = `Verified: ${formatScore(manifest, score)}.`;
  if (hidden) return `${verified} But a moderator has hidden this account, so it is on no board.`;
  if (copy) {
    return `${verified} But these very ${moveName}s were posted before, so this round is marked as a copy and not ranked.`;
  }
  if (!rank || !total) return `${verified} It is not on a board yet.`;
  const place = `#${rank.toLocaleString()} of ${total.toLocaleString()}`;
  return best ? `${verified} You are ${place}.` : `${verified} An earlier round keeps you at ${place}.`;
}
