// What the forms of events and of tournaments share.

import { h, show } from "../../ui/dom.js";
import { tryAgain } from "../../ui/loaded.js";
import { actionButton } from "./requests.js";

const MINUTE_MS = 60_000;

/** @template T @param {string} title @param {() => Promise<T>} load @param {(loaded: T) => unknown} draw */
export function formScreen(title, load, draw) {
  const holder = h("div", { class: "stack" });
  function attempt() {
    show(holder, h("p", { class: "empty" }, "Loading…"));
    load().then(
      (loaded) => show(holder, draw(loaded)),
      (error) => show(holder, tryAgain(error, attempt)),
    );
  }
  attempt();
  return h("div", { class: "stack narrow" }, h("h1", null, title), holder);
}

/** `save` is called once the fields are valid. @param {string} label @param {() => Promise<unknown>} save @param {unknown[]} fields */
export function formPanel(label, save, fields) {
  const { button, failure } = actionButton("primary", async () => element.reportValidity() && save(), label);
  button.type = "submit";
  /** @type {HTMLFormElement} */
  const element = h(
    "form",
    { class: "panel stack", onsubmit: (/** @type {Event} */ submit) => submit.preventDefault() },
    fields,
    failure,
    button,
    h("p", { class: "muted small" }, "There are no stakes, fees or prizes."),
  );
  return element;
}

/** @param {unknown} label @param {Node} control @param {string} [hint] */
export const field = (label, control, hint) => h("label", { class: "field" }, label, control, hint && h("small", null, hint));

/** @param {[string, string][]} choices Each value and its label. @param {string} [chosen] */
export const select = (choices, chosen) =>
  h("select", null, choices.map(([value, label]) => h("option", { value, selected: value === chosen }, label)));

/** A date and time in the player's zone. One that is left alone keeps its moment, even in the hour that a zone repeats. @param {number} [atMs] */
export function timeField(atMs) {
  const value = atMs ? new Date(atMs - new Date(atMs).getTimezoneOffset() * MINUTE_MS).toISOString().slice(0, 16) : "";
  const input = h("input", { type: "datetime-local", value });
  return { input, read: () => (input.value === value ? atMs : new Date(input.value).getTime()) || null };
}

/** @param {string | null} [value] */
export const titleField = (value) => h("input", { value, required: true, placeholder: "Friday cup", autocomplete: "off", dir: "auto" });

export const zoneHint = () => `Times are in your own zone, ${Intl.DateTimeFormat().resolvedOptions().timeZone.replaceAll("_", " ")}.`;
