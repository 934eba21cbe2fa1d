// Requests to one verifier, over TCP or a Unix socket, sent again while it is away.

import http from "node:http";
import https from "node:https";
import { setTimeout as sleep } from "node:timers/promises";
import { CursorGone, LogConflict, RequestRefused, VerifierAway } from "./errors.js";

const FIRST_PAUSE_MS = 50;
const LONGEST_PAUSE_MS = 1000;
const WORTH_RETRYING = [502, 503, 504];
/** Asks for a space each second while a replay is waited for. The real status and answer follow them. */
const HEARTBEAT = "heartbeat";

/** @typedef {{ body?: object, headers?: Record<string, string>, signal?: AbortSignal }} Request */

export class Transport {
  #base;
  #socketPath;
  #protocol;
  #agent;
  #headers;
  #retryForMs;
  #timeoutMs;

  /**
   * @param {string} url
   * @param {import("./index.js").ClientOptions} options
   */
  constructor(url, { token, retryForMs = 10_000, timeoutMs = 5000 }) {
    const address = String(url).trim();
    if (!/^(https?:\/\/|unix:)./.test(address)) {
      throw new TypeError("The verifier's address must start with http://, https:// or unix:.");
    }
    this.#socketPath = address.startsWith("unix:") ? address.slice("unix:".length) : undefined;
    this.#base = new URL(this.#socketPath ? "http://verifier" : address).href.replace(/\/+$/, "");
    this.#protocol = address.startsWith("https:") ? https : http;
    this.#agent = new this.#protocol.Agent({ keepAlive: true });
    this.#headers = token?.trim() ? { Authorization: `Bearer ${token.trim()}` } : {};
    this.#retryForMs = retryForMs;
    this.#timeoutMs = timeoutMs;
  }

  close() {
    this.#agent.destroy();
  }

  /**
   * @param {string} path
   * @param {Request} [request]
   */
  call(path, request = {}) {
    return this.retried(() => this.attempt(path, request), request.signal);
  }

  /**
   * @template Result
   * @param {() => Promise<Result>} attempt
   * @param {AbortSignal} [signal]
   */
  async retried(attempt, signal) {
    let deadline = performance.now() + this.#retryForMs;
    for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS)) {
      try {
        return await attempt();
      } catch (error) {
        if (!(error instanceof VerifierAway)) throw error;
        deadline += error.workedMs;
        if (performance.now() + pauseMs > deadline) throw error;
      }
      // Jitter keeps the hosts that one outage stopped from all coming back at once.
      await sleep(pauseMs * (0.5 + Math.random() / 2), undefined, { signal });
    }
  }

  /**
   * @param {string} path
   * @param {Request} [request]
   * @returns {Promise<any>}
   */
  async attempt(path, request = {}) {
    const { status, answer, workedMs } = await this.#exchange(path, request);
    if (status === 200 && answer) return answer;
    const detail = String(answer?.detail ?? `The answer, with status ${status}, is not a verifier's.`);
    const code = answer?.code ?? null;
    if (WORTH_RETRYING.includes(status)) throw Object.assign(new VerifierAway(detail), { code, workedMs });
    if (status === 410) throw Object.assign(new CursorGone(status, detail), { missed: answer?.missed ?? null });
    throw new (status === 409 ? LogConflict : RequestRefused)(status, detail, code);
  }

  /**
   * @param {string} path
   * @param {Request} request
   */
  async #exchange(path, { body, headers, signal }) {
    const json = JSON.stringify(body);
    const outgoing = this.#protocol.request(this.#base + path, {
      method: json ? "POST" : "GET",
      headers: { "Content-Type": "application/json", Prefer: HEARTBEAT, ...this.#headers, ...headers },
      agent: this.#agent,
      socketPath: this.#socketPath,
      signal,
    });
    const timer = setTimeout(() => outgoing.destroy(new Error("timed out")), this.#timeoutMs);
    const beganAt = performance.now();
    let workedMs = 0;
    try {
      /** @type {http.IncomingMessage} */
      const incoming = await new Promise((resolve, reject) => {
        outgoing.on("response", resolve).on("error", reject).end(json);
      });
      const isSlow = incoming.headers["preference-applied"] === HEARTBEAT;
      let text = "";
      for await (const chunk of incoming.setEncoding("utf8")) {
        text += chunk;
        if (!isSlow) continue;
        workedMs = performance.now() - beganAt;
        timer.refresh();
      }
      const parsed = parseObject(text);
      if (!isSlow) return { status: incoming.statusCode ?? 0, answer: parsed, workedMs };
      if (!parsed) throw new Error("the answer was cut short");
      return { status: parsed.status, answer: parsed.answer, workedMs };
    } catch (cause) {
      signal?.throwIfAborted();
      const { message, code } = /** @type {NodeJS.ErrnoException} */ (cause);
      throw Object.assign(new VerifierAway(`The verifier does not answer: ${message || code}.`, { cause }), { workedMs });
    } finally {
      clearTimeout(timer);
    }
  }
}

/** @param {string} json */
function parseObject(json) {
  try {
    const value = JSON.parse(json);
    return value?.constructor === Object ? value : null;
  } catch {
    return null;
  }
}
