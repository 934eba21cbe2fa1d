// The two sides, as the rules, the host and a reader name them.

/** The rules call amber, who holds the ticket, the player. */
export const COLOUR = { player: "amber", opponent: "slate" };
export const NAME = { player: "Amber", opponent: "Slate" };
export const RIVAL = { player: "opponent", opponent: "player" };
export const SIDES = Object.keys(COLOUR);

const BEADS = {
  A: { side: "player", worth: 2 },
  a: { side: "player", worth: 1 },
  S: { side: "opponent", worth: 2 },
  s: { side: "opponent", worth: 1 },
};

/** The `{side, worth}` that a board's character stands for, or undefined for an empty point. */
export const beadOf = (letter) => BEADS[letter];

export const winnerOf = (outcome) => (outcome.result === "win" ? "player" : "opponent");

export const scoreOf = (outcome, side) => (side === "player" ? outcome.score : outcome.opponent_score);
