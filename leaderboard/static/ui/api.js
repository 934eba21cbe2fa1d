// Calls to the leaderboard's JSON routes.

const TIMEOUT_MS = 20_000;
/** The waits before a load that found no connection is tried again. */
export const RETRY_WAITS_MS = [500, 1000, 2000];
/** A browser refuses a page's `keepalive` requests past 64 KB in all. */
const KEEPALIVE_CHARACTERS = 8000;
/** No proxy's limit on a body is lower than this. */
const LARGE_CHARACTERS = 8000;

/**
 * A call that failed. The message is fit to show. `status` is 0 where no answer of the leaderboard's came, and
 * `code` is then "connection" or "blocked". Otherwise it is the leaderboard's own word, if it gave one.
 */
export class ApiError extends Error {
  constructor(message, status, code) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

let siteRoot = new URL("../../", import.meta.url);

/** For a copy of these modules that the leaderboard did not serve. */
export const moveSite = (address) => void (siteRoot = new URL(address.trim().replace(/\/*$/, "/"), location.href));

/** The full address of a path such as `/games`, wherever a proxy has put the site. */
export const siteUrl = (path) => new URL(`.${path}`, siteRoot).href;

export const socketUrl = (path) => siteUrl(path).replace(/^http/, "ws");

/** `{post, open}`. Each gives nothing, unless the pass is kept in another frame and that must make the call. */
let relay = null;

export const relayWith = (given) => void (relay = given);

export const openSocket = (path) => relay?.open(path) ?? new WebSocket(socketUrl(path));

export const getJson = (path) => call(path, {});

/** `keepalive` lets the request finish though the page is closing. */
export async function postJson(path, fields, timeoutMs) {
  const relayed = relay?.post(path, fields, timeoutMs);
  if (relayed) return relayed;
  const body = JSON.stringify(fields);
  const headers = { "Content-Type": "application/json" };
  return call(path, { method: "POST", headers, body, keepalive: body.length <= KEEPALIVE_CHARACTERS }, timeoutMs);
}

export const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));

/** Says why a file did not load, which a failed `import` does not. It asks for `path` to find out. */
export const whyNotLoaded = (path = "/healthz") =>
  getJson(path).then(
    () => "The leaderboard is up, so try again. If it has been updated, reload the page.",
    (error) => error.message,
  );

async function call(path, options, timeoutMs = TIMEOUT_MS) {
  let response, text;
  const signal = AbortSignal.timeout(timeoutMs);
  try {
    response = await fetch(siteUrl(path), { ...options, signal });
    text = await response.text();
  } catch {
    throw await whyNoAnswer(options.body, signal);
  }
  const answer = parsed(text);
  if (response.ok && answer !== undefined) return answer;
  if (typeof answer?.detail === "string") throw new ApiError(answer.detail, response.status, answer.code);
  throw new ApiError(fromProxy(response.status), 0, "blocked");
}

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function fromProxy(status) {
  if (status === 413) return "A proxy in front of the leaderboard refuses a request this large.";
  if (status >= 500) return `The leaderboard cannot be reached: its server answers with error ${status}.`;
  return `Something other than the leaderboard answered (status ${status}), such as a proxy or a network's sign-in page.`;
}

/** A browser reports a refused origin, and a proxy that cuts an upload off, as it does a dead connection. */
async function whyNoAnswer(body, signal) {
  const isLarge = body?.length > LARGE_CHARACTERS;
  if (isLarge || siteRoot.origin !== origin) {
    const { allowed } = await fetch(siteUrl("/api/origin"), { signal, cache: "no-store" })
      .then((response) => response.json())
      .catch(() => ({}));
    if (allowed === false && siteRoot.origin !== origin) {
      const mend = `Its operator must start it with --allow-origin ${origin === "null" ? '"*"' : origin}.`;
      return new ApiError(`The leaderboard does not allow this site to use it. ${mend}`, 0, "blocked");
    }
    if (allowed !== undefined && isLarge) {
      return new ApiError("The leaderboard is up, but this request was cut off. It may be too large for a proxy.", 0, "blocked");
    }
  }
  return new ApiError("The leaderboard cannot be reached: either it or your connection is down.", 0, "connection");
}
