// Keeps asking a route while its screen is in view.

import { getJson } from "../../ui/api.js";

/**
 * Calls `draw` now and then with the answer, or with null where there is none to be had.
 * @param {string} path
 * @param {{everyMs: number, signal: AbortSignal}} options
 * @param {(answer: any) => void} draw
 */
export function poll(path, { everyMs, signal }, draw) {
  let [timer, asked] = [0, 0];

  async function ask() {
    clearTimeout(timer);
    const number = ++asked;
    const answer = await getJson(path).catch(() => null);
    if (signal.aborted || number !== asked) return;
    timer = setTimeout(askIfInView, everyMs);
    draw(answer);
  }

  const askIfInView = () => document.hidden || ask();
  document.addEventListener("visibilitychange", askIfInView, { signal });
  addEventListener("online", askIfInView, { signal });
  signal.addEventListener("abort", () => clearTimeout(timer));
  ask();
}
