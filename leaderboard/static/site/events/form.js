// Makes an event, or edits one that has not started.

import { listGames } from "../games.js";
import { h, show } from "../../ui/dom.js";
import { field, formPanel, formScreen, select, timeField, titleField, zoneHint } from "./form-parts.js";
import { send, setSiteTime, siteNow } from "./requests.js";

/** @typedef {import("./types.js").SiteEvent} SiteEvent */
/** @typedef {import("./types.js").Game} Game */
/** @typedef {import("./types.js").Asked} Asked */

const MINUTE_MS = 60_000;
const DAY_MS = 24 * 60 * MINUTE_MS;

/** @param {Asked} asked */
export const newEventScreen = ({ signal }) =>
  eventForm("Make an event", signal, setSiteTime);

/** @param {Asked} asked */
export const editEventScreen = ({ argument, signal }) =>
  eventForm("Edit the event", signal, async () => {
    const event = await send(`/api/events/${encodeURIComponent(argument || "-")}/terms`);
    if (!event) throw new Error("Sign in to edit your event.");
    return event;
  });

/** @param {string} title @param {AbortSignal} signal @param {() => Promise<SiteEvent | void>} loadEvent */
const eventForm = (title, signal, loadEvent) =>
  formScreen(title, () => Promise.all([listGames(), loadEvent()]), ([games, event]) => form(games, event ?? undefined, signal));

/** @param {Game} game @param {Record<string, string>} chosen */
function optionFields(game, chosen) {
  const selects = Object.entries(game.options).map(([name, words]) => ({
    name,
    control: select(words.map((word) => [word, word]), chosen[name]),
  }));
  const oninput = () => selects.forEach(({ control }) => (control.disabled = Boolean(room?.value.trim())));
  const room = game.rules ? null : h("input", { value: chosen.room, placeholder: "N1.DN.…", autocomplete: "off", autocapitalize: "off", oninput });
  oninput();
  return {
    fields: [
      selects.map(({ name, control }) => field(name[0].toUpperCase() + name.slice(1).replaceAll("_", " "), control)),
      room && field("Or a room's code or link", room, "An event in a room is only for those with its link. With no room, a seed is drawn that nobody sees before the start."),
    ],
    read: () => (room?.value.trim() ? { room: room.value } : Object.fromEntries(selects.map(({ name, control }) => [name, control.value]))),
  };
}

/** @param {Game[]} games @param {SiteEvent | undefined} event @param {AbortSignal} signal */
function form(games, event, signal) {
  const title = titleField(event?.title);
  const game = select(games.map(({ name, title }) => [name, title]), event?.game);
  const [start, end] = [timeField(event?.starts_at), timeField(event?.ends_at ?? siteNow() - (siteNow() % MINUTE_MS) + DAY_MS)];
  const tries = h("input", { type: "number", min: 1, max: 100, required: true, value: event?.tries ?? 3, inputmode: "numeric" });
  const listed = select([["yes", "Everybody"], ["no", "Those with the link"]], event?.listed === false ? "no" : "yes");
  const optionsHolder = h("div", { class: "stack" });
  /** @type {ReturnType<typeof optionFields>} */
  let options;

  function pickGame() {
    options = optionFields(games[game.selectedIndex], event && event.game === game.value ? event.options : {});
    show(optionsHolder, options.fields);
  }

  async function save() {
    const terms = {
      title: title.value,
      game: game.value,
      options: options.read(),
      starts_at: start.read(),
      ends_at: end.read(),
      tries: tries.valueAsNumber,
      listed: listed.value === "yes",
    };
    const saved = await send(event ? `/api/events/${event.id}/edits` : "/api/events", { terms });
    if (saved && !signal.aborted) location.replace(`#/event/${saved.id}`);
  }

  end.input.required = true;
  game.onchange = pickGame;
  pickGame();
  return formPanel(event ? "Save changes" : "Make event", save, [
    field("Title", title),
    field("Game", game),
    optionsHolder,
    field("Start", start.input, "Leave it empty to start now. An event can be edited only before it starts."),
    field("End", end.input, zoneHint()),
    field("Tries for each player", tries),
    field("Who can find it", listed),
  ]);
}
