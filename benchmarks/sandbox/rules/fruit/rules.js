// Fruit falls into a jar, and two of a kind that touch become the next kind. A move is [tick, x].
// world.js is one of the files beside this. So that a log can be any length, the jar never overflows.

import { World } from "./world.js";

const WIDTH = 16;
const HEIGHT = 40;
const WALL = 4;
const DROP_HEIGHT = 18;
const KINDS = 9;
const DROPPED_KINDS = 5;
const TICKS_PER_MERGE = 6;

const radius = (kind) => 0.3 * Math.pow(1.27, kind);

export function start() {
  const world = new World();
  world.addWall(WIDTH / 2, -WALL / 2, WIDTH + 2 * WALL, WALL);
  for (const x of [-WALL / 2, WIDTH + WALL / 2]) world.addWall(x, HEIGHT / 2, WALL, HEIGHT);
  return { world, fruits: [], ticks: 0, score: 0 };
}

export function play(state, [, x]) {
  if (!(x >= 0 && x <= 1000)) return "outside_jar";
  addFruit(state, Math.floor(Math.random() * DROPPED_KINDS), 1 + (x / 1000) * (WIDTH - 2), DROP_HEIGHT);
}

export function tick(state) {
  state.world.step();
  if (++state.ticks % TICKS_PER_MERGE === 0) mergeOnePair(state);
}

export const score = (state) => state.score;

/** JSON keeps every bit of a number. */
export const view = ({ world, fruits }) => fruits.map(({ kind, body }) => [kind, ...world.pose(body)]);

function addFruit({ world, fruits }, kind, x, y) {
  fruits.push({ kind, body: world.addBall(x, y, radius(kind), Math.pow(radius(kind), -0.35)) });
}

function mergeOnePair(state) {
  const { world, fruits } = state;
  const poses = fruits.map(({ body }) => world.pose(body));
  for (const [first, { kind }] of fruits.entries()) {
    const [x, y] = poses[first];
    const reach = 2.02 * radius(kind);
    const touches = (other, index) =>
      index > first && other.kind === kind && Math.hypot(poses[index][0] - x, poses[index][1] - y) < reach;
    const second = fruits.findIndex(touches);
    if (second < 0) continue;
    for (const index of [second, first]) world.remove(fruits.splice(index, 1)[0].body);
    if (kind + 1 < KINDS) addFruit(state, kind + 1, (x + poses[second][0]) / 2, (y + poses[second][1]) / 2);
    state.score += kind + 1;
    return;
  }
}
