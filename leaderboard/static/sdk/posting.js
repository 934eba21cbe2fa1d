// An ended round's way to the board: seal, sign and post. Each step is saved, and any tab can repeat it.
//
// The seal comes first and needs nobody, so that what will count is known before a signature is asked for.

import { scoreMessage } from "../../rules/messages.js";
import { ApiError, postJson } from "../ui/api.js";
import { playerName, shortAddress } from "../ui/player.js";
import { requireSigner } from "../ui/sign-in.js";
import { site } from "../ui/site.js";
import { SdkError, forPlayer } from "./errors.js";
import { RETRY_MS, pause, persist, timeoutMs, tryNow } from "./retries.js";
import { statusInWords } from "./status.js";

/** @typedef {import("./index.js").Status} Status */
/** @typedef {import("./types.js").Result} Result */

/** How long the leaderboard may hold a post before it says that the verifier is still at work. */
const WAIT_S = 10;
const VERDICT_TIMEOUT_MS = (WAIT_S + 5) * 1000;
/** A refusal may have a passing cause too, such as an upload that took too long. */
const MOST_REFUSALS = 3;

/** @param {any} progress */
const progressOf = ({ best_before: bestBefore, places_gained: placesGained, ahead }) => ({
  progress: { bestBefore, placesGained, ahead: ahead && { name: playerName(ahead.player), score: ahead.score } },
});

/** @param {string} ticketId @param {any} accept @returns {import("./index.js").Verdict} */
function verdictOf(ticketId, { score, hidden, entry, progress }) {
  const { rank = null, total = null, best = false, copy = false, stats, event: id } = entry ?? {};
  const verdict = { ticketId, score, rank, total, best, copy, ...(stats && { stats }), ...(hidden && { hidden }), ...(progress && progressOf(progress)) };
  if (!id) return verdict;
  const { title, cancelled, removed, tries_left: triesLeft, to_beat: toBeat, challenge } = entry;
  return { ...verdict, event: { id, title, cancelled, removed, triesLeft, ...(challenge && { toBeat, challenge }) } };
}

export class Posting {
  #round;
  #saved;
  /** The seal or the verdict is being asked for. */
  #working = false;
  /** @type {Promise<import("./index.js").Verdict> | null} */
  #asked = null;
  #signing = false;
  /** The leaderboard has said that the verifier is still replaying the round. */
  #slow = false;
  #refusals = 0;
  /** Why the last request or signature failed. */
  #failure = "";
  /** @type {(() => void)[]} */
  #waiters = [];

  /** @param {import("./ranked-round.js").RankedRound} round @param {import("../ui/saved-rounds.js").SavedRound} saved */
  constructor(round, saved) {
    this.#round = round;
    this.#saved = saved;
  }

  /** @returns {Status["stage"]} */
  get #stage() {
    const { head, result, game, needsSeal, aheadMs } = this.#round;
    if (head.lost) return "lost";
    if (!result) return "playing";
    if (game.busy) return "checking";
    if (head.verdict) return "posted";
    if (aheadMs || (needsSeal && !head.seal)) return "checking";
    return head.signature || this.#signing ? "posting" : "ready";
  }

  /** @param {string} trouble Why the leaderboard is out of reach, or "". @returns {Status} */
  status(trouble) {
    const stage = this.#stage;
    const [text, tone = ""] = statusInWords(this.#round, {
      stage,
      trouble,
      failure: this.#failure,
      signing: this.#signing,
      slow: this.#slow,
    });
    return { stage, text, tone };
  }

  /** Begins whatever needs no player. It says whether it has changed what is saved. */
  advance() {
    this.#waiters.splice(0).forEach((wake) => wake());
    const round = this.#round;
    const { result, head } = round;
    if (!result || round.settled || round.game.busy) return false;
    // Once it is signed it may have been accepted, so only the verifier can say that it was too late.
    const hasExpired = round.postWithinMs === 0 && round.knowsTime && !head.signature;
    if (result.score === null || hasExpired) {
      this.#saved.update({ lost: result.score === null ? "unfinished" : "ticket_expired" });
      return true;
    }
    if (this.#working || round.aheadMs) return false;
    if (round.needsSeal && !head.seal) this.#work(() => this.#seal(result));
    else if (head.signature) this.#work(() => this.#send(result));
    return false;
  }

  post() {
    tryNow();
    this.#asked ??= this.#signAndWait().finally(() => (this.#asked = null));
    return this.#asked;
  }

  async #signAndWait() {
    const round = this.#round;
    await this.#until(() => !["playing", "checking"].includes(this.#stage));
    if (this.#stage === "ready") await this.#sign();
    await this.#until(() => ["ready", "posted", "lost"].includes(this.#stage));
    if (round.head.verdict) return round.head.verdict;
    throw new SdkError(round.head.lost ? "lost" : "refused", round.status.text);
  }

  /** @param {() => boolean} holds */
  async #until(holds) {
    while (!holds()) await new Promise((wake) => this.#waiters.push(() => wake(null)));
  }

  async #sign() {
    const round = this.#round;
    const { wallet, template, ticket, revision } = round.head;
    const message = scoreMessage({ template, ticket, moves: round.moves, score: round.result?.score });
    this.#signing = true;
    this.#note("");
    try {
      const signer = await requireSigner();
      if (!signer) throw new SdkError("cancelled", "Sign in to post.");
      if (signer.address !== wallet) {
        throw new SdkError(
          "refused",
          `This round belongs to ${site.wallets ? shortAddress(wallet) : "another guest key"}. Switch to that account to post it.`,
        );
      }
      const signature = await signer.sign(message);
      if (this.#saved.head?.revision === revision) this.#saved.update({ signature });
    } catch (cause) {
      const error = forPlayer(cause, "The round could not be signed.");
      this.#failure = error.message;
      throw error;
    } finally {
      this.#signing = false;
      round.step(true);
    }
  }

  /** @param {() => Promise<void>} task */
  async #work(task) {
    this.#working = true;
    try {
      await task();
    } catch (error) {
      console.error(error);
      const lost = this.#lossAfter(error);
      // A replay that passed a limit would only pass it again, and take as long.
      if (lost !== "over_limit" && ++this.#refusals < MOST_REFUSALS) await pause(RETRY_MS);
      else if (!this.#saved.head?.verdict) this.#saved.update({ lost });
    }
    this.#working = false;
    this.#round.step(true);
  }

  /** @param {unknown} refusal */
  #lossAfter(refusal) {
    if (refusal instanceof ApiError) {
      if (refusal.code) return refusal.code;
      if (refusal.status === 413) return "over_limit";
      if (refusal.status === 404) return "no_game";
    }
    return (this.#round.postWithinMs ?? 0) < 60_000 ? "ticket_expired" : "refused";
  }

  /**
   * Gives null if the round has moved on meanwhile, as it may in another tab.
   * @param {string} route @param {object} fields @param {number} leastTimeoutMs
   */
  async #ask(route, fields, leastTimeoutMs) {
    const { rules, head, moves } = this.#round;
    const body = { ticket: head.ticket, moves, ...fields };
    const wanted = () => {
      const now = this.#saved.head;
      return Boolean(
        now && !now.verdict && !now.lost && now.revision === head.revision && now.seal === head.seal,
      );
    };
    /** @param {number} failures */
    const send = (failures) =>
      postJson(`${rules.routes}/${route}`, body, leastTimeoutMs + timeoutMs(failures, moves.length));
    const onFailure = (/** @type {Error} */ error) =>
      this.#note(forPlayer(error, "The leaderboard is in trouble.").message);
    const onChecking = () => {
      this.#slow = true;
      this.#note("");
    };
    const answer = await persist(send, { onFailure, onChecking, wanted });
    this.#slow = false;
    this.#failure = "";
    return wanted() || answer?.verdict === "accept" ? answer : null;
  }

  /** @param {Result} result */
  async #seal({ durationMs }) {
    const seals = await this.#ask("seals", { duration_ms: durationMs }, 0);
    if (!seals) return;
    const { seal, late, fallback } = seals;
    if (
      late &&
      fallback &&
      !(this.#round.head.shortened && fallback.moves.length >= this.#round.moves.length)
    ) {
      // With fewer moves the game may end at another time, so the shorter log is sealed in its turn.
      this.#saved.saveMoves(fallback.moves, 0, { shortened: true });
    } else this.#saved.update({ seal, doubtful: late, fallback });
  }

  /** @param {Result} result */
  async #send({ score, durationMs }) {
    const { id, signature, seal, fallback } = this.#round.head;
    const answer = await this.#ask(
      `scores?wait=${WAIT_S}`,
      { score, signature, seal, duration_ms: durationMs },
      VERDICT_TIMEOUT_MS,
    );
    if (!answer) return;
    if (answer.verdict === "accept") this.#saved.update({ verdict: verdictOf(id, answer), lost: undefined });
    else if (answer.reason === "too_early") await pause(answer.retry_after_ms);
    else if (answer.reason === "bad_signature") {
      this.#failure = "That signature is not this account's.";
      this.#saved.update({ signature: undefined });
    } else if (answer.reason === "seal_invalid" && fallback) {
      const cleared = { signature: undefined, fallback: undefined, doubtful: undefined };
      this.#saved.saveMoves(fallback.moves, 0, { ...cleared, seal: fallback.seal, shortened: true });
    } else this.#saved.update({ lost: answer.unconfirmed ? "unconfirmed" : answer.reason, givenBack: answer.try_given_back });
  }

  /** @param {string} failure */
  #note(failure) {
    this.#failure = failure;
    this.#round.step(true);
  }
}
