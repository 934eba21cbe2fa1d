// For watching.py. It runs before the rules and wraps their exports. Its `view` gives what it has seen them do.

/** @typedef {Record<string, any>} Rules */

/** Comparing states is dear, so a round's later answers are not looked at. */
const MOST_COMPARISONS = 100;
const MOST_VALUES = 20_000;

const seen = {
  /** @type {Record<string, string>} The exports that do not finish when called, each with its kind. */
  deferred: {},
  /** @type {string[]} The exports that gave a new state. */
  new_states: [],
  /** @type {Record<string, boolean>} What `play` gave for a move that counted, and whether such a move did anything. */
  answers: {},
  /** @type {Record<string, string>} The built-ins that play used though they follow a machine, each with a stack. */
  used: {},
};
let playing = false;
let failed = false;
let comparisons = 0;

/** @param {string} name */
function noteUse(name) {
  if (playing) seen.used[name] ??= String(new Error().stack);
}

/** @param {any} owner @param {string} method @param {string} [name] */
function watchMethod(owner, method, name = `.${method}`) {
  owner[method] = new Proxy(owner[method], {
    apply: (call, self, given) => (noteUse(name), Reflect.apply(call, self, given)),
  });
}

watchMethod(Date, "now", "Date");
for (const { prototype } of [Array, BigInt, Date, Number, String]) {
  for (const method of Object.getOwnPropertyNames(prototype)) if (/locale/i.test(method)) watchMethod(prototype, method);
}
globalThis.Date = new Proxy(Date, {
  apply: (call) => (noteUse("Date"), call()),
  construct: (kind, given, target) => (noteUse("Date"), Reflect.construct(kind, given, target)),
});

/** All the data that a value leads to, as text. Gives null where that is too much. @param {unknown} root */
function contentOf(root) {
  const found = new Set([root]);
  const parts = [];
  for (const value of /** @type {Set<any>} */ (found)) {
    if (Object(value) !== value) parts.push(String(value));
    else if (ArrayBuffer.isView(value)) parts.push(String(value));
    else {
      for (const pair of value instanceof Map || value instanceof Set ? value.entries() : Object.entries(value)) {
        for (const one of pair) parts.push(Object(one) === one ? found.add(one).size : String(one));
      }
    }
    if (parts.length > MOST_VALUES) return null;
  }
  return parts.join();
}

/** Whether a value has the state's form, and other content. @param {any} value @param {any} state */
function isNewState(value, state) {
  if (Object(state) !== state) return state !== undefined && typeof value === typeof state && value !== state;
  if (Object(value) !== value || value === state) return false;
  const keys = Object.keys(state);
  const isAlike = keys.length ? keys.every((key) => key in value) : state instanceof Map || state instanceof Set;
  return isAlike && value.constructor === state.constructor && contentOf(value) !== contentOf(state);
}

/** @param {Rules} rules @param {number} players @returns {Rules} */
export function watch(rules, players) {
  const seats = players === 2 ? [[0], [1]] : [[]];
  for (const name of ["start", "play", "tick", "over", "score", "view", ...(players === 2 ? ["turn", "moves"] : [])]) {
    const kind = rules[name]?.[Symbol.toStringTag];
    if (kind) seen.deferred[name] = kind;
  }

  /** The rest of the check reports what the rules throw. @param {string} name @param {unknown[]} given */
  function call(name, ...given) {
    if (failed || !rules[name]) return undefined;
    try {
      const answer = rules[name](...given);
      if (answer instanceof Promise) {
        seen.deferred[name] ??= "Promise";
        answer.catch(() => {});
      }
      return answer;
    } catch {
      failed = true;
    }
  }

  /** A state may keep its data out of reach, and show it only when it is asked. @param {unknown} state */
  const picture = (state) =>
    contentOf([state, call("over", state), ...seats.flatMap((seat) => [call("score", state, ...seat), call("view", state, ...seat)])]);

  /** @param {string} name @param {unknown} answer @param {unknown} state */
  function noteNewState(name, answer, state) {
    if (!seen.new_states.includes(name) && isNewState(answer, state)) seen.new_states.push(name);
  }

  /** @param {unknown} state @param {number[]} move */
  function play(state, move) {
    if (++comparisons > MOST_COMPARISONS) return call("play", state, move);
    const before = picture(state);
    const answer = call("play", state, move);
    if (failed || typeof answer === "string") return answer;
    noteNewState("play", answer, state);
    const text = answer === state ? "undefined" : Object(answer) === answer ? "an object" : String(answer);
    seen.answers[text] ||= before === null || before !== picture(state);
  }

  let ticks = 0;
  /** @param {unknown} state */
  function tick(state) {
    const answer = call("tick", state);
    if (answer !== undefined && ++ticks <= MOST_COMPARISONS) noteNewState("tick", answer, state);
  }

  return {
    start: (/** @type {unknown} */ setup) => ((playing = true), call("start", setup)),
    play,
    tick: rules.tick && tick,
    over: (/** @type {unknown} */ state) => call("over", state) || failed,
    score: () => 0,
    view: () => seen,
    turn: () => [0, 1],
    stats: () => new Proxy({}, { get: () => 0 }),
  };
}
