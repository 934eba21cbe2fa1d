// The pixels of a PNG file, as both sides read them.

// @ts-ignore: it is installed only where a build runs.
import { unzlibSync } from "fflate";
import { toBinary } from "./files.js";

/** @typedef {{width: number, height: number, data: Uint8ClampedArray}} Bitmap Four bytes to a pixel. */

export const MAX_PIXELS = 4096 * 4096;
/** By the header's colour type. @type {Record<number, number>} */
const CHANNELS = { 0: 1, 2: 3, 3: 1, 4: 2, 6: 4 };

/** Each chunk's bytes, with those of one name joined. @param {Uint8Array} file */
function chunksOf(file) {
  /** @type {Map<string, Uint8Array>} */
  const chunks = new Map();
  const view = new DataView(file.buffer, file.byteOffset, file.length);
  for (let at = 8; at + 8 <= file.length; at += 12 + view.getUint32(at)) {
    const [name, more] = [toBinary(file.subarray(at + 4, at + 8)), file.subarray(at + 8, at + 8 + view.getUint32(at))];
    const before = chunks.get(name) ?? [];
    const joined = new Uint8Array(before.length + more.length);
    joined.set(before);
    joined.set(more, before.length);
    chunks.set(name, joined);
  }
  return chunks;
}

/** Undoes each row's filter, in place. A row starts with its filter's number. @param {Uint8Array} rows @param {number} stride @param {number} step */
function unfilter(rows, stride, step) {
  for (let start = 0; start < rows.length; start += stride) {
    const filter = rows[start];
    for (let at = start + 1; filter && at < start + stride; at++) {
      const hasLeft = at - step > start;
      const left = hasLeft ? rows[at - step] : 0;
      const up = start ? rows[at - stride] : 0;
      const corner = hasLeft && start ? rows[at - stride - step] : 0;
      if (filter < 4) rows[at] += filter === 1 ? left : filter === 2 ? up : (left + up) >> 1;
      else rows[at] += nearest(left, up, corner);
    }
  }
}

/** Paeth's guess. @param {number} left @param {number} up @param {number} corner */
function nearest(left, up, corner) {
  const fromLeft = Math.abs(up - corner);
  const fromUp = Math.abs(left - corner);
  const fromCorner = Math.abs(left + up - 2 * corner);
  return fromLeft <= fromUp && fromLeft <= fromCorner ? left : fromUp <= fromCorner ? up : corner;
}

/** @param {Uint8Array} file @returns {Bitmap | undefined} */
function decode(file) {
  const chunks = chunksOf(file);
  const header = new DataView(/** @type {Uint8Array} */ (chunks.get("IHDR")).buffer);
  const [width, height, depth, type] = [header.getUint32(0), header.getUint32(4), header.getUint8(8), header.getUint8(9)];
  const channels = CHANNELS[type];
  if (!channels || !/^(1|2|4|8)$/.test(`${depth}`) || header.getUint8(12) || !(width && height) || width * height > MAX_PIXELS) return undefined;
  const stride = 1 + Math.ceil((width * channels * depth) / 8);
  const rows = unzlibSync(/** @type {Uint8Array} */ (chunks.get("IDAT")), { out: new Uint8Array(stride * height) });
  unfilter(rows, stride, channels);
  const [palette = [], clear = []] = [chunks.get("PLTE"), chunks.get("tRNS")];
  const [data, most] = [new Uint8ClampedArray(width * height * 4), (1 << depth) - 1];
  for (let pixel = 0; pixel < width * height; pixel++) {
    const bit = (pixel % width) * channels * depth;
    const at = Math.floor(pixel / width) * stride + 1 + (bit >> 3);
    const first = (rows[at] >> (8 - depth - (bit & 7))) & most;
    let isKeyed = clear.length > 0;
    for (let colour = 0; colour < 3; colour++) {
      const sample = channels > 2 ? rows[at + colour] : first;
      data[4 * pixel + colour] = type === 3 ? palette[3 * first + colour] : (sample * 255) / most;
      isKeyed &&= sample === clear[channels > 2 ? 2 * colour + 1 : 1];
    }
    data[4 * pixel + 3] = type === 3 ? (clear[first] ?? 255) : type > 3 ? rows[at + channels - 1] : isKeyed ? 0 : 255;
  }
  return { width, height, data };
}

/** Gives nothing for another kind of file, a broken one, or one that is interlaced or has 16 bits. @param {Uint8Array} file */
export function readPng(file) {
  try {
    return toBinary(file.subarray(1, 4)) === "PNG" ? decode(file) : undefined;
  } catch {
    return undefined;
  }
}
