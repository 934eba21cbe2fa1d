// Builds the document and runs its scripts. The whole document is there before the first of them runs.

import { landLoads, nextTick, soon } from "./clock.js";
import { decode, fileAt, resolve } from "./files.js";
import { adoptImages } from "./images.js";
import { page } from "./page.js";
import { accessor, define, document, fire, listenFirst, win, wrap } from "./patch.js";
import { attempt, report, watch } from "./watch.js";

/** @typedef {import("./clock.js").Steps} Steps */

const CLASSIC = /^$|^(text|application)\/(x-)?(java|ecma)script/i;
const { location, eval: evaluate } = win;

/** @type {any} */
let current = null;
/** Where `document.write` goes on. @type {any} */
let written = null;
let [readyState, hash] = ["loading", ""];
/** Scripts that the game made. The browser never learns their address, or it would run them. @type {WeakMap<object, string>} */
const addresses = new WeakMap();

/** @param {any} script @returns {string | null} */
const addressOf = (script) => addresses.get(script) ?? script.getAttribute("src");

/** @param {any} script */
function runClassic(script) {
  const address = addressOf(script);
  const file = address === null ? undefined : fileAt(address);
  if (address !== null && !file) return missing(script, address);
  const outer = [current, written];
  [current, written] = [script, null];
  attempt(() => page.runScript(file ? decode(file.bytes) : script.textContent, resolve(address ?? "index.html")));
  [current, written] = outer;
  if (file) fire(script, "load");
}

/** @param {any} script @param {string} address */
function missing(script, address) {
  watch.lacks.add(`a script that is not in the page's folder (${address.slice(0, 80)})`);
  fire(script, "error");
}

/** @param {any} script @returns {Steps} */
function* run(script) {
  if (script.type !== "module") return yield runClassic(script);
  const address = addressOf(script);
  if (address === null) return yield page.runModule(script.textContent);
  if (!fileAt(address)) return yield missing(script, address);
  yield page.runModule(`import ${JSON.stringify(resolve(address))};`);
  yield void fire(script, "load");
}

/** @param {any} script */
const runs = (script) => script.type === "module" || (CLASSIC.test(script.type) && !script.hasAttribute("nomodule"));

/** @param {any} script */
const isDeferred = (script) =>
  script.type === "module" || (script.hasAttribute("src") && (script.hasAttribute("defer") || script.hasAttribute("async")));

/** @param {string} state */
function become(state) {
  readyState = state;
  fire(document, "readystatechange");
}

/** @param {() => Promise<unknown> | void} styled Settles once the page's styles and fonts are there. @returns {Steps} */
export function* openDocument(styled) {
  const root = document.documentElement;
  root.innerHTML = page.html;
  for (const [name, value] of Object.entries(page.root_attributes)) attempt(() => root.setAttribute(name, value));
  for (const link of document.querySelectorAll('link[href^="/"]')) link.setAttribute("href", resolve(link.getAttribute("href")));
  adoptImages();
  yield styled();
  const scripts = [...document.querySelectorAll("script")];
  for (const script of scripts) if (script.type === "importmap") attempt(() => page.useImportMap(script.textContent));
  for (const script of scripts.filter(runs)) if (!isDeferred(script)) yield* run(script);
  yield become("interactive");
  for (const script of scripts.filter(runs)) if (isDeferred(script)) yield* run(script);
  yield void fire(document, "DOMContentLoaded", {}, { bubbles: true });
  yield* landLoads();
  become("complete");
  yield void fire(win, "load");
  yield void fire(win, "pageshow");
}

/** @returns {Steps} */
export function* noticeHash() {
  if (hash === location.hash) return;
  hash = location.hash;
  yield void fire(win, "hashchange", { newURL: location.href });
}

/** @param {string} html */
function write(html) {
  const holder = document.createElement("div");
  holder.innerHTML = html;
  const [scripts, nodes] = [[...holder.querySelectorAll("script")], [...holder.childNodes]];
  const place = written ?? current;
  if (document.body.contains(place)) place.after(...nodes);
  else document.body.append(...nodes);
  written = current && (nodes.at(-1) ?? written);
  const body = /<body[^>]*>/i.exec(html);
  const { attributes = [] } = body ? new win.DOMParser().parseFromString(body[0], "text/html").body : {};
  for (const { name, value } of attributes) attempt(() => document.body.setAttribute(name, value));
  adoptImages();
  for (const script of scripts.filter(runs)) {
    if (isDeferred(script)) nextTick(() => run(script));
    else runClassic(script);
  }
}

/** `portable_script` puts this in the place of `import()`. */
function ownImports() {
  /** @type {((module: object) => void)[]} */
  const waiting = [];
  define(win, {
    ranked$imported: (id, module) => waiting[id](module),
    ranked$import: (importer, specifier, options) =>
      new Promise((imported, failed) => {
        const isPath = /^(\.{0,2}\/|\w+:)/.test(specifier);
        const address = isPath ? resolve(specifier, page.base + importer) : specifier;
        if (isPath && !fileAt(address)) return soon(() => failed(new TypeError(`Failed to import ${specifier}`)));
        const kind = options?.with ? ` with ${JSON.stringify(options.with)}` : "";
        const text = `import * as m from ${JSON.stringify(address)}${kind}; ranked$imported(${waiting.push(imported) - 1}, m);`;
        nextTick(function* () {
          yield page.runModule(text);
        });
      }),
  });
}

/** A link leads nowhere but to a place in the page. @param {any} event */
function followLink(event) {
  const address = event.target.closest?.("a[href]")?.getAttribute("href");
  if (address == null) return;
  let isWanted = true;
  event.preventDefault();
  define(event, { preventDefault: () => (isWanted = false) });
  soon(() => {
    if (isWanted && address.startsWith("#")) location.hash = address;
    if (isWanted && address.startsWith("javascript:")) evaluate(address.slice("javascript:".length));
  });
}

export function ownScripts() {
  ownImports();
  listenFirst(win, "click", followLink);
  listenFirst(win, "error", (event) => {
    if (event.target !== win || !event.isTrusted) return;
    event.stopImmediatePropagation();
    report(event.error ?? event.message);
  });
  define(document, {
    get readyState() {
      return readyState;
    },
    get currentScript() {
      return current;
    },
    write: (...parts) => write(parts.join("")),
    writeln: (...parts) => write(`${parts.join("")}\n`),
    open: () => (document.body.replaceChildren(), document),
    close() {},
  });
  define(win.HTMLScriptElement.prototype, {
    get src() {
      const address = addressOf(this);
      return address === null ? "" : resolve(address);
    },
    set src(address) {
      if (!addresses.has(this)) nextTick(() => (this.isConnected ? run(this) : /** @type {any} */ ([])));
      addresses.set(this, `${address}`);
    },
  });
  const href = accessor(win.HTMLLinkElement.prototype, "href");
  define(win.HTMLLinkElement.prototype, {
    get href() {
      return href.get.call(this);
    },
    set href(address) {
      href.set.call(this, resolve(address));
      soon(() => fire(this, fileAt(address) ? "load" : "error"));
    },
  });
  wrap(win.DOMTokenList.prototype, {
    supports(old, token) {
      return token === "modulepreload" || old.call(this, token);
    },
  });
  wrap(win.Element.prototype, {
    setAttribute(old, name, value) {
      if (name === "src" && /^(script|img|audio|video)$/.test(this.localName)) this.src = value;
      else old.call(this, name, value);
    },
  });
}
