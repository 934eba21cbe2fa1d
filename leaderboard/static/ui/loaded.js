// A part of a screen that waits for a JSON route, or for a function's answer.

import { RETRY_WAITS_MS, getJson } from "./api.js";
import { h, show } from "./dom.js";

const notice = (error) => h("p", { class: "notice bad", role: "alert" }, error.message);

/** Whether the site has answered no, as against not having answered. */
export const isRefusal = (error) => [400, 403, 404, 410].includes(error.status);

export const tryAgain = (error, retry) => [
  notice(error),
  h("button", { class: "button", name: "retry", onclick: retry }, "Try again"),
];

/**
 * Gives an element at once, and fills it with `draw(answer)`, or with `failed(error)` for a refusal.
 * While the connection is down, it asks again a few times by itself.
 */
export function loaded(source, draw, { failed = notice } = {}) {
  const element = h("div", { class: "stack" });
  let timer;
  function load() {
    clearTimeout(timer);
    show(element, h("p", { class: "empty" }, "Loading…"));
    ask(0);
  }
  function ask(failures) {
    function onError(error) {
      if (error.code === "connection" && failures < RETRY_WAITS_MS.length)
        timer = setTimeout(() => element.isConnected && ask(failures + 1), RETRY_WAITS_MS[failures]);
      return isRefusal(error) ? failed(error) : tryAgain(error, load);
    }
    (typeof source === "string" ? getJson(source) : source()).then(draw, onError).then((content) => show(element, content));
  }
  load();
  return element;
}
