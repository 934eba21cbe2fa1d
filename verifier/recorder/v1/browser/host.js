// What the browser does for the page: it fetches the files, and runs scripts and modules when the round says so.

import { document, nothing, win } from "../shared/patch.js";

const FETCHES_AT_ONCE = 6;
const STYLES_WAIT_MS = 3000;
const OWN_STYLE = "html { overscroll-behavior: none; touch-action: none } canvas { touch-action: none }";

const { fetch, setTimeout, Promise, CSSStyleSheet } = win;
const { fonts } = document;
const { setAttribute } = win.Element.prototype;

/** @type {Map<string, Uint8Array>} */
const files = new Map();

export const base = new win.URL(".", document.currentScript.src).href;

/** With all of them at hand, no round waits for the network. @param {string[]} names @param {(done: number) => void} onFile */
export async function fetchAll(names, onFile) {
  const queue = names.values();
  async function fetchNext() {
    for (const name of queue) {
      const response = await fetch(base + name.split("/").map(encodeURIComponent).join("/"));
      if (!response.ok) throw new Error(`${name} gave status ${response.status}`);
      files.set(name, new Uint8Array(await response.arrayBuffer()));
      onFile(files.size);
    }
  }
  await Promise.all(Array.from({ length: FETCHES_AT_ONCE }, fetchNext));
}

/** The element is gone again before the script can see it. @param {object} properties @param {string} [address] */
function insertScript(properties, address) {
  const script = Object.assign(document.createElement("script"), properties);
  if (address) setAttribute.call(script, "src", address);
  const holder = document.createElement("div");
  holder.attachShadow({ mode: "closed" }).append(script);
  document.head.append(holder);
  holder.remove();
}

export const host = {
  base,
  inBrowser: true,
  read: (/** @type {string} */ name) => files.get(name),
  /** @param {string} text @param {string} name */
  runScript: (text, name) => insertScript({ text: `${text}\n//# sourceURL=${name.startsWith(base) ? name : "script"}` }),
  /** @param {string} text */
  runModule: (text) =>
    new Promise((/** @type {() => void} */ begun) => {
      insertScript({ type: "module", onload: begun, onerror: begun }, `data:text/javascript,${encodeURIComponent(text)}`);
    }),
  /** @param {string} text */
  useImportMap: (text) => insertScript({ type: "importmap", text }),
};

/** Settles once the page looks as it should, or has had its time to. */
export async function styled() {
  if (document.adoptedStyleSheets) {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(OWN_STYLE);
    document.adoptedStyleSheets = [sheet];
  }
  const deadline = new Promise((/** @type {() => void} */ passed) => setTimeout(passed, STYLES_WAIT_MS));
  let isLate = false;
  deadline.then(() => (isLate = true));
  const links = [...document.querySelectorAll("link[rel=stylesheet]")].filter((link) => link.href.startsWith(base));
  while (!isLate && links.some((link) => !link.sheet)) await new Promise((/** @type {() => void} */ next) => setTimeout(next, 10));
  await Promise.race([deadline, Promise.all([...fonts].map((face) => face.load().catch(nothing)))]);
}
