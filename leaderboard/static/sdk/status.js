// Where a ranked round stands, in words that claim no more than is known.

import { formatScore, formatStats, timeLeft } from "./wording.js";

/** @typedef {import("./index.js").Status} Status */
/** @typedef {import("./index.js").Verdict} Verdict */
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

const AGAINST = { won: "That beats", lost: "That falls short of", tied: "That ties with" };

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
  const { head } = round;
  if (head.lost) return [lossInWords(head.lost) + (head.givenBack ? " Your try was given back." : ""), "bad"];
  if (head.verdict) return verdictInWords(round, head.verdict);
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

/** @param {RankedRound} round @param {Verdict} verdict @returns {Words} */
function verdictInWords(round, verdict) {
  const { manifest } = round.rules;
  const stats = formatStats(manifest, verdict.stats);
  const verified = `Verified: ${formatScore(manifest, verdict.score)}${stats && ` (${stats})`}.`;
  const obstacle = whyUnranked(round, verdict);
  if (obstacle) return [`${verified} But ${obstacle}.`];
  const { challenge, toBeat = 0 } = verdict.event ?? {};
  if (!challenge) return [`${verified} ${placeInWords(round, verdict)}`, "good"];
  const byTieBreak = toBeat === verdict.score && challenge !== "tied" ? ", on the tie-break" : "";
  const against = `${AGAINST[challenge]} the challenge's ${formatScore(manifest, toBeat)}${byTieBreak}.`;
  return [`${verified} ${against}`, challenge === "won" ? "good" : ""];
}

/** @param {RankedRound} round @param {Verdict} verdict */
function whyUnranked({ rules }, { hidden, copy, event }) {
  if (hidden) return "a moderator has hidden this account, so it is on no board";
  if (event?.cancelled) return "the event was cancelled, so this round is not ranked";
  if (event?.removed) return "you were removed from the event, so this round is not ranked";
  return copy ? `these very ${rules.moveName}s were posted before, so this round is marked as a copy and not ranked` : "";
}

/** @param {RankedRound} round @param {Verdict} verdict */
function placeInWords({ setup, options }, { rank, total, best, event }) {
  if (!rank || !total) return "It is not on a board yet.";
  // A folder has no rooms, but may have such an option.
  const where = event ? "in the event" : setup.room && !options.room ? "in this room" : "on the all-time board";
  return `${best ? "You are" : "An earlier round keeps you at"} #${rank.toLocaleString()} of ${total.toLocaleString()} ${where}.`;
}
