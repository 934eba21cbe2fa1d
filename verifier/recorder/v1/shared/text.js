// `measureText`. Each glyph of a font is measured once, within the bounds of a real font, and a text is the sum of its glyphs.

import { answer } from "./answers.js";
import { GLYPH } from "./log.js";
import { page } from "./page.js";
import { accessor, clamp, define, document, win, wrap } from "./patch.js";
import { pixels } from "./styles.js";
import { watch } from "./watch.js";

/** Glyphs are measured in thousandths of the font's size. */
const EM = 1000;
const MEASURED_PX = 100;
/** Width, ascent and descent. */
const USUAL = [600, 720, 0];
const BOUNDS = [[0, 1600], [-500, 1500], [-1000, 800]];
const FONT = /^(.*?)(\d*\.?\d+(?:e-?\d+)?(?:px|pt|r?em|%|v[a-z]+))(?:\s*\/\s*\S+)?\s*(\S.*)$/is;
const DEFAULT_FONT = "10px sans-serif";

const contexts = win.CanvasRenderingContext2D.prototype;
const { measureText } = contexts;
const nativeFont = accessor(contexts, "font");
const ruler = document.createElement("canvas").getContext("2d");

/** @type {Map<string, number[]>} */
const glyphs = new Map();
/** Each context's font as the game wrote it, after those that it saved. Browsers spell fonts differently. @type {WeakMap<object, string[]>} */
const fonts = new WeakMap();

export const forgetGlyphs = () => glyphs.clear();

/** @param {object} context */
const fontsOf = (context) => fonts.get(context) ?? /** @type {string[]} */ (fonts.set(context, [DEFAULT_FONT]).get(context));

/** @param {string} font @param {string} character */
function glyphOf(font, character) {
  const key = character + font;
  if (!glyphs.has(key)) {
    const numbers = answer(GLYPH, USUAL, () => {
      nativeFont.set.call(ruler, font);
      const { width, actualBoundingBoxAscent, actualBoundingBoxDescent } = measureText.call(ruler, character);
      return [width, actualBoundingBoxAscent, actualBoundingBoxDescent].map((length) => (length * EM) / MEASURED_PX);
    });
    glyphs.set(key, BOUNDS.map(([least, most], at) => clamp(numbers[at] ?? 0, least, most)));
  }
  return /** @type {number[]} */ (glyphs.get(key));
}

/** @param {any} context @param {string} text */
function measure(context, text) {
  watch.asked.text++;
  const [, style, size, family] = /** @type {string[]} */ (FONT.exec(context.font));
  const [font, sizePx] = [`${style}${MEASURED_PX}px ${family}`, pixels(size, 16) ?? 10];
  let [width, ascent, descent] = [0, 0, 0];
  for (const character of text) {
    const glyph = glyphOf(font, character);
    [width, ascent, descent] = [width + glyph[0], Math.max(ascent, glyph[1]), Math.max(descent, glyph[2])];
  }
  const drop = { top: 800, hanging: 720, middle: 300, bottom: -200, ideographic: -200 }[`${context.textBaseline}`] ?? 0;
  const left = width * ({ center: 0.5, right: 1, end: 1 }[`${context.textAlign}`] ?? 0);
  const px = (/** @type {number} */ length) => (length * sizePx) / EM;
  return {
    width: px(width),
    actualBoundingBoxLeft: px(left),
    actualBoundingBoxRight: px(width - left),
    actualBoundingBoxAscent: px(ascent - drop),
    actualBoundingBoxDescent: px(descent + drop),
    fontBoundingBoxAscent: px(910 - drop),
    fontBoundingBoxDescent: px(220 + drop),
  };
}

/** @param {any} prototype That of a kind of 2D context. */
export function ownText(prototype) {
  const font = accessor(prototype, "font");
  define(prototype, {
    get font() {
      return fontsOf(this).at(-1);
    },
    set font(text) {
      const kept = fontsOf(this);
      if (text !== kept.at(-1) && FONT.test(`${text}`)) kept[kept.length - 1] = `${text}`;
      if (page.inBrowser) font.set.call(this, text);
    },
    measureText(text) {
      return measure(this, `${text}`);
    },
  });
  wrap(prototype, {
    save(old) {
      const kept = fontsOf(this);
      kept.push(kept[kept.length - 1]);
      old.call(this);
    },
    restore(old) {
      const kept = fontsOf(this);
      if (kept.length > 1) kept.pop();
      old.call(this);
    },
  });
}
