// A round's level and seed.

import { BadInput } from "../bad-input.js";
import { strip } from "../text.js";

const MAX_SEED = 2 ** 32 - 1;

export const LEVELS = {
  easy: { extraWaitSteps: 9, noise: 160 },
  normal: { extraWaitSteps: 5, noise: 40 },
  hard: { extraWaitSteps: 2, noise: 10 },
};

export function readLevel(typed) {
  const level = typeof typed === "string" ? strip(typed).toLowerCase() : "";
  if (!Object.hasOwn(LEVELS, level)) throw new BadInput("The level must be easy, normal or hard.");
  return level;
}

export function readSeed(seed) {
  if (!Number.isInteger(seed) || seed < 0 || seed > MAX_SEED) {
    throw new BadInput(`The seed must be a whole number from 0 to ${MAX_SEED}.`);
  }
  return seed;
}
