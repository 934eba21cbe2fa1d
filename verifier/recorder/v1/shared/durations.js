// How long a sound is, read from its file. Browsers decode the same file to different lengths.

import { toBinary } from "./files.js";

const UNKNOWN_S = 1;
const MPEG_1_KBPS = [0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320];
const MPEG_2_KBPS = [0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160];

/** @typedef {(view: DataView, find: (text: string, last?: boolean) => number) => number} Reader */

/** By the start of the file. @type {[RegExp, Reader][]} */
const READERS = [
  [/^RIFF/, (view, find) => {
    const data = find("data") + 8;
    return Math.min(view.getUint32(data - 4, true), view.byteLength - data) / view.getUint32(find("fmt ") + 16, true);
  }],
  [/^OggS/, (view, find) => {
    const vorbis = find("\x01vorbis");
    return view.getUint32(find("OggS\0", true) + 6, true) / (vorbis < 0 ? 48_000 : view.getUint32(vorbis + 12, true));
  }],
  [/^fLaC/, (view) => view.getUint32(22) / (view.getUint32(18) >>> 12)],
  [/^....ftyp/s, (view, find) => {
    const header = find("mvhd");
    const isWide = view.getUint8(header + 4) === 1;
    return view.getUint32(header + (isWide ? 32 : 20)) / view.getUint32(header + (isWide ? 24 : 16));
  }],
  [/^.E\xdf\xa3/s, (view, find) => {
    const double = find("D\x89\x88");
    return (double < 0 ? view.getFloat32(find("D\x89\x84") + 3) : view.getFloat64(double + 3)) / 1000;
  }],
  [/^ID3|^\xff/, mp3Seconds],
];

/** @param {DataView} view */
function mp3Seconds(view) {
  const tagBytes = view.getUint8(0) === 0xff ? 0 : [6, 7, 8, 9].reduce((size, at) => size * 128 + view.getUint8(at), 0) + 10;
  let seconds = 0;
  for (let at = tagBytes; at + 4 <= view.byteLength; ) {
    const header = view.getUint32(at);
    const version = (header >>> 19) & 3;
    const kbps = (version === 3 ? MPEG_1_KBPS : MPEG_2_KBPS)[(header >>> 12) & 15];
    const rate = [44_100, 48_000, 32_000][(header >>> 10) & 3] / [4, NaN, 2, 1][version];
    const frameS = header >>> 21 === 0x7ff && kbps && rate ? (version === 3 ? 1152 : 576) / rate : 0;
    seconds += frameS;
    at += frameS ? Math.floor(frameS * kbps * 125 + 1e-6) + ((header >>> 9) & 1) : 1;
  }
  return seconds;
}

/** @param {Uint8Array} bytes @param {string} text @param {boolean} [last] */
function find(bytes, text, last) {
  const step = last ? -1 : 1;
  for (let at = last ? bytes.length - 1 : 0; at >= 0 && at < bytes.length; at += step) {
    if (bytes[at] === text.charCodeAt(0) && toBinary(bytes.subarray(at, at + text.length)) === text) return at;
  }
  return -1;
}

/** @param {Uint8Array} bytes */
export function secondsOf(bytes) {
  const start = toBinary(bytes.subarray(0, 8));
  try {
    const read = READERS.find(([sign]) => sign.test(start))?.[1];
    const seconds = read?.(new DataView(bytes.buffer, bytes.byteOffset, bytes.length), (text, last) => find(bytes, text, last)) ?? 0;
    return seconds > 0 && seconds < 86_400 ? seconds : UNKNOWN_S;
  } catch {
    return UNKNOWN_S;
  }
}
