// With --dev, the site puts this first in every page. It reloads the page after an edit, reports the page's errors,
// and shows all that the site knows of. It is no module, since one would run after the page's own scripts.

(() => {
  const POLL_MS = 500;
  const MOST_CHARACTERS = 2000;
  const address = new URL(/** @type {HTMLScriptElement} */ (document.currentScript).src);
  const version = address.searchParams.get("version");
  const fetch = window.fetch.bind(window);
  const reported = new Set();
  const panel = document.createElement("div");
  let shown = "";

  /** Each of the frames of seats.js is another player, and so keeps what it stores to itself. */
  class SeatStorage {
    get length() {
      return Object.keys(this).length;
    }
    /** @param {number} index */
    key(index) {
      return Object.keys(this)[index] ?? null;
    }
    /** @param {string} key */
    getItem(key) {
      return Object.hasOwn(this, key) ? Reflect.get(this, key) : null;
    }
    /** @param {string} key @param {unknown} value */
    setItem(key, value) {
      Reflect.set(this, key, String(value));
    }
    /** @param {string} key */
    removeItem(key) {
      Reflect.deleteProperty(this, key);
    }
    clear() {
      Object.keys(this).forEach((key) => this.removeItem(key));
    }
  }

  const { seatStorage } = /** @type {{seatStorage?: object}} */ (frameElement ?? {});
  if (seatStorage) {
    Object.defineProperty(window, "localStorage", { value: Object.setPrototypeOf(seatStorage, SeatStorage.prototype) });
    Object.defineProperty(window, "sessionStorage", { value: new SeatStorage() });
  }

  /** @param {any} error @param {string} [place] */
  function report(error, place = "") {
    const message = String(error).slice(0, MOST_CHARACTERS);
    const stack = `${String(error?.stack ?? "").slice(0, MOST_CHARACTERS)}\n${place}`;
    const body = JSON.stringify({ version, message, stack });
    const isOfExtension = stack.includes("-extension://") && !stack.includes(location.origin);
    if (isOfExtension || reported.has(body)) return;
    reported.add(body);
    const headers = { "Content-Type": "application/json" };
    fetch(new URL("../../api/dev/errors", address), { method: "POST", headers, body }).catch(() => reported.delete(body));
  }

  /** @param {string} tag @param {string} text @param {string} style */
  function element(tag, text, style) {
    const made = document.createElement(tag);
    made.textContent = text;
    made.style.cssText = style;
    return made;
  }

  /** @param {string[]} errors */
  function show(errors) {
    if (errors.join() === shown) return;
    shown = errors.join();
    const close = element("button", "Close", "min-height: 44px; padding: 0 16px; font: inherit");
    close.onclick = () => panel.remove();
    panel.role = "alert";
    panel.style.cssText = `position: fixed; inset: auto 0 0; z-index: 2147483647; max-height: 50vh; overflow: auto;
      padding: 12px; border-top: 4px solid #ff7a6b; background: #2b1015; color: #fff; font: 14px/1.4 monospace`;
    panel.replaceChildren(...errors.map((text) => element("p", text, "margin: 0 0 12px; overflow-wrap: anywhere")), close);
    document.documentElement.append(panel);
  }

  /** A round from an earlier start has a ticket that this one does not know, and may have had other rules. */
  function dropEarlierRounds() {
    const start = JSON.stringify({ version: 1, value: version?.split(".")[0] });
    if (localStorage.getItem("dev-start") === start) return;
    for (const key of Object.keys(localStorage)) if (key.startsWith("round-")) localStorage.removeItem(key);
    localStorage.setItem("dev-start", start);
  }

  async function look() {
    const answer = await fetch(new URL("../../api/dev", address))
      .then((response) => response.json())
      .catch(() => null);
    if (answer?.version && answer.version !== version) return location.reload();
    if (answer?.errors) show(answer.errors);
    setTimeout(look, POLL_MS);
  }

  addEventListener("error", ({ error, filename, lineno }) => error && report(error, `${filename}:${lineno}`));
  addEventListener("unhandledrejection", ({ reason }) => report(reason));
  if (seatStorage) return;
  look();
  if (origin !== "null") dropEarlierRounds();
})();
