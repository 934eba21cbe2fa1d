// Messages and workers. A worker runs in the game's own thread, so that it takes no time.

import { soon } from "./clock.js";
import { decode, fileAt } from "./files.js";
import { define, fire, nothing, win, withHandlers } from "./patch.js";

const { EventTarget, structuredClone, Function } = win;

class Port extends EventTarget {
  /** @type {Port | undefined} */
  other;
  start = nothing;

  /** @param {unknown} message */
  postMessage(message) {
    const data = structuredClone(message);
    soon(() => this.other && fire(this.other, "message", { data, ports: [] }));
  }

  close() {
    if (this.other) this.other = this.other.other = undefined;
  }
}

/** @param {Port} one */
const pairedWith = (one) => (one.other = Object.assign(new Port(), { other: one }));

class Worker extends Port {
  /** @param {unknown} address */
  constructor(address) {
    super();
    const [inner, file] = [pairedWith(this), fileAt(address)];
    const scope = Object.create(null);
    /** @param {import("./files.js").File} script */
    const run = ({ bytes }) => Function("self", `with (self) {${decode(bytes)}\n}`).call(scope, scope);
    for (const name of ["postMessage", "addEventListener", "removeEventListener", "close"]) scope[name] = inner[name].bind(inner);
    Object.assign(scope, { self: scope, globalThis: scope, window: undefined, document: undefined, onmessage: null });
    inner.onmessage = (/** @type {unknown} */ event) => scope.onmessage?.(event);
    soon(() => (file ? run(file) : fire(this, "error")));
  }

  terminate() {
    this.close();
  }
}

export function ownMessages() {
  withHandlers(Port, "message error");
  define(win, {
    Worker,
    MessageChannel: class {
      port1 = new Port();
      port2 = pairedWith(this.port1);
    },
    postMessage(message) {
      const data = structuredClone(message);
      soon(() => fire(win, "message", { data, source: win, origin: "null", ports: [] }));
    },
  });
}
