// The form that makes an event or a tournament, or edits one that has not started.

import { h, show } from "../../ui/dom.js";
import { loadGames, withVersion } from "../../ui/games.js";
import { tryAgain } from "../../ui/loaded.js";
import { actionButton, pathOf, send } from "./requests.js";
import { NAMES, NO_STAKES } from "./wording.js";

/** @typedef {import("./types.js").Kind} Kind */
/** @typedef {{id: string, title: string | null, game: string}} Saved */

export const MINUTE_MS = 60_000;

/**
 * @template T
 * @param {Kind} kind @param {boolean} isEdit @param {() => Promise<T>} load
 * @param {(catalog: Awaited<ReturnType<typeof loadGames>>, loaded: T) => unknown} draw
 */
export function formScreen(kind, isEdit, load, draw) {
  const holder = h("div", { class: "stack" });
  function attempt() {
    show(holder, h("p", { class: "empty" }, "Loading…"));
    Promise.all([loadGames(), load()]).then(
      ([catalog, loaded]) => show(holder, draw(withVersion(catalog, /** @type {Saved | undefined} */ (loaded)?.game), loaded)),
      (error) => show(holder, tryAgain(error, attempt)),
    );
  }
  attempt();
  return h("div", { class: "stack narrow" }, h("h1", null, isEdit ? `Edit the ${kind}` : NAMES[kind].make), holder);
}

/**
 * A title and a game, and then the kind's own `fields`, which `read` turns into terms.
 * @param {Kind} kind
 * @param {Saved | undefined} saved What is being edited.
 * @param {{game: HTMLSelectElement, fields: unknown[], read: () => object, signal: AbortSignal}} parts
 */
export function termsForm(kind, saved, { game, fields, read, signal }) {
  const title = h("input", { value: saved?.title, required: true, placeholder: "Friday cup", autocomplete: "off", dir: "auto" });
  async function save() {
    if (!element.reportValidity()) return;
    const terms = { title: title.value, game: game.value, ...read() };
    const answer = await send(saved ? `${pathOf(kind, saved.id)}/edits` : `/api/${kind}s`, { terms });
    if (answer && !signal.aborted) location.replace(`#/${kind}/${answer.id}`);
  }
  const { button, failure } = actionButton("primary", save, saved ? "Save changes" : `Make ${kind}`);
  button.type = "submit";
  /** @type {HTMLFormElement} */
  const element = h(
    "form",
    { class: "panel stack", onsubmit: (/** @type {Event} */ submit) => submit.preventDefault() },
    field("Title", title),
    field("Game", game),
    fields,
    failure,
    button,
    h("p", { class: "muted small" }, NO_STAKES),
  );
  return element;
}

/** @param {unknown} label @param {Node} control @param {string} [hint] */
export const field = (label, control, hint) => h("label", { class: "field" }, label, control, hint && h("small", null, hint));

/** @param {[string, string][]} choices Each value and its label. @param {string} [chosen] */
export const select = (choices, chosen) =>
  h("select", null, choices.map(([value, label]) => h("option", { value, selected: value === chosen }, label)));

/** @param {{name: string, title: string}[]} games @param {Saved} [saved] */
export const gameField = (games, saved) => select(games.map(({ name, title }) => [name, title]), saved?.game);

/** @param {number} min @param {number} max @param {number | null | undefined} value */
export const numberField = (min, max, value) => h("input", { type: "number", min, max, value, inputmode: "numeric" });

/** A date and time in the player's zone. One that is left alone keeps its moment, even in the hour that a zone repeats. @param {number} [atMs] */
export function timeField(atMs) {
  const value = atMs ? new Date(atMs - new Date(atMs).getTimezoneOffset() * MINUTE_MS).toISOString().slice(0, 16) : "";
  const input = h("input", { type: "datetime-local", value });
  return { input, read: () => (input.value === value ? atMs : new Date(input.value).getTime()) || null };
}

export const zoneHint = () => `Times are in your own zone, ${Intl.DateTimeFormat().resolvedOptions().timeZone.replaceAll("_", " ")}.`;
