// Trios. Each seat builds a hand of three cards at each of three tables, and the better hand takes its table.
// In each round both choose a card and a table in secret. A hand's third card lies face down until the end.
//
// A card is ten times its suit, 0 to 3, plus its rank, 1 to 8.

const SEATS = [0, 1];
const TABLES = [0, 1, 2];
const TRIO = 3;
const ROUNDS = TABLES.length * TRIO;
const HAND = 5;
const FACE_DOWN = 0;
const CARDS = [0, 10, 20, 30].flatMap((suit) => [1, 2, 3, 4, 5, 6, 7, 8].map((rank) => suit + rank));
/** The worst first. */
const KINDS = ["high", "pair", "flush", "run", "triple", "straight_flush"];

/**
 * @typedef {{card: number, table: number}} Choice
 * @typedef {object} State Each list of two has an entry for each seat.
 * @property {number} round How many have been laid.
 * @property {number[]} deck
 * @property {number[][]} hands
 * @property {(Choice | null)[]} choices
 * @property {number[][][]} tables
 * @property {number[] | null} last The tables of the last round.
 */

/** @returns {State} */
export function start() {
  const deck = shuffled(CARDS);
  const hands = SEATS.map(() => deck.splice(-HAND));
  return { round: 0, deck, hands, choices: [null, null], tables: TABLES.map(() => [[], []]), last: null };
}

/** @param {State} state */
export const turn = (state) => SEATS.filter((seat) => !state.choices[seat]);

/** @param {State} state @param {number[]} move */
export function play(state, [, seat, card, table]) {
  if (!state.hands[seat].includes(card)) return "not_in_hand";
  if (!state.tables[table]) return "no_such_table";
  if (state.tables[table][seat].length === TRIO) return "table_full";
  state.choices[seat] = { card, table };
  const [first, second] = state.choices;
  if (first && second) lay(state, [first, second]);
}

/** @param {State} state */
export const over = (state) => state.round === ROUNDS;

/** @param {State} state @param {number} seat */
export const score = (state, seat) => (over(state) ? state.tables.filter((table) => winnerOf(table) === seat).length : 0);

/** @param {State} state @param {number} seat */
export function moves({ hands, tables }, seat) {
  const legal = [];
  for (const table of TABLES) if (tables[table][seat].length < TRIO) for (const card of hands[seat]) legal.push([card, table]);
  return legal;
}

/** @param {State} state @param {number | null} seat */
export function view(state, seat) {
  const { round, hands, choices, last } = state;
  const tables = state.tables.map((table) => {
    const cards = table.map((trio, owner) =>
      owner === seat || over(state) ? trio : trio.map((card, place) => (place === TRIO - 1 ? FACE_DOWN : card)),
    );
    const kinds = cards.map((trio) => (trio[TRIO - 1] ? kindOf(trio) : null));
    return { cards, kinds, winner: over(state) ? winnerOf(table) : null };
  });
  const own = seat === null ? { hand: [], choice: null } : { hand: hands[seat], choice: choices[seat] };
  return { round, ...own, chosen: choices.map(Boolean), last, tables };
}

/** @param {number[]} cards */
function shuffled([...cards]) {
  for (let last = cards.length - 1; last > 0; last--) {
    const other = Math.floor(Math.random() * (last + 1));
    [cards[last], cards[other]] = [cards[other], cards[last]];
  }
  return cards;
}

/** @param {State} state @param {Choice[]} choices */
function lay(state, choices) {
  state.round += 1;
  choices.forEach(({ card, table }, seat) => {
    const hand = state.hands[seat];
    state.tables[table][seat].push(card);
    hand.splice(hand.indexOf(card), 1);
    if (!over(state)) hand.push(...state.deck.splice(-1));
  });
  state.choices = [null, null];
  state.last = choices.map(({ table }) => table);
}

/** The lowest, the middle and the highest. @param {number[]} trio */
function ranksOf(trio) {
  const [a, b, c] = trio.map((card) => card % 10);
  const [low, high] = [Math.min(a, b, c), Math.max(a, b, c)];
  return [low, a + b + c - low - high, high];
}

/** @param {number[]} trio */
function kindOf(trio) {
  const [low, middle, high] = ranksOf(trio);
  const isFlush = trio.every((card) => Math.floor(card / 10) === Math.floor(trio[0] / 10));
  if (middle === low + 1 && high === middle + 1) return isFlush ? "straight_flush" : "run";
  if (low === high) return "triple";
  if (isFlush) return "flush";
  return middle === low || middle === high ? "pair" : "high";
}

/** By its kind, then a pair's rank, and then the sum. @param {number[]} trio */
function strengthOf(trio) {
  const [low, middle, high] = ranksOf(trio);
  const kind = kindOf(trio);
  return 1000 * KINDS.indexOf(kind) + (kind === "pair" ? 100 * middle : 0) + low + middle + high;
}

/** Null for a tie. @param {number[][]} table */
function winnerOf([first, second]) {
  const lead = strengthOf(first) - strengthOf(second);
  return lead === 0 ? null : Number(lead < 0);
}
