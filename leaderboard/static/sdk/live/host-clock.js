// The host's clock of a match, as near as a page can know it.

const MEMORY_MS = 6000;
/** A longer trip is more likely a stall than the network. A page that is ahead would have its moves refused. */
const LONGEST_TRIP_MS = 400;

/** A message's reading is old by its way here. So the one that came quickest is taken, plus half the quickest trip. */
export class HostClock {
  /** @type {{at: number, offsetMs: number}[]} */
  #readings = [];
  #tripMs = Infinity;

  /** @param {import("./types.js").Reading} reading */
  hear({ clock_ms, tripMs = Infinity }) {
    const at = performance.now();
    this.#readings = [...this.#readings.filter((each) => at - each.at < MEMORY_MS), { at, offsetMs: clock_ms - at }];
    if (tripMs <= LONGEST_TRIP_MS) this.#tripMs = Math.min(this.#tripMs, tripMs);
  }

  read() {
    const delayMs = Number.isFinite(this.#tripMs) ? this.#tripMs / 2 : 0;
    return performance.now() + Math.max(...this.#readings.map(({ offsetMs }) => offsetMs)) + delayMs;
  }
}
