// The event that a page is opened for: its title, the player's tries, and the score to beat.

import { onSignerChange } from "../ui/account.js";
import { h, show } from "../ui/dom.js";
import { readEvent } from "./event-tries.js";

/** @typedef {import("./event-tries.js").EventFacts} EventFacts */

const OVER = "This event is over.";
/** @type {Record<string, string>} */
const NOT_RUNNING = {
  coming: "This event has not started yet.",
  closing: OVER,
  finished: OVER,
  cancelled: "This event was cancelled.",
};

export class EventCard {
  #id;
  #format;
  #onChange;
  #loads = 0;
  #title = h("bdi", null, "Event");
  #facts = h("p", { class: "muted small" }, "Loading…");
  element = h("div", { class: "centre", role: "group", "aria-label": "Event" }, h("h2", null, this.#title), this.#facts);

  /**
   * @param {string} id @param {(score: number) => string} format
   * @param {(canPlay: boolean) => void} onChange Is called when the words have changed.
   * @param {AbortSignal} [signal]
   */
  constructor(id, format, onChange, signal) {
    this.#id = id;
    this.#format = format;
    this.#onChange = onChange;
    this.element.style.overflowWrap = "anywhere";
    const stop = onSignerChange(() => this.load());
    signal?.addEventListener("abort", stop);
    this.load();
  }

  /** Where the event does not load, a try may still be asked for, and the leaderboard decides. */
  async load() {
    const thisLoad = ++this.#loads;
    const [title, facts, canPlay] = await readEvent(this.#id).then(
      (event) => [event.title, this.#inWords(event), !obstacle(event)],
      (error) => [this.#title.textContent, error.message, true],
    );
    if (thisLoad !== this.#loads || facts === this.#facts.textContent) return;
    show(this.#title, title);
    show(this.#facts, facts);
    this.#onChange(canPlay);
  }

  /** @param {EventFacts} event */
  #inWords(event) {
    const left = event.you?.tries_left ?? event.tries;
    const toBeat = event.to_beat ?? event.leader;
    return [
      obstacle(event) ?? `${left} ${left === 1 ? "try" : "tries"} left`,
      toBeat && `To beat: ${this.#format(toBeat.score)}`,
      event.you?.best && `Your best: ${this.#format(event.you.best.score)}`,
    ]
      .filter(Boolean)
      .join(" · ");
  }
}

/** Why no try can start, if none can. @param {EventFacts} event */
function obstacle({ phase, you }) {
  if (you?.removed) return "You were removed from this event.";
  return NOT_RUNNING[phase] ?? (you?.tries_left === 0 ? "No tries left" : undefined);
}
