// A part of a screen that keeps itself up to date.

import { onSignerChange } from "../../ui/account.js";
import { h, show } from "../../ui/dom.js";
import { loadGames } from "../../ui/games.js";
import { isRefusal, tryAgain } from "../../ui/loaded.js";
import { siteNow } from "./requests.js";

const REFRESH_MS = 15_000;
const PAST_A_MOMENT_MS = 300;

/**
 * Draws what `load` gives, again whenever that changes. `moments` are the times at which it is known to.
 * `heading` stands in for the screen's own while nothing could be drawn. `draw` can call `gameNamed`.
 * @template T
 * @param {{load: () => Promise<T>, draw: (answer: T) => unknown, moments?: (answer: T) => number[], heading?: string, refreshMs?: number, signal: AbortSignal}} part
 */
export function watched({ load, draw, moments, heading, refreshMs = REFRESH_MS, signal }) {
  const trouble = h("div", { class: "stack tight" });
  const content = h("div", { class: "stack" }, h("p", { class: "empty" }, "Loading…"));
  let [drawn, requests, timer] = ["", 0, 0];

  async function refresh() {
    const request = ++requests;
    clearTimeout(timer);
    const [answer] = await Promise.all([load(), loadGames()]).catch((/** @type {Error} */ error) => [error]);
    if (request !== requests || signal.aborted) return;
    const waits = answer instanceof Error ? [] : (moments?.(answer) ?? []).map((at) => at - siteNow() + PAST_A_MOMENT_MS);
    timer = setTimeout(ifInView, Math.min(refreshMs, ...waits.filter((ms) => ms > 0)));
    if (answer instanceof Error) fail(answer);
    else succeed(answer);
  }

  /** @param {Error} error */
  function fail(error) {
    if (isRefusal(error)) drawn = "";
    if (!drawn) show(content);
    const [notice, button] = tryAgain({ message: `${drawn && "This may be out of date. "}${error.message}` }, refresh);
    if (trouble.querySelector(".notice")?.textContent !== notice.textContent) {
      show(trouble, !drawn && heading && h("h1", null, heading), notice, !isRefusal(error) && button);
    }
  }

  /** @param {T} answer */
  function succeed(answer) {
    show(trouble);
    const text = JSON.stringify(answer, (name, value) => (name === "now" ? undefined : value));
    if (text === drawn) return;
    drawn = text;
    const focused = content.contains(document.activeElement) && document.activeElement?.textContent;
    show(content, draw(answer));
    if (!focused) return;
    [...content.querySelectorAll("a, button")].find((each) => each.textContent === focused)?.focus({ preventScroll: true });
  }

  const ifInView = () => document.hidden || refresh();
  const stopHearing = onSignerChange(refresh);
  signal.addEventListener("abort", () => {
    clearTimeout(timer);
    stopHearing();
  });
  addEventListener("online", ifInView, { signal });
  document.addEventListener("visibilitychange", ifInView, { signal });
  refresh();
  return { element: h("div", { class: "stack" }, trouble, content), refresh };
}
