// For starting_again.py. It runs before the rules, and has them play a match of its own before the real one.

const MOST_MOVES = 50;

const { random } = Math;
let rehearsing = false;
let drawn = 0;
Math.random = () => (rehearsing ? (++drawn * 0.618) % 1 : random());

/** @param {import("../../../../rules/js/runner/index.js").MatchRules} rules @param {object} setup */
export function startAgain(rules, setup) {
  rehearsing = true;
  const state = rules.start({ ...setup });
  for (let count = 0; count < MOST_MOVES && rules.moves && !rules.over(state); count++) {
    const [seat] = /** @type {(0 | 1)[]} */ (rules.turn(state));
    const [numbers] = rules.moves(state, seat);
    if (numbers) rules.play(state, [0, seat, ...numbers]);
  }
  rehearsing = false;
  return rules.start(setup);
}
