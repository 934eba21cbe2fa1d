// Makes an event, or edits one that has not started.

import { MINUTE_MS, field, formScreen, gameField, numberField, select, termsForm, timeField, zoneHint } from "../competitions/form.js";
import { pathOf, send, setSiteTime, siteNow } from "../competitions/requests.js";
import { h, show } from "../../ui/dom.js";

/** @typedef {import("./types.js").SiteEvent} SiteEvent */
/** @typedef {import("./types.js").Game} Game */
/** @typedef {import("./types.js").Asked} Asked */

const DAY_MS = 24 * 60 * MINUTE_MS;

/** @param {Asked} asked */
export const newEventScreen = ({ signal }) =>
  formScreen("event", false, () => setSiteTime("event"), ({ games }) => form(games, undefined, signal));

/** @param {Asked} asked */
export const editEventScreen = ({ argument, signal }) =>
  formScreen("event", true, () => ownEvent(argument), ({ games }, event) => form(games, event, signal));

/** With its room, which only its maker is told. @param {string} id @returns {Promise<SiteEvent>} */
async function ownEvent(id) {
  const event = await send(`${pathOf("event", id)}/terms`);
  if (!event) throw new Error("Sign in to edit your event.");
  return event;
}

/** @param {Game} game @param {Record<string, string>} chosen */
function optionFields(game, chosen) {
  const selects = Object.entries(game.options).map(([name, words]) => ({
    name,
    control: select(words.map((word) => [word, word]), chosen[name]),
  }));
  const oninput = () => selects.forEach(({ control }) => (control.disabled = Boolean(room?.value.trim())));
  const hasRooms = game.choice_names.includes("room") && !game.options.room;
  const room = hasRooms ? h("input", { value: chosen.room, autocomplete: "off", autocapitalize: "off", oninput }) : null;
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
  const game = gameField(games, event);
  const [start, end] = [timeField(event?.starts_at), timeField(event?.ends_at ?? siteNow() - (siteNow() % MINUTE_MS) + DAY_MS)];
  const tries = numberField(1, 100, event?.tries ?? 3);
  const listed = select([["yes", "Everybody"], ["no", "Those with the link"]], event?.listed === false ? "no" : "yes");
  const optionsHolder = h("div", { class: "stack" });
  /** @type {ReturnType<typeof optionFields>} */
  let options;

  function pickGame() {
    options = optionFields(games[game.selectedIndex], event && event.game === game.value ? event.options : {});
    show(optionsHolder, options.fields);
  }

  const read = () => ({ options: options.read(), starts_at: start.read(), ends_at: end.read(), tries: tries.valueAsNumber, listed: listed.value === "yes" });

  end.input.required = tries.required = true;
  game.onchange = pickGame;
  pickGame();
  const fields = [
    optionsHolder,
    field("Start", start.input, "Leave it empty to start now. An event can be edited only before it starts."),
    field("End", end.input, zoneHint()),
    field("Tries for each player", tries),
    field("Who can find it", listed),
  ];
  return termsForm("event", event, { game, fields, read, signal });
}
