// The recorder in the verifier's sandbox. The process runs this in a new context for each replay.

import { BASE, settings, virtualConsole } from "./window.js";
import "./canvas.js";
import "./audio.js";
import "./gaps.js";
import { decode, fileAt, resolve } from "../shared/files.js";
import { page } from "../shared/page.js";
import { Round } from "../shared/round.js";
import { report, watch } from "../shared/watch.js";
import { host } from "./node.js";

/** @type {Record<string, string>} */
let imports = {};

/** @param {string} specifier @param {string} importer */
function findModule(specifier, importer) {
  const key = Object.keys(imports).find((one) => one === specifier || (one.endsWith("/") && specifier.startsWith(one)));
  const name = key ? resolve(imports[key] + specifier.slice(key.length)) : resolve(specifier, importer.startsWith(BASE) ? importer : BASE);
  const file = fileAt(name);
  if (!file) throw new TypeError(`The module ${specifier} is not in the page's folder`);
  const text = decode(file.bytes);
  return { name, text: file.type.includes("json") ? `export default JSON.parse(${JSON.stringify(text)});` : text };
}

/** @type {Map<string, Uint8Array>} */
const files = new Map();

Object.assign(page, settings, {
  base: BASE,
  read: (/** @type {string} */ name) => files.get(name) ?? files.set(name, host.read(name)).get(name),
  runScript: host.runScript,
  runModule: (/** @type {string} */ text) => host.runModule(text, findModule, report),
  useImportMap: (/** @type {string} */ text) => (imports = JSON.parse(text).imports ?? {}),
});
virtualConsole.on("jsdomError", (/** @type {any} */ { type, message }) => {
  if (type === "not-implemented") watch.lacks.add(message.replace("Not implemented: ", ""));
});

/** @param {string} request JSON, so that all of it belongs to this context. */
host.begin = (request) => {
  const { trust, ...start } = JSON.parse(request);
  page.trust = trust ?? page.trust;
  const round = new Round({ ...start, lenient: Boolean(trust) });
  let steps = round.playTick();
  return {
    report,
    /** Takes one step, and gives the tick, or -1 once the round has its result. */
    step() {
      if (round.result) return -1;
      if (steps.next().done) steps = round.playTick();
      return watch.tick;
    },
    answer() {
      const { hashes, calls, errors, asked } = watch;
      const details = { hashes, calls, errors, asked, checks: round.checks, lacks: [...watch.lacks], called: [...watch.called] };
      return JSON.stringify({ ...round.result, details: watch.trace ? details : null });
    },
  };
};
