// Gamepads, which all have the standard mapping.

import { now } from "./clock.js";
import { define, fire, win } from "./patch.js";

export const PAD = { most: 4, buttons: 17, axes: 4, steps: 32, pressed: 4 };

/** A stick's and a button's position, in steps. @type {({buttons: number[], axes: number[]} | null)[]} */
export const pads = Array(PAD.most).fill(null);

/** @param {number} index */
function gamepadAt(index) {
  const pad = pads[index];
  return pad && {
    ...{ index, id: "Gamepad (STANDARD GAMEPAD)", mapping: "standard", connected: true, timestamp: now() },
    axes: pad.axes.map((steps) => steps / PAD.steps),
    buttons: pad.buttons.map((steps) => ({ value: steps / PAD.steps, pressed: steps >= PAD.pressed, touched: steps > 0 })),
  };
}

/** @param {number} index @param {boolean} isConnected */
export function connectPad(index, isConnected) {
  const before = gamepadAt(index);
  pads[index] = isConnected ? { buttons: Array(PAD.buttons).fill(0), axes: Array(PAD.axes).fill(0) } : null;
  fire(win, isConnected ? "gamepadconnected" : "gamepaddisconnected", { gamepad: gamepadAt(index) ?? { ...before, connected: false } });
}

export function ownGamepads() {
  define(win.navigator, { getGamepads: () => pads.map((_, index) => gamepadAt(index)) });
}
