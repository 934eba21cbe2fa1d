// Tells two players before their match whether it will be rated.

import { getJson } from "../../ui/api.js";
import { h, show } from "../../ui/dom.js";

/** @typedef {{meetings: number, unverified: number, hidden: string[], exempt: boolean, rated_meetings: number}} Outlook */

const RETRY_MS = 2000;
const UNKNOWN = "It is not known yet whether this match is rated. Two players' sixth and later matches in a day are not.";

/** @param {string} routes @param {import("./types.js").State} state @param {AbortSignal} signal */
export function ratingNotice(routes, { players }, signal) {
  const notice = h("p", { class: "notice", "aria-live": "polite" });
  const path = `${routes}/outlook/${players.map(({ wallet }) => wallet).join("/")}`;

  async function load() {
    /** @type {Outlook | null} */
    const outlook = await getJson(path).catch(() => null);
    const warning = outlook ? inWords(outlook) : UNKNOWN;
    notice.className = warning ? "notice" : "muted small";
    show(notice, warning ?? "This match counts on the ladder.");
    if (!outlook || outlook.unverified) setTimeout(() => signal.aborted || load(), RETRY_MS);
  }

  load();
  return notice;
}

/** @param {Outlook} outlook */
function inWords({ meetings, unverified, hidden, exempt, rated_meetings }) {
  if (hidden.length) return "This match is unrated: a moderator has hidden one of its players.";
  if (exempt || meetings + unverified < rated_meetings) return null;
  const rule = `Only the first ${rated_meetings} matches between two players count in a day, which ends at midnight UTC.`;
  const when = meetings >= rated_meetings ? "if it is verified today" : "if it is verified today, after the earlier ones";
  return `This match is unrated ${when}. ${rule}`;
}
