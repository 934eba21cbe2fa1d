// Make a room, open one, or go back to one.

import { BadInput, NOKU, makeRoom, readRoom } from "../../../../rules/index.js";
import { h, show } from "../../../../static/ui/dom.js";
import { icon } from "../../../../static/ui/icons.js";
import { go } from "../../../../static/ui/router.js";
import { Stored } from "../../../../static/ui/storage.js";
import { wordPicker } from "../../../../static/ui/word-picker.js";
import { LEVEL_NAMES, roomName } from "../wording.js";

const RECENT_ROOMS = 6;

const randomSeed = () => crypto.getRandomValues(new Uint32Array(1))[0];

export const recentCodes = new Stored("noku-rooms", 1, []);

export function rememberRoom({ code }) {
  recentCodes.set([code, ...recentCodes.get().filter((other) => other !== code)].slice(0, RECENT_ROOMS));
}

export function roomsScreen() {
  const recent = recentCodes.get().map(readRoom);
  return h(
    "div",
    { class: "stack" },
    h("h1", null, "Rooms"),
    h("p", { class: "muted" }, "A room gives your friends the very same round, and a board of its own."),
    h(
      "div",
      { class: "columns" },
      makeForm(),
      h(
        "div",
        { class: "stack" },
        openForm(),
        recent.length > 0 && [h("h2", { class: "eyebrow" }, "Your recent rooms"), recent.map(roomLink)],
      ),
    ),
  );
}

function makeForm() {
  let level = "normal";
  const title = h("input", { placeholder: "Friday duel", autocomplete: "off" });
  const seed = h("input", { value: randomSeed(), inputmode: "numeric", autocomplete: "off" });
  const reroll = () => (seed.value = randomSeed());
  const typedSeed = () => (/^\s*\d+\s*$/.test(seed.value) ? Number(seed.value) : NaN);
  return roomForm(
    "Make a room",
    () => makeRoom({ level, seed: typedSeed(), title: title.value }),
    h("button", { class: "button primary" }, "Make room"),
    h("label", { class: "field" }, "Title", title),
    wordPicker("level", NOKU.levels, level, (picked) => (level = picked)),
    h(
      "div",
      { class: "row seed" },
      h("label", { class: "field" }, "Seed", seed),
      h(
        "button",
        { type: "button", class: "icon-button", "aria-label": "Pick at random", onclick: reroll },
        icon("shuffle"),
      ),
    ),
  );
}

function openForm() {
  const text = h("input", {
    placeholder: "N1.DN.…",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
  });
  return roomForm(
    "Open a room",
    () => readRoom(text.value),
    h("button", { class: "button" }, "Open room"),
    h("label", { class: "field" }, "Code or link", text),
  );
}

function roomForm(heading, room, button, ...fields) {
  const failure = h("p", { class: "notice bad", role: "alert" });
  function onsubmit(event) {
    event.preventDefault();
    try {
      go(`room/${room().code}`);
    } catch (error) {
      if (!(error instanceof BadInput)) throw error;
      show(failure, error.message);
    }
  }
  return h("form", { class: "panel stack", onsubmit }, h("h2", null, heading), fields, failure, button);
}

const roomLink = (room) =>
  h(
    "a",
    { class: "option", href: `#/room/${room.code}` },
    icon("door"),
    h(
      "span",
      null,
      h("strong", null, h("bdi", null, roomName(room))),
      h("small", null, LEVEL_NAMES[room.level]),
    ),
  );
