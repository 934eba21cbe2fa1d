// Noku's replay on bitboards. rules/js is written for pages, and would cost more than the signature check.

const STEPS = 450;
const STEP_MS = 100;
const HALF_TIME_STEP = 225;
const GUARD_STEPS = 20;
const COOLDOWN_STEPS = 5;
const TILES = 25;
const EVERYWHERE = (1 << TILES) - 1;
const LEFT_EDGE = 0b00001_00001_00001_00001_00001;
const RIGHT_EDGE = LEFT_EDGE << 4;
const LEVELS = {
  easy: { extraWaitSteps: 9, noise: 160 },
  normal: { extraWaitSteps: 5, noise: 40 },
  hard: { extraWaitSteps: 2, noise: 10 },
};

const up = (tiles) => tiles >> 5;
const down = (tiles) => (tiles << 5) & EVERYWHERE;
const left = (tiles) => (tiles & ~LEFT_EDGE) >> 1;
const right = (tiles) => (tiles & ~RIGHT_EDGE) << 1;
const neighbours = (tiles) => up(tiles) | down(tiles) | left(tiles) | right(tiles);
const between = (tile, own) =>
  (up(tile) & down(own)) | (down(tile) & up(own)) | (left(tile) & right(own)) | (right(tile) & left(own));
const reach = (own) => (own ? neighbours(own) : EVERYWHERE) & ~own;

function count(tiles) {
  let total = 0;
  for (; tiles; tiles &= tiles - 1) total++;
  return total;
}

class Round {
  guards = new Int32Array(GUARD_STEPS);
  guarded = 0;
  justUnguarded = 0;
  step = 0;
  pincered = 0;
  behindAtHalfTime = false;

  constructor(level, seed) {
    this.level = LEVELS[level];
    this.state = seed | 0;
    this.botReadyStep = this.level.extraWaitSteps;
    const start = 15 + (this.draw() % 10);
    this.blue = 1 << start;
    this.coral = 1 << (TILES - 1 - start);
  }

  draw() {
    const state = (this.state = (this.state + 0x6d2b79f5) | 0);
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return (mixed ^ (mixed >>> 14)) >>> 0;
  }

  runTo(step) {
    while (this.step < step) {
      if (this.step >= this.botReadyStep) this.botFlips();
      const slot = ++this.step % GUARD_STEPS;
      this.justUnguarded = this.guards[slot];
      this.guarded &= ~this.justUnguarded;
      this.guards[slot] = 0;
      if (this.step === HALF_TIME_STEP) this.behindAtHalfTime = count(this.blue) < count(this.coral);
    }
  }

  playerFlips(tile) {
    const turned = this.turn(tile, this.blue, this.coral);
    this.pincered += count(turned) - 1;
    this.blue |= turned;
    this.coral &= ~turned;
  }

  botFlips() {
    const { blue, coral, guarded } = this;
    let best = 0;
    let bestValue = -1;
    for (let choices = reach(coral) & ~guarded; choices; choices &= choices - 1) {
      const tile = choices & -choices;
      const value =
        (tile & blue ? 30 : 0) +
        40 * count(between(tile, coral) & blue & ~guarded) +
        6 * count(neighbours(tile) & coral) +
        (this.draw() % this.level.noise);
      if (value > bestValue) {
        best = tile;
        bestValue = value;
      }
    }
    if (!best) return;
    const turned = this.turn(best, coral, blue);
    this.coral |= turned;
    this.blue &= ~turned;
    this.botReadyStep = this.step + COOLDOWN_STEPS + this.level.extraWaitSteps;
  }

  turn(tile, own, rival) {
    const turned = tile | (between(tile, own) & rival & ~this.guarded);
    this.guarded |= turned;
    this.guards[this.step % GUARD_STEPS] |= turned;
    return turned;
  }
}

/** Gives `{outcome, signals}`, or `{illegal}` with the index of the first move that breaks a rule. */
export function replay({ level, seed }, moves) {
  const round = new Round(level, seed);
  let readyStep = 0;
  let instantFlips = 0;
  let gapsMs = 0;
  let squaredGaps = 0;
  for (let index = 0; index < moves.length; index++) {
    const move = moves[index];
    const step = move[0];
    const place = move[1];
    if (move.length !== 2 || step < readyStep || step >= STEPS || place < 0 || place >= TILES) {
      return { illegal: index };
    }
    round.runTo(step);
    const tile = 1 << place;
    if (!(tile & reach(round.blue) & ~round.guarded)) return { illegal: index };
    if (step === readyStep || tile & round.justUnguarded) instantFlips++;
    if (index) {
      const gapMs = (step - moves[index - 1][0]) * STEP_MS;
      gapsMs += gapMs;
      squaredGaps += gapMs * gapMs;
    }
    round.playerFlips(tile);
    readyStep = step + COOLDOWN_STEPS;
  }
  round.runTo(STEPS);
  const gaps = Math.max(moves.length - 1, 1);
  const signals = {
    flips: moves.length,
    instant_flips_percent: Math.floor((100 * instantFlips) / Math.max(moves.length, 1)),
    gap_mean_ms: Math.floor(gapsMs / gaps),
    gap_spread_ms: Math.floor(Math.sqrt(gaps * squaredGaps - gapsMs * gapsMs) / gaps),
  };
  return { outcome: outcome(round, level), signals };
}

function outcome({ blue, coral, pincered, behindAtHalfTime }, level) {
  const score = count(blue);
  const opponentScore = count(coral);
  const won = score > opponentScore;
  const badges = ["first_flip"];
  if (won) badges.push("board_holder");
  if (score >= 13) badges.push("half_the_map");
  if (pincered >= 5) badges.push("pincer");
  if (won && behindAtHalfTime) badges.push("comeback");
  if (won && level === "hard") badges.push("hard_read");
  let board = "";
  for (let tile = 1; tile < EVERYWHERE; tile <<= 1) board += blue & tile ? "B" : coral & tile ? "C" : ".";
  const result = won ? "win" : score === opponentScore ? "draw" : "loss";
  return { score, opponent_score: opponentScore, result, ending: "clock", duration_ms: STEPS * STEP_MS, badges, board };
}
