export class VerifierAway extends Error {
  name = "VerifierAway";
  /** @type {"overloaded" | null} */
  code = null;
  /** For how long the last attempt heard the verifier at work. That time is no part of an outage. */
  workedMs = 0;
}

export class RequestRefused extends Error {
  name = "RequestRefused";

  /**
   * @param {number} status
   * @param {string} detail
   * @param {"over_limit" | "rules_failed" | null} [code]
   */
  constructor(status, detail, code = null) {
    super(detail);
    this.status = status;
    this.detail = detail;
    this.code = code;
  }
}

export class LogConflict extends RequestRefused {
  name = "LogConflict";
}

export class CursorGone extends RequestRefused {
  name = "CursorGone";
  /** @type {number | null} */
  missed = null;
}
