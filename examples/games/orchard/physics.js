// Balls that fall, roll and pile up in an open box. Time is in ticks, and y grows downwards from the box's rim.
// Each substep moves the balls, and then pushes apart those that overlap, which changes their speeds too.

/**
 * @typedef {object} Ball
 * @property {number} x
 * @property {number} y
 * @property {number} vx
 * @property {number} vy
 * @property {number} angle
 * @property {number} spin
 * @property {number} radius
 */

export const WIDTH = 400;
export const HEIGHT = 470;

const SUBSTEPS = 8;
const GRAVITY = 0.45;
const FRICTION = 0.25;
const DRAG = 0.995;
/** Keeps a ball that is squeezed from being shot out of the box. */
const MAX_RISE = 4;
const MAX_SIDEWAYS = 7;

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/**
 * Runs one tick, and gives the pairs that touched in it.
 * @template {Ball} T
 * @param {T[]} balls
 */
export function step(balls) {
  const pairs = nearPairs(balls);
  for (let substep = 0; substep < SUBSTEPS; substep++) {
    for (const ball of balls) fall(ball);
    for (const pair of pairs) pair.touched = collide(pair.one, pair.other) || pair.touched;
    for (const ball of balls) keepInBox(ball);
  }
  for (const ball of balls) {
    ball.vx = clamp(ball.vx * DRAG, -MAX_SIDEWAYS, MAX_SIDEWAYS);
    ball.vy = Math.max(ball.vy * DRAG, -MAX_RISE);
    // Contacts are solved one by one, and the error in that would keep a ball turning where it lies.
    const maxSpin = (Math.abs(ball.vx) + Math.abs(ball.vy)) / ball.radius;
    ball.spin = clamp(ball.spin, -maxSpin, maxSpin);
    ball.angle += ball.spin;
  }
  return pairs.filter((pair) => pair.touched);
}

/**
 * The pairs that could meet within a tick.
 * @template {Ball} T
 * @param {T[]} balls
 */
function nearPairs(balls) {
  const reaches = balls.map(({ radius, vx, vy }) => radius + Math.abs(vx) + Math.abs(vy) + 2);
  const pairs = [];
  for (let first = 0; first < balls.length; first++) {
    for (let second = first + 1; second < balls.length; second++) {
      const one = balls[first];
      const other = balls[second];
      const reach = reaches[first] + reaches[second];
      if (Math.abs(one.x - other.x) < reach && Math.abs(one.y - other.y) < reach) {
        pairs.push({ one, other, touched: false });
      }
    }
  }
  return pairs;
}

/** @param {Ball} ball */
function fall(ball) {
  ball.vy += GRAVITY / SUBSTEPS;
  ball.x += ball.vx / SUBSTEPS;
  ball.y += ball.vy / SUBSTEPS;
}

/** @param {Ball} one @param {Ball} other */
function collide(one, other) {
  const dx = one.x - other.x;
  const dy = one.y - other.y;
  const distance = Math.sqrt(dx * dx + dy * dy);
  const depth = one.radius + other.radius - distance;
  if (depth <= 0) return false;
  const nx = distance > 0 ? dx / distance : 1;
  const ny = distance > 0 ? dy / distance : 0;
  const slip = surfaceSpeed(one, nx, ny) + surfaceSpeed(other, -nx, -ny);
  // Mass goes by radius and not by area, so that a small ball can still nudge a large one.
  const share = other.radius / (one.radius + other.radius);
  push(one, nx, ny, depth * share, slip * share);
  push(other, -nx, -ny, depth * (1 - share), slip * (1 - share));
  return true;
}

/** @param {Ball} ball */
function keepInBox(ball) {
  const { x, y, radius } = ball;
  if (x < radius) push(ball, 1, 0, radius - x, 0);
  if (x > WIDTH - radius) push(ball, -1, 0, x + radius - WIDTH, 0);
  if (y > HEIGHT - radius) push(ball, 0, -1, y + radius - HEIGHT, surfaceSpeed(ball, 0, -1));
}

/**
 * How fast the ball's skin slides past a contact whose normal, towards the ball, is (nx, ny).
 * @param {Ball} ball @param {number} nx @param {number} ny
 */
const surfaceSpeed = (ball, nx, ny) => ball.vy * nx - ball.vx * ny - ball.spin * ball.radius;

/**
 * Moves a ball out of a contact, and turns as much of its slip into rolling as friction allows.
 * @param {Ball} ball @param {number} nx @param {number} ny @param {number} depth @param {number} slip
 */
function push(ball, nx, ny, depth, slip) {
  const impulse = depth * SUBSTEPS;
  // An impulse along a disc's edge changes the edge's speed three times over: once by moving it, and twice by turning it.
  const grip = clamp(slip / 3, -FRICTION * impulse, FRICTION * impulse);
  const dvx = nx * impulse + ny * grip;
  const dvy = ny * impulse - nx * grip;
  ball.vx += dvx;
  ball.vy += dvy;
  ball.spin += (2 * grip) / ball.radius;
  ball.x += dvx / SUBSTEPS;
  ball.y += dvy / SUBSTEPS;
}
