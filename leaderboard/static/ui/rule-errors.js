// Tells an error of a game's rules from a failure to load them, since only the second passes with a retry.

/** The names of what a failed request throws. The rules' own errors of these kinds have a call in their files. */
const OF_LOADING = ["Error", "TypeError", "AbortError", "NetworkError", "TimeoutError"];
const CALL_IN_RULES = /\/games\/[\w-]+\/\d+\/rules\/\S+:\d+:\d+/;

/**
 * Gives a sentence for the player if the rules failed, and null otherwise.
 * It reports their error as an uncaught one, with its file and line, which is also how `--dev` hears of it.
 * @param {any} error
 */
export function reportIfOfRules(error) {
  if (OF_LOADING.includes(error?.name) && !CALL_IN_RULES.test(error.stack)) return null;
  reportError(error);
  return `The game's rules have an error, which only its author can mend: ${error}`;
}
