// Failures, in a player's words.

import { ApiError, getJson } from "../ui/api.js";

export class SdkError extends Error {
  name = "SdkError";

  /**
   * @param {import("./index.js").SdkError["reason"]} reason
   * @param {string} message
   * @param {unknown} [cause]
   */
  constructor(reason, message, cause) {
    super(message, { cause });
    this.reason = reason;
  }
}

/** Whether the same request may succeed later. @param {unknown} error */
export const isPassing = (error) =>
  error instanceof ApiError &&
  (error.status === 0 || error.status === 408 || error.status === 429 || error.status >= 500);

export const CONNECTION_DOWN = "The connection is down.";

/** What a passing failure says of its cause. @param {unknown} error */
export function troubleOf(error) {
  if (!(error instanceof ApiError) || error.code === "connection") return CONNECTION_DOWN;
  return error.code ? error.message : "The leaderboard is in trouble.";
}

/** The statuses whose `detail` is written for a developer. */
const FOR_DEVELOPERS = [400, 405, 413, 500];

/**
 * For a failure of the site or of a wallet. `otherwise` stands in for a message that is no player's business.
 * @param {unknown} error
 * @param {string} otherwise
 */
export function forPlayer(error, otherwise) {
  if (error instanceof SdkError) return error;
  const isFit =
    error instanceof ApiError
      ? !FOR_DEVELOPERS.includes(error.status)
      : error instanceof Error && error.name === "Error";
  const message = isFit && /** @type {Error} */ (error).message;
  if (!message) console.error(error);
  return new SdkError(isPassing(error) ? "unreachable" : "refused", message || otherwise, error);
}

/** @param {string} name @param {unknown} [cause] */
export const noSuchGame = (name, cause) => new SdkError("refused", `The leaderboard has no game named ${name}.`, cause);

/** For a game whose files did not load. @param {string} name @param {unknown} cause */
export async function notLoaded(name, cause) {
  console.error(cause);
  const error = await getJson(name.includes("/") ? `/games/${name}/rules/game.json` : "/api/games").then(
    () => null,
    (/** @type {ApiError} */ error) => error,
  );
  if (error?.status === 404) return noSuchGame(name, cause);
  const why = error?.message ?? "The leaderboard is up, but one of the files did not load. If it has been updated, reload the page.";
  return new SdkError("unreachable", `The game could not be loaded. ${why}`, cause);
}
