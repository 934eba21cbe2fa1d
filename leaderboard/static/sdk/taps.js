// A finger that is still on its way must not land on a button that has just appeared or moved.

const HOLD_MS = 600;

/** @param {Element} element */
export const holdTaps = (element) => void element.animate({ pointerEvents: ["none", "none"] }, HOLD_MS);

/**
 * What stands around a round moves as the round ends, and again with each step of its posting.
 * @param {Element} element @param {import("./index.js").Round} round
 */
export function holdTapsBeside(element, round) {
  let before = "";
  round.onChange(({ kind, phase, status }) => {
    const now = `${status.stage} ${kind !== "replay" && phase === "ended"}`;
    if (before && now !== before) holdTaps(element);
    before = now;
  });
}
