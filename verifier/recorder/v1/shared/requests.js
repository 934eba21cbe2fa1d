// `fetch` and `XMLHttpRequest`, which reach the page's own files and nothing else.

import { later, soon } from "./clock.js";
import { Blob, bytesOf, decode, fileAt, resolve, streamOf, toBinary } from "./files.js";
import { page } from "./page.js";
import { define, each, fire, nothing, win, withHandlers } from "./patch.js";
import { watch } from "./watch.js";

const { EventTarget, Headers, DOMParser } = win;

/** The answer to a request. Its status is 0 where the network would have been needed. @param {unknown} address */
function answerTo(address) {
  const [url, file] = [resolve(address), fileAt(address)];
  const isOurs = file || url.startsWith(page.base);
  if (!isOurs) watch.lacks.add(`the network (${url.slice(0, 80)})`);
  return { url, status: file ? 200 : isOurs ? 404 : 0, bytes: file?.bytes ?? new Uint8Array(), type: file?.type ?? "text/plain" };
}

class Request {
  /** @param {any} address */
  constructor(address, { method = "GET", headers = {} } = {}) {
    Object.assign(this, { method, headers: new Headers(headers) });
    this.url = address instanceof Request ? address.url : resolve(address);
  }
}

class Response {
  #bytes;
  url = "";

  /** @param {unknown} body */
  constructor(body, { status = 200, headers = {} } = {}) {
    this.#bytes = bytesOf(body ?? "");
    this.status = status;
    this.ok = status >= 200 && status < 300;
    this.statusText = this.ok ? "OK" : "Not Found";
    this.headers = new Headers(headers);
  }

  get body() {
    return streamOf(this.#bytes);
  }

  clone = () => this;
  text = async () => decode(this.#bytes);
  json = async () => JSON.parse(decode(this.#bytes));
  bytes = async () => this.#bytes.slice();
  arrayBuffer = async () => this.#bytes.slice().buffer;
  blob = async () => new Blob([this.#bytes], { type: this.headers.get("content-type") ?? "" });
}

/** @param {unknown} address */
async function fetch(address) {
  const { url, status, bytes, type } = await later(answerTo(address instanceof Request ? address.url : address));
  if (!status) throw new TypeError("Failed to fetch");
  const headers = { "content-type": type, "content-length": bytes.length };
  return Object.assign(new Response(bytes, { status, headers }), { url });
}

class XMLHttpRequest extends EventTarget {
  readyState = 0;
  status = 0;
  responseType = "";
  responseText = "";
  /** @type {unknown} */
  response = null;
  upload = new EventTarget();
  /** @type {ReturnType<typeof answerTo> | undefined} */
  #answer;
  #isAsync = true;
  #isBinary = false;

  /** @param {string} _method @param {unknown} address */
  open(_method, address, isAsync = true) {
    [this.#answer, this.#isAsync, this.readyState] = [answerTo(address), isAsync, 1];
  }

  send() {
    const answer = this.#answer;
    const land = () => answer && answer === this.#answer && this.#land(answer);
    if (this.#isAsync) soon(land);
    else land();
  }

  abort() {
    this.#answer = undefined;
  }

  /** @param {string} type */
  overrideMimeType(type) {
    this.#isBinary = type.includes("x-user-defined");
  }

  getResponseHeader = (/** @type {string} */ name) => (/^content-type$/i.test(name) ? this.#answer?.type : null);
  getAllResponseHeaders = () => `content-type: ${this.#answer?.type}\r\n`;
  setRequestHeader = nothing;

  get responseXML() {
    return new DOMParser().parseFromString(this.responseText, "text/xml");
  }

  /** @param {ReturnType<typeof answerTo>} answer */
  #land({ url, status, bytes, type }) {
    Object.assign(this, { readyState: 4, status, statusText: status === 200 ? "OK" : "", responseURL: url });
    if (this.responseType === "arraybuffer") this.response = bytes.slice().buffer;
    else if (this.responseType === "blob") this.response = new Blob([bytes], { type });
    else this.response = this.responseText = this.#isBinary ? toBinary(bytes) : decode(bytes);
    if (this.responseType === "document") this.response = this.responseXML;
    if (this.responseType === "json") this.response = jsonOrNull(this.responseText);
    const progress = { lengthComputable: true, loaded: bytes.length, total: bytes.length };
    for (const event of ["readystatechange", ...(status ? ["progress", "load"] : ["error"]), "loadend"]) fire(this, event, progress);
  }
}

/** @param {string} text */
function jsonOrNull(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

export function ownRequests() {
  const states = "UNSENT OPENED HEADERS_RECEIVED LOADING DONE";
  for (const owner of [XMLHttpRequest, XMLHttpRequest.prototype]) define(owner, each(states, (name) => states.split(" ").indexOf(name)));
  withHandlers(XMLHttpRequest, "readystatechange progress load error loadend");
  define(win, { fetch, Request, Response, XMLHttpRequest });
}
