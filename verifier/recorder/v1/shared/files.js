// What is behind an address: a file of the page, a blob or a data URL. Every answer is at hand at once.

// @ts-ignore: it is installed only where a build runs.
import { inflateSync, decompressSync } from "fflate";
import { later, soon } from "./clock.js";
import { page } from "./page.js";
import { define, fire, win, withHandlers } from "./patch.js";

/** @typedef {{bytes: Uint8Array, type: string}} File */

const { URL, atob, btoa, EventTarget, Blob: NativeBlob } = win;
const [encoder, decoder] = [new win.TextEncoder(), new win.TextDecoder()];
const { createObjectURL } = URL;

/** @type {WeakMap<object, Uint8Array>} */
const contents = new WeakMap();
/** @type {Map<string, any>} */
const blobs = new Map();

/** @param {Uint8Array} bytes @returns {string} */
export const decode = (bytes) => decoder.decode(bytes);

/** @param {any} part Text, a blob, a buffer or a view of one. @returns {Uint8Array} */
export function bytesOf(part) {
  if (ArrayBuffer.isView(part)) return new Uint8Array(part.buffer, part.byteOffset, part.byteLength);
  return part instanceof ArrayBuffer ? new Uint8Array(part) : (contents.get(part) ?? encoder.encode(`${part}`));
}

/** An address in full. One that starts with a slash is from the page's folder. @param {unknown} address @returns {string} */
export function resolve(address, from = page.base) {
  const text = `${address}`.trim();
  if (/^(data|blob):/i.test(text)) return text;
  try {
    const { href, origin } = new URL(text, from);
    return href.startsWith(page.base) || origin !== new URL(page.base).origin ? href : page.base + href.slice(origin.length + 1);
  } catch {
    return text;
  }
}

/** @param {string} text */
const unescaped = (text) => text.replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16)));

/** @param {string} text One character for each byte. */
function fromBinary(text) {
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

/** @param {Uint8Array} bytes */
export function toBinary(bytes) {
  let text = "";
  for (let at = 0; at < bytes.length; at += 8192) text += String.fromCharCode(...bytes.subarray(at, at + 8192));
  return text;
}

/** @param {unknown} address @returns {File | undefined} */
export function fileAt(address) {
  const url = resolve(address);
  const blob = blobs.get(url);
  if (blob) return { bytes: bytesOf(blob), type: blob.type };
  const data = /^data:([^;,]*)([^,]*),([^#]*)/i.exec(url);
  if (data) return dataFile(data[1], /base64\s*$/i.test(data[2]), data[3]);
  if (!url.startsWith(page.base)) return undefined;
  const name = decode(fromBinary(unescaped(url.slice(page.base.length).replace(/[?#].*/, ""))));
  return Object.hasOwn(page.files, name) ? { bytes: page.read(name), type: page.files[name] } : undefined;
}

/** @param {string} type @param {boolean} isBase64 @param {string} body */
function dataFile(type, isBase64, body) {
  try {
    return { type, bytes: fromBinary(isBase64 ? atob(unescaped(body)) : unescaped(toBinary(encoder.encode(body)))) };
  } catch {
    return undefined;
  }
}

/** @type {WeakMap<object, string>} */
const nativeAddresses = new WeakMap();

/** An address at which the browser itself finds a file, with no request and no foreign origin. @param {File} file */
export function nativeAddress({ bytes, type }) {
  if (!nativeAddresses.has(bytes)) nativeAddresses.set(bytes, createObjectURL(new NativeBlob([bytes], { type })));
  return nativeAddresses.get(bytes);
}

/** As much of a stream as unpacking a file takes. @param {Uint8Array} bytes @returns {object} */
export function streamOf(bytes) {
  const stream = { pipeThrough: (/** @type {any} */ { unpack }) => streamOf(unpack(bytes)) };
  contents.set(stream, bytes);
  return stream;
}

export class Blob extends NativeBlob {
  /** @param {Iterable<unknown>} parts @param {{type?: string}} [options] */
  constructor(parts = [], options) {
    const pieces = Array.from(parts, bytesOf);
    const bytes = new Uint8Array(pieces.reduce((length, piece) => length + piece.length, 0));
    pieces.reduce((at, piece) => (bytes.set(piece, at), at + piece.length), 0);
    super([bytes], options);
    contents.set(this, bytes);
  }

  /** @param {number} [start] @param {number} [end] */
  slice(start, end, type = "") {
    return new Blob([bytesOf(this).subarray(start, end)], { type });
  }

  text() {
    return later(decode(bytesOf(this)));
  }

  arrayBuffer() {
    return later(bytesOf(this).slice().buffer);
  }

  stream() {
    return streamOf(bytesOf(this));
  }
}

class FileReader extends EventTarget {
  readyState = 0;
  /** @type {unknown} */
  result = null;

  /** @param {unknown} result */
  #give(result) {
    soon(() => {
      Object.assign(this, { result, readyState: 2 });
      for (const type of ["load", "loadend"]) fire(this, type);
    });
  }

  readAsText = (/** @type {Blob} */ blob) => this.#give(decode(bytesOf(blob)));
  readAsArrayBuffer = (/** @type {Blob} */ blob) => this.#give(bytesOf(blob).slice().buffer);
  readAsDataURL = (/** @type {Blob} */ blob) => this.#give(`data:${blob.type};base64,${btoa(toBinary(bytesOf(blob)))}`);
}

export function ownFiles() {
  define(win, {
    Blob,
    FileReader: withHandlers(FileReader, "load loadend error"),
    webkitURL: URL,
    DecompressionStream: class {
      /** @param {string} format */
      constructor(format) {
        this.unpack = format === "deflate-raw" ? inflateSync : decompressSync;
      }
    },
  });
  let made = 0;
  const { revokeObjectURL } = URL;
  define(URL, {
    createObjectURL(blob) {
      const address = page.inBrowser ? createObjectURL(blob) : `blob:null/${++made}`;
      blobs.set(address, blob);
      return address;
    },
    revokeObjectURL: (address) => (blobs.delete(address), revokeObjectURL?.(address)),
  });
}
