// One play of a game's rules. The page and the verifier's sandbox both run this file.

/** @typedef {import("./index.js").Manifest} Manifest */
/** @typedef {import("./index.js").Rules} Rules */
/** @typedef {import("./index.js").Setup} Setup */
/** @typedef {import("./index.js").Move} Move */

const { isSafeInteger } = Number;

/** A fault of the rules that is no exception of their own. */
export class BadRules extends Error {
  name = "BadRules";
}

/** A view that is JSON already, as a WebAssembly game's is. */
export class JsonText {
  /** @param {string} text */
  constructor(text) {
    this.text = text;
  }
}

/** @param {unknown} view */
export const asJson = (view) => (view instanceof JsonText ? view.text : (JSON.stringify(view) ?? "null"));

/** A wrong answer of the rules, for a message. @param {unknown} value */
export const described = (value) =>
  typeof value === "number" || value === undefined || value === null ? String(value) : `a value of type ${typeof value}`;

/** @param {Record<string, any>} rules @param {Manifest} manifest */
export function checkExports(rules, manifest) {
  const isMatch = manifest.players === 2;
  const needed = ["start", "play", "score", ...(isMatch ? ["turn", "over"] : [])];
  if (Object.keys(manifest.stats).length > 0) needed.push("stats");
  for (const name of [...needed, "over", "tick", "view", ...(isMatch ? ["moves"] : [])]) {
    if (typeof rules[name] !== "function" && (needed.includes(name) || rules[name] !== undefined)) {
      throw new BadRules(`The rules must export \`${name}\` as a function`);
    }
  }
  if (isMatch && rules.tick) throw new BadRules("A game for two may not export `tick`");
  if (manifest.hidden && rules.tick) throw new BadRules("A hidden game may not export `tick`");
}

export class Session {
  /** The ticks that have run, or for rules without `tick` the last move's tick. */
  ticks = 0;
  over = false;
  /** @type {{score: number | null, view: string} | null} */
  seen = null;

  /** @param {Rules} rules @param {Manifest} manifest @param {import("./chance.js").Chance} chance @param {Setup} setup */
  constructor(rules, manifest, chance, setup) {
    this.rules = { ...rules };
    this.manifest = manifest;
    this.chance = chance;
    this.endTick = Math.floor((manifest.clock_ms * manifest.ticks_per_s) / 1000);
    chance.begin(manifest.hidden ? String(setup.secret) : Number(setup.seed));
    delete setup.secret;
    this.state = rules.start(setup);
    this.settle();
  }

  /**
   * Runs the ticks before a move, and then the move. Gives the rule that it breaks, or "".
   * @param {Move} move
   */
  play(move) {
    const foul = this.foulOf(move);
    if (foul) return foul;
    if (this.rules.tick) this.advanceTo(move[0]);
    return this.over ? "game_over" : this.apply(move);
  }

  /** What is wrong with a move's shape or its time, or "". @param {Move} move */
  foulOf(move) {
    const count = move.length;
    const tick = move[0];
    if (count === 0 || count > this.manifest.move_numbers) return "bad_shape";
    for (let index = 0; index < count; index++) if (!isSafeInteger(move[index])) return "bad_shape";
    if (tick < 0 || tick >= this.endTick) return "outside_clock";
    return tick < this.ticks ? "out_of_order" : "";
  }

  /** Gives a move to the rules, and gives the rule of theirs that it breaks, or "". @param {Move} move */
  apply(move) {
    const { chance, rules } = this;
    const tick = move[0];
    const drawn = chance.drawn;
    const rule = rules.play(this.state, move);
    if (rule && typeof rule === "string") {
      // A page leaves a refused move out of its log, so the replay will not make that move's draws.
      chance.drawn = drawn;
      return rule;
    }
    this.ticks = tick;
    this.settle();
    return "";
  }

  /** @param {number} target */
  advanceTo(target) {
    if (!this.rules.tick || !(target > this.ticks)) return;
    const { chance, state } = this;
    const { tick, over } = this.rules;
    const end = target < this.endTick ? target : this.endTick;
    let ticks = this.ticks;
    let ended = this.over;
    while (ticks < end && !ended) {
      tick(state);
      ticks++;
      if (over) {
        chance.barredIn = "over";
        ended = over(state);
        chance.barredIn = "";
      }
    }
    this.ticks = ticks;
    this.over = Boolean(ended);
  }

  /** @returns {number | null} */
  score() {
    if (this.seen) return this.seen.score;
    const score = this.ask("score", this.rules.score);
    if (score === null) return null;
    if (isSafeInteger(score)) return score + 0;
    throw new BadRules(`\`score\` gave ${described(score)}, and must give a whole number or null`);
  }

  /** The figures that game.json names, or undefined if it names none. @returns {Record<string, number> | undefined} */
  stats() {
    const names = Object.keys(this.manifest.stats);
    if (names.length === 0 || !this.rules.stats) return undefined;
    const given = this.ask("stats", this.rules.stats);
    /** @param {string} name */
    function figure(name) {
      const value = given?.[name];
      if (isSafeInteger(value)) return [name, value + 0];
      throw new BadRules(`\`stats\` gave ${described(value)} as \`${name}\`, and must give a whole number`);
    }
    return Object.fromEntries(names.map(figure));
  }

  /** The view as JSON, or "" for rules without one. */
  view() {
    if (this.seen) return this.seen.view;
    const { view } = this.rules;
    return view ? this.ask("view", (state) => asJson(view(state))) : "";
  }

  /**
   * A hidden game's player sees every position. So that a `view` or `score` which changes the state cannot part
   * the replay from the round as it was played, both run once for each position, whoever is looking.
   */
  settle() {
    if (this.rules.over) this.over = !!this.ask("over", this.rules.over);
    if (!this.manifest.hidden || this.manifest.players === 2) return;
    this.seen = null;
    this.seen = { score: this.score(), view: this.view() };
  }

  /** @template T @param {string} name @param {(state: any) => T} question */
  ask(name, question) {
    this.chance.barredIn = name;
    try {
      return question(this.state);
    } finally {
      this.chance.barredIn = "";
    }
  }
}
