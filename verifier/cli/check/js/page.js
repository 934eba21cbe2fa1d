// For in_a_page.py. It runs before the rules, and makes the sandbox's globals like those of a page's blank frame.

/** Stands for a part of the browser that is there and works. @type {any} */
const anything = new Proxy(function () {}, {
  get: (target, name) => (name === Symbol.toPrimitive ? () => "" : name === "then" ? undefined : anything),
  set: () => true,
  apply: () => anything,
  construct: () => anything,
});

// A browser lets no script delete these four.
Object.assign(globalThis, { window: globalThis, top: globalThis, document: anything, location: anything });

/** The site's own pages have a policy that forbids this. @returns {never} */
function refuseCode() {
  const error = new EvalError("Code may not be made from text");
  /** @type {any} */ (Error).captureStackTrace(error, refuseCode);
  throw error;
}

globalThis.eval = refuseCode;
for (const kind of [function () {}, async function () {}, function* () {}, async function* () {}]) {
  const value = new Proxy(kind.constructor, { apply: refuseCode, construct: refuseCode });
  Object.defineProperty(Object.getPrototypeOf(kind), "constructor", { value });
}
globalThis.Function = /** @type {any} */ (refuseCode.constructor);
