// Makes JavaScript itself the same everywhere: chance, Math, sorting, dates, locales and garbage.

import * as angles from "../../../../rules/js/runner/angles.js";
import { Chance } from "../../../../rules/js/runner/chance.js";
import * as powers from "../../../../rules/js/runner/powers.js";
import { settleSorting } from "../../../../rules/js/runner/sorting.js";
import { later, readClock } from "./clock.js";
import { define, each, nothing, win, words, wrap } from "./patch.js";
import { follow, watch } from "./watch.js";

const LOCALE = "en-US";
const FIRST_DAY_MS = Date.UTC(2026, 0, 1);

export const chance = new Chance();
const looseRandom = Math.random;
let isAside = false;

/** Runs code that only a browser runs, at a time of its own, so that it draws nothing from the seed. @param {() => void} run */
export function aside(run) {
  isAside = true;
  try {
    run();
  } finally {
    isAside = false;
  }
}

function random() {
  if (isAside) return looseRandom();
  if (watch.trace) follow("Math.random", []);
  return chance.random();
}

/** @param {number} seed */
export function ownLanguage(seed) {
  chance.begin(seed);
  Object.assign(Math, angles, powers, { random });
  settleSorting(win);
  ownCrypto();
  // Games that seed a generator of their own from the date get a new one in each round.
  ownDates(FIRST_DAY_MS + seed * 7);
  ownLocale();
  ownWebAssembly();
  define(win, {
    WeakRef: class {
      /** @param {object} target */
      constructor(target) {
        this.deref = () => target;
      }
    },
    FinalizationRegistry: class {
      register = nothing;
      unregister = nothing;
    },
  });
}

function ownCrypto() {
  const digit = (/** @type {string} */ place) => (place === "x" ? (random() * 16) | 0 : 8 + ((random() * 4) | 0)).toString(16);
  define(win, {
    crypto: {
      /** @param {Uint8Array} array */
      getRandomValues(array) {
        const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
        for (let at = 0; at < bytes.length; at++) bytes[at] = random() * 256;
        return array;
      },
      randomUUID: () => "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx".replace(/[xy]/g, digit),
    },
  });
}

/** Local time is UTC. @param {number} startMs */
function ownDates(startMs) {
  const dates = /** @type {any} */ (Date.prototype);
  Date.now = () => startMs + Math.floor(readClock());
  for (const part of words("FullYear Month Date Day Hours Minutes Seconds Milliseconds")) {
    for (const verb of part === "Day" ? ["get"] : ["get", "set"]) dates[verb + part] = dates[`${verb}UTC${part}`];
  }
  Object.assign(dates, {
    getTimezoneOffset: () => 0,
    toString: dates.toUTCString,
    toDateString: /** @this {Date} */ function () {
      return this.toUTCString().slice(0, 16);
    },
    toTimeString: /** @this {Date} */ function () {
      return this.toUTCString().slice(17);
    },
  });
  const { parse } = Date;
  Date.parse = (text) => {
    if (/(Z|GMT|UTC|:\d\d(\.\d+)? ?[+-]\d\d:?\d\d)|^[\d-]{4,10}$/.test(text)) return parse(text);
    return parse(/\dT\d/.test(text) ? `${text}Z` : `${text} UTC`);
  };
  /** @param {any[]} given */
  function instant(given) {
    if (given.length === 1) return typeof given[0] === "string" ? Date.parse(given[0]) : given[0];
    return given.length > 0 ? Reflect.apply(Date.UTC, Date, given) : Date.now();
  }
  win.Date = dates.constructor = new Proxy(Date, {
    apply: () => new Date(Date.now()).toString(),
    construct: (_, given, kind) => Reflect.construct(Date, [instant(given)], kind),
  });
  define(win, {
    performance: {
      now: readClock,
      timeOrigin: startMs,
      timing: { navigationStart: startMs },
      ...each("mark measure clearMarks clearMeasures", () => nothing),
      ...each("getEntries getEntriesByName getEntriesByType", () => () => []),
    },
  });
}

function ownLocale() {
  /** @type {import("./patch.js").Method} */
  function inLocale(old, locale, options) {
    return old.call(this, locale ?? LOCALE, this instanceof Date ? { timeZone: "UTC", ...options } : options);
  }
  for (const { prototype } of [Number, BigInt, Date, String]) {
    const names = Object.getOwnPropertyNames(prototype).filter((name) => name.startsWith("toLocale"));
    wrap(prototype, Object.fromEntries(names.map((name) => [name, inLocale])));
  }
  wrap(String.prototype, {
    localeCompare(old, other, locale, options) {
      return old.call(this, other, locale ?? LOCALE, options);
    },
  });
  for (const name of words("Collator DateTimeFormat ListFormat NumberFormat PluralRules RelativeTimeFormat")) {
    /** @param {any} kind @param {any[]} given */
    const construct = (kind, [locale, options]) => new kind(locale ?? LOCALE, { timeZone: "UTC", ...options });
    win.Intl[name] = new Proxy(win.Intl[name], { construct, apply: (kind, _, given) => construct(kind, given) });
  }
}

function ownWebAssembly() {
  const { WebAssembly } = win;
  const { compile, Module, Instance } = WebAssembly;
  /** A module's start function may call the game, so it runs in a tick. @param {any} code @param {object} [imports] */
  const instantiate = async (code, imports) => {
    if (code instanceof Module) return later().then(() => new Instance(code, imports));
    const module = await later(compile(code));
    return { module, instance: new Instance(module, imports) };
  };
  define(WebAssembly, {
    instantiate,
    compile: (code) => later(compile(code)),
    compileStreaming: async (response) => later(compile(await (await response).arrayBuffer())),
    instantiateStreaming: async (response, imports) => instantiate(await (await response).arrayBuffer(), imports),
  });
}
