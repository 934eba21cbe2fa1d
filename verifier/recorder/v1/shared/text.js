// `measureText`. Each glyph of a font is measured once, within the bounds of a real font, and a text is the sum of its glyphs.

import { answer } from "./answers.js";
import { GLYPH } from "./log.js";
import { accessor, clamp, document, win } from "./patch.js";
import { pixels } from "./styles.js";
import { watch } from "./watch.js";

/** Glyphs are measured in thousandths of the font's size. */
const EM = 1000;
const MEASURED_PX = 100;
/** Width, ascent and descent. */
const USUAL = [600, 720, 0];
const BOUNDS = [[0, 1600], [-500, 1500], [-1000, 800]];
/** How far each baseline is above the usual one. @type {Record<string, number>} */
const DROPS = { top: 800, hanging: 720, middle: 300, bottom: -200, ideographic: -200 };
/** How much of a text is left of its place. @type {Record<string, number>} */
const SHIFTS = { center: 0.5, right: 1, end: 1 };
export const FONT = /^(.*?)(\d*\.?\d+(?:e-?\d+)?(?:px|pt|r?em|%|v[a-z]+))(?:\s*\/\s*\S+)?\s*(\S.*)$/is;

const contexts = win.CanvasRenderingContext2D.prototype;
const { measureText } = contexts;
const nativeFont = accessor(contexts, "font");
const ruler = document.createElement("canvas").getContext("2d");

/** @type {Map<string, number[]>} */
const glyphs = new Map();

export const forgetGlyphs = () => glyphs.clear();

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
export function measure(context, text) {
  watch.asked.text++;
  const [, style, size, family] = /** @type {string[]} */ (FONT.exec(context.font));
  const [font, sizePx] = [`${style}${MEASURED_PX}px ${family}`, pixels(size, 16) ?? 10];
  let [width, ascent, descent] = [0, 0, 0];
  for (const character of text) {
    const glyph = glyphOf(font, character);
    [width, ascent, descent] = [width + glyph[0], Math.max(ascent, glyph[1]), Math.max(descent, glyph[2])];
  }
  const drop = DROPS[context.textBaseline] ?? 0;
  const left = width * (SHIFTS[context.textAlign] ?? 0);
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
