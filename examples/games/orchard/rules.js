// Orchard: drop fruit into a crate, where two of a kind become one of the next. A move is [tick, x].

import { clamp, HEIGHT, step, WIDTH } from "./physics.js";

/**
 * `chain` counts the merges in quick succession that made a fruit.
 * @typedef {import("./physics.js").Ball & { kind: number, bornAt: number, chain: number }} Fruit
 * @typedef {{ x: number, y: number, kind: number, points: number, chain: number, tick: number }} Merge
 * @typedef {ReturnType<typeof start>} State
 */

const RADII = [15, 20, 26, 32, 39, 47, 57, 69, 83, 100];
const DROPPED_KINDS = 5;
const DROP_Y = -48;
const RELOAD_TICKS = 27;
const CHAIN_TICKS = 60;
/** A new fruit swells by this much a tick, and so eases its neighbours aside. */
const GROWTH = 1.5;
/** A fruit may be above the rim for this long after it is dropped or made. */
const SETTLE_TICKS = 60;
const SPILL_TICKS = 180;

const randomKind = () => Math.floor(Math.random() * DROPPED_KINDS);

export function start() {
  return {
    tick: 0,
    points: 0,
    fruits: /** @type {Fruit[]} */ ([]),
    merges: /** @type {Merge[]} */ ([]),
    held: 0,
    next: randomKind(),
    lastX: WIDTH / 2,
    readyAt: 0,
    overRimTicks: 0,
  };
}

/** @param {State} state @param {number[]} move */
export function play(state, [, x]) {
  if (!(x >= 0 && x <= WIDTH)) return "outside_crate";
  if (state.tick < state.readyAt) return "too_soon";
  const radius = RADII[state.held];
  // Without a little chance, fruit that is dropped on one spot would stand in a tower.
  const offset = Math.random() - 0.5;
  addFruit(state, { kind: state.held, x: clamp(x + offset, radius, WIDTH - radius), y: DROP_Y, radius, chain: 0 });
  state.held = state.next;
  state.next = randomKind();
  state.lastX = x;
  state.readyAt = state.tick + RELOAD_TICKS;
}

/** @param {State} state */
export function tick(state) {
  state.tick++;
  state.merges = state.merges.filter((each) => state.tick - each.tick < CHAIN_TICKS);
  for (const fruit of state.fruits) fruit.radius = Math.min(fruit.radius + GROWTH, RADII[fruit.kind]);
  for (const { one, other } of step(state.fruits)) {
    if (one.kind === other.kind && state.fruits.includes(one) && state.fruits.includes(other)) merge(state, one, other);
  }
  const isOverRim = state.fruits.some((fruit) => fruit.y < fruit.radius && state.tick - fruit.bornAt > SETTLE_TICKS);
  state.overRimTicks = isOverRim ? state.overRimTicks + 1 : 0;
}

/** @param {State} state */
export const over = (state) => state.overRimTicks >= SPILL_TICKS;

/** @param {State} state */
export const score = (state) => state.points;

/** @param {State} state */
export function view({ tick, points, fruits, merges, held, next, lastX, readyAt, overRimTicks }) {
  return {
    crate: { width: WIDTH, height: HEIGHT, dropY: DROP_Y, radii: RADII },
    points,
    held,
    next,
    lastX,
    reload: Math.max(readyAt - tick, 0) / RELOAD_TICKS,
    spill: overRimTicks / SPILL_TICKS,
    fruits: fruits.map(({ kind, x, y, angle, radius }) => ({ kind, x, y, angle, radius })),
    merges: merges.map(({ tick: mergedAt, ...rest }) => ({ ...rest, age: (tick - mergedAt) / CHAIN_TICKS })),
  };
}

/** @param {State} state @param {Pick<Fruit, "kind" | "x" | "y" | "radius" | "chain">} fruit */
function addFruit(state, { kind, x, y, radius, chain }) {
  state.fruits.push({ kind, x, y, radius, chain, vx: 0, vy: 0, angle: 0, spin: 0, bornAt: state.tick });
}

/** Two of the largest kind leave nothing behind. @param {State} state @param {Fruit} one @param {Fruit} other */
function merge(state, one, other) {
  const [kind, x, y] = [one.kind + 1, (one.x + other.x) / 2, (one.y + other.y) / 2];
  const chain = 1 + Math.max(...[one, other].map((each) => (state.tick - each.bornAt < CHAIN_TICKS ? each.chain : 0)));
  const points = ((kind * (kind + 1)) / 2) * chain;
  state.fruits = state.fruits.filter((fruit) => fruit !== one && fruit !== other);
  if (kind < RADII.length) addFruit(state, { kind, x, y, radius: 0.7 * one.radius, chain });
  state.points += points;
  state.merges.push({ x, y, kind: one.kind, points, chain, tick: state.tick });
}
