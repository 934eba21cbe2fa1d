// Numbers and results in words, for any game.

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} number */
export const withMinus = (number) => String(number).replace("-", "−");

/** @param {number} number */
export const withSign = (number) => (number > 0 ? `+${number}` : withMinus(number));

/** @param {number} ms */
export function minutes(ms) {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** @param {boolean} witnessed */
export const verifiedNote = (witnessed) =>
  witnessed ? "Verified, with this site as the witness." : "Verified, with both players' signatures.";

/**
 * @param {import("./types.js").Result} result
 * @param {number} seat
 */
export const ratingChange = ({ rated, seats }, seat) => (rated ? withSign(seats[seat].change) : "Unrated");
