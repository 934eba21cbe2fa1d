// One method for each route. index.d.ts says what each does.

import { randomUUID } from "node:crypto";
import { sendRounds } from "./batch.js";
import { RequestRefused, VerifierAway } from "./errors.js";
import { follow, readPage } from "./feed.js";
import { Transport } from "./transport.js";

/** @import { ClientOptions, RetryOptions, VerifierClient as Declared } from "./index.js" */

/** @implements {Declared} */
export class VerifierClient {
  #transport;

  /**
   * @param {string} url
   * @param {ClientOptions} [options]
   */
  constructor(url, options = {}) {
    this.#transport = new Transport(url, options);
  }

  /** @type {Declared["ticket"]} */
  ticket(body) {
    return this.#transport.call("/v1/tickets", { body });
  }

  /** @type {Declared["move"]} */
  move({ ticket, moves }) {
    return this.#transport.call("/v1/moves", { body: { ticket, moves } });
  }

  /** @type {Declared["matchMove"]} */
  matchMove({ ticket, moves }) {
    return this.#transport.call("/v1/moves", { body: { ticket, moves } });
  }

  /** @type {Declared["seal"]} */
  async seal({ ticket, moves }, { vouchedAt } = {}) {
    const headers = vouchedAt === undefined ? undefined : { "Vouched-At": String(Math.floor(vouchedAt)) };
    return (await this.#transport.call("/v1/seal", { body: { ticket, moves }, headers })).seal;
  }

  /** @type {Declared["verify"]} */
  verify(submission, options) {
    return this.#claim("/v1/verify", submission, options);
  }

  /** @type {Declared["verifyBatch"]} */
  verifyBatch(rounds) {
    return sendRounds(this.#transport, rounds);
  }

  /** @type {Declared["witness"]} */
  witness(submission, options) {
    return this.#claim("/v1/witness", submission, options);
  }

  /** @type {Declared["replay"]} */
  replay(body) {
    return this.#transport.call("/v1/replay", { body });
  }

  /** @type {Declared["card"]} */
  card(body) {
    return this.#transport.call("/v1/cards", { body });
  }

  /** @type {Declared["find"]} */
  find(ticketId) {
    return this.#aboutTicket(ticketId, "");
  }

  /** @type {Declared["receipt"]} */
  async receipt(ticketId) {
    return (await this.#aboutTicket(ticketId, "/receipt"))?.receipt ?? null;
  }

  /** @type {Declared["accepted"]} */
  accepted(query = {}) {
    return readPage(this.#transport, query);
  }

  /** @type {Declared["follow"]} */
  follow(options = {}) {
    return follow(this.#transport, options);
  }

  /** @type {Declared["games"]} */
  games() {
    return this.#transport.call("/v1/games");
  }

  /** @type {Declared["ready"]} */
  async ready() {
    try {
      await this.#transport.attempt("/readyz");
      return true;
    } catch (error) {
      if (error instanceof VerifierAway || error instanceof RequestRefused) return false;
      throw error;
    }
  }

  close() {
    this.#transport.close();
  }

  /**
   * @param {string} ticketId
   * @param {string} part
   */
  async #aboutTicket(ticketId, part) {
    try {
      return await this.#transport.call(`/v1/tickets/${encodeURIComponent(ticketId)}${part}`);
    } catch (error) {
      if (error instanceof RequestRefused && error.status === 404) return null;
      throw error;
    }
  }

  /**
   * A lost answer may hide an accept. Under one key, a retry gets that accept and is no second use of the ticket.
   * @param {string} path
   * @param {object} body
   * @param {RetryOptions} [options]
   */
  #claim(path, body, { idempotencyKey } = {}) {
    return this.#transport.call(path, { body, headers: { "Idempotency-Key": idempotencyKey || randomUUID() } });
  }
}
