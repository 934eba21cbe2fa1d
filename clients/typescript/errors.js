export class VerifierAway extends Error {
  name = "VerifierAway";
}

export class RequestRefused extends Error {
  name = "RequestRefused";

  /**
   * @param {number} status
   * @param {string} detail
   */
  constructor(status, detail) {
    super(detail);
    this.status = status;
    this.detail = detail;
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
