// A small cascade over the page's style sheets. It is the same on both sides, which a browser's own is not.

import { decode, fileAt } from "./files.js";
import { page } from "./page.js";
import { document } from "./patch.js";

/** @typedef {{selector: string, weight: number, passing: boolean, values: [string, string, boolean][]}} Rule */

/** States that only the browser has. A rule with one may show an element, and never hides or moves it. */
const PASSING = /:(hover|active|focus(-within|-visible)?)\b/g;
const INLINE = 1e6;
const IMPORTANT = 1e7;
const { Function } = globalThis;

const [styles, links] = [document.getElementsByTagName("style"), document.getElementsByTagName("link")];
/** @type {WeakMap<object, {source: string, rules: Rule[]}>} */
const sheets = new WeakMap();

/** A CSS length in pixels, if it is one that this model knows. @param {string | undefined} text @param {number} whole What 100% is. */
export function pixels(text, whole) {
  if (!text) return undefined;
  if (/^-?[\d.]+(px)?$/.test(text)) return parseFloat(text);
  const [vw, vh] = page.screen.map((side) => side / 100);
  /** @type {Record<string, number>} */
  const units = { px: 1, pt: 4 / 3, em: 16, rem: 16, "%": whole / 100, vw, vh, vmin: Math.min(vw, vh), vmax: Math.max(vw, vh) };
  const sum = text.replace(/(\d*\.?\d+)(?:[dsl](?=v))?([a-z%]+)/g, (_, number, unit) => `${number * units[unit]}`);
  if (!/^([\d\s.,+*/()-]|calc|min|max|clamp)+$/.test(sum)) return undefined;
  try {
    const middle = (/** @type {number[]} */ ...three) => Math.max(three[0], Math.min(three[1], three[2]));
    const length = Function("calc", "min", "max", "clamp", `return ${sum}`)(Number, Math.min, Math.max, middle);
    return Number.isFinite(length) ? /** @type {number} */ (length) : undefined;
  } catch {
    return undefined;
  }
}

/** @param {string} feature Such as `min-width: 600px`. */
function hasFeature(feature) {
  const [width, height] = page.screen;
  const [, bound, name, sign, value] = /^\s*(min-|max-)?(?:device-|any-)?([\w-]+)\s*(:|[<>]=?)?\s*(.*?)\s*$/.exec(feature) ?? [];
  const size = { width, height, "aspect-ratio": width / height, resolution: 1 }[name];
  if (size) {
    const limit = pixels(value.replace(/dppx|x$/, (unit, at) => (value[at - 1] === "p" ? unit : "")), 0) ?? NaN;
    if (bound === "min-" || sign?.[0] === ">") return size >= limit;
    return bound === "max-" || sign?.[0] === "<" ? size <= limit : size === limit;
  }
  const words = {
    orientation: width > height ? "landscape" : "portrait",
    pointer: page.touch ? "coarse" : "fine",
    hover: page.touch ? "none" : "hover",
    "prefers-color-scheme": "light",
    "prefers-reduced-motion": "no-preference",
  };
  const word = /** @type {Record<string, string>} */ (words)[name];
  return value ? word === value : Boolean(word) && !word.startsWith("no");
}

/** @param {string} media */
export const matchesMedia = (media) =>
  media.toLowerCase().split(",").some((query) => {
    const holds = !/\bprint\b/.test(query) && [...query.matchAll(/\(([^()]*)\)/g)].every(([, feature]) => hasFeature(feature));
    return holds !== /^\s*not\b/.test(query);
  });

/** @param {string} selector */
function weightOf(selector) {
  const times = (/** @type {RegExp} */ pattern) => selector.match(pattern)?.length ?? 0;
  return times(/#/g) * 1e4 + times(/[.[]|:(?!is|not|where|has)/g) * 100 + times(/(^|[\s>+~(])[a-z]/gi);
}

/** @param {string} css @returns {Rule[]} */
function parse(css) {
  /** @type {Rule[]} */
  const rules = [];
  /** The open blocks. One that does not apply has no selectors. @type {{selectors: string[] | null, values: Rule["values"]}[]} */
  const open = [{ selectors: [""], values: [] }];
  const text = `${css.replace(/\/\*[^]*?\*\/|url\([^)]*\)|"[^"\n]*[;{}][^"\n]*"(?!])/g, "")};`;
  for (const [, piece, end] of text.matchAll(/([^{};]*)([{};])/g)) {
    const [block, head] = [open[open.length - 1], piece.trim()];
    if (end !== "{") {
      const [, name, value, important] = /^([\w-]+)\s*:\s*([^]*?)\s*(!\s*important)?$/.exec(head) ?? [];
      if (name) block.values.push([name, value, Boolean(important)]);
      if (end === "}" && open.length > 1) open.pop();
      continue;
    }
    const inner = { selectors: block.selectors && selectorsOf(head, block.selectors), values: [] };
    open.push(inner);
    for (const whole of inner.selectors?.filter((selector) => selector && !/::|:(before|after)/.test(selector)) ?? []) {
      const selector = whole.replace(PASSING, ":is(*)");
      rules.push({ selector, weight: weightOf(whole), passing: selector !== whole, values: inner.values });
    }
  }
  return rules;
}

/** @param {string} head @param {string[]} outer */
function selectorsOf(head, outer) {
  if (head.startsWith("@media")) return matchesMedia(head.slice("@media".length)) ? outer : null;
  if (head.startsWith("@")) return /^@(layer|supports(?! not))/.test(head) ? outer : null;
  const parts = head.split(/,(?![^()]*\))/).map((part) => part.trim());
  return outer.flatMap((parent) => parts.map((part) => (part.includes("&") ? part.replaceAll("&", parent) : `${parent} ${part}`.trim())));
}

/** @param {any} sheet A `<style>` or a `<link>`. */
function rulesOf(sheet) {
  const isLink = sheet.localName === "link";
  const source = isLink ? /stylesheet/i.test(sheet.rel) && sheet.getAttribute("href") : sheet.textContent;
  if (!source) return [];
  if (sheets.get(sheet)?.source !== source) {
    sheets.set(sheet, { source, rules: parse(isLink ? decode(fileAt(source)?.bytes ?? new Uint8Array()) : source) });
  }
  return sheets.get(sheet)?.rules ?? [];
}

/** @param {any} element @param {string} selector */
function matches(element, selector) {
  try {
    return element.matches(selector);
  } catch {
    return false;
  }
}

/** Gives a function from a property's name to the value that wins for this element. @param {any} element */
export function styleOf(element) {
  const inline = element.style;
  const rules = [...links, ...styles].flatMap(rulesOf).filter(({ selector }) => matches(element, selector));
  /** @param {string} property @param {string} [hiding] A value that any passing rule takes back. @returns {string | undefined} */
  return (property, hiding) => {
    let value = inline?.getPropertyValue(property) || undefined;
    let [most, isTakenBack] = [value ? INLINE : -1, false];
    for (const { weight, passing, values } of rules) {
      for (const [name, declared, important] of values) {
        if (name !== property) continue;
        if (passing) isTakenBack ||= declared !== hiding;
        else if (weight + Number(important) * IMPORTANT >= most) [value, most] = [declared, weight + Number(important) * IMPORTANT];
      }
    }
    if (hiding && isTakenBack) return "shown";
    return value?.replace(/var\((--[\w-]+)(?:,([^()]*))?\)/g, (/** @type {string[]} */ ...[, name, otherwise]) =>
      name === property ? "" : (inherited(element, name) ?? otherwise ?? ""),
    );
  };
}

/** @param {any} element @returns {any} */
export const parentOf = (element) => element.parentElement ?? element.parentNode?.host;

/** @param {any} element @param {string} property @returns {string | undefined} */
export const inherited = (element, property) => element && (styleOf(element)(property) ?? inherited(parentOf(element), property));

/**
 * The element, or else the nearest one around it that a person could reach: not hidden, disabled or detached.
 * @param {any} element @param {boolean} byPointer
 */
export function reachable(element, byPointer) {
  if (!element?.isConnected) return document.body;
  const line = [];
  for (let one = element; one; one = parentOf(one)) line.unshift(one);
  let [found, isInvisible, isPassedThrough] = [line[0], false, false];
  for (const one of line) {
    const style = styleOf(one);
    const isClosed = one.hidden || (one.localName === "dialog" && !one.open) || /^(head|script|style|template)$/.test(one.localName);
    const isAnimated = style("animation") ?? style("animation-name");
    if ((style("display", "none") ?? (isClosed ? "none" : "")) === "none" || one.hasAttribute("inert")) break;
    if (matches(one, "button:disabled, input:disabled, select:disabled, textarea:disabled, input[type=hidden]")) break;
    const [visibility, events] = [style("visibility", "hidden"), style("pointer-events", "none")];
    if (visibility || isAnimated) isInvisible = visibility === "hidden" && !isAnimated;
    if (events || isAnimated) isPassedThrough = byPointer && events === "none" && !isAnimated;
    if (!isInvisible && !isPassedThrough) found = one;
  }
  return found;
}
