// The choice of an arena and a skin, each shown as it would look.

import { BeadsMatch } from "../../../rules/index.js";
import { bead, stillBoard } from "../../beads/page/board.js";
import { Tiles } from "./tiles.js";
import { BADGES } from "./wording.js";
import { h } from "../../../static/ui/dom.js";
import { Stored } from "../../../static/ui/storage.js";

/** @typedef {import("../../../static/ui/looks/types.js").Kind} Kind */
/** @typedef {import("../../../static/ui/looks/types.js").Look} Look */

/** `looks/apply.js` reads it too. The name's ending makes it travel with a saved guest key. */
const chosen = new Stored("looks-profile", 1, {});

const LEGENDS = { arena: "Arena", skin: "Tiles and beads" };
/** A round in the middle, with guarded tiles in lower case. */
const POSITION = "..CCC.BcC..BBCCBbB..BB...";

/**
 * @param {string[]} badges those that the player has
 * @param {AbortSignal} signal
 */
export function lookPicker(badges, signal) {
  const offered = window.offeredLooks;
  const section = h(
    "section",
    { class: "stack looks", tabindex: -1, "aria-labelledby": "looks-heading" },
    h("h2", { class: "eyebrow", id: "looks-heading" }, "Looks"),
    offered
      ? [boards(), options("arena", offered.arena, badges), options("skin", offered.skin, badges)]
      : h("p", { class: "notice bad" }, "The looks did not load. Reload the page to choose one."),
  );
  const tickApplied = () => {
    for (const input of section.querySelectorAll("input"))
      input.checked = document.documentElement.dataset[input.name] === input.value;
  };
  addEventListener("lookchange", tickApplied, { signal });
  tickApplied();
  return section;
}

/**
 * A sentence on the looks that these badges earn, or null.
 * @param {string[]} badges
 */
export function looksEarned(badges) {
  const names = Object.entries(window.offeredLooks ?? {}).flatMap(([kind, looks]) =>
    looks.filter(({ badge }) => badge && badges.includes(badge)).map(({ name }) => `the ${name} ${kind}`),
  );
  if (names.length === 0) return null;
  return h(
    "p",
    { class: "notice good" },
    `You have earned ${new Intl.ListFormat("en-GB").format(names)}. `,
    h("a", { href: "#/profile/looks" }, "Change the look"),
  );
}

function boards() {
  const tiles = new Tiles();
  tiles.draw({
    board: POSITION.toUpperCase(),
    step: 0,
    guardedUntil: (/** @type {number} */ tile) => Number(/[bc]/.test(POSITION[tile])),
  });
  return h(
    "div",
    { class: "look-boards", "aria-hidden": "true" },
    h("div", { class: "field-of-play" }, tiles.element),
    stillBoard(new BeadsMatch().board),
  );
}

/** @param {Kind} kind @param {Look[]} looks @param {string[]} badges */
const options = (kind, looks, badges) =>
  h(
    "fieldset",
    { class: "look-options" },
    h("legend", null, LEGENDS[kind]),
    looks.map((look) => option(kind, look, badges)),
  );

/** @param {Kind} kind @param {Look} look @param {string[]} badges */
function option(kind, look, badges) {
  const locked = look.badge !== null && !badges.includes(look.badge);
  const badge = look.badge && BADGES[/** @type {keyof BADGES} */ (look.badge)];
  const note = badge && (locked ? `Locked · ${badge.how}` : `Earned · ${badge.name}`);
  // A click, since a tap on the look that the device chose changes nothing, and is a choice all the same.
  const onclick = () => choose(kind, look);
  return h(
    "label",
    { class: "look" },
    sample(look),
    h("input", { type: "radio", name: kind, value: look.id, disabled: locked, onclick }),
    h("span", null, h("strong", null, look.name), note && h("small", null, note)),
  );
}

/** Its own tokens, and those of the other kind from the page. @param {Look} look */
const sample = ({ style }) =>
  h(
    "span",
    { class: "look-sample", style, "aria-hidden": "true" },
    h(
      "span",
      null,
      h("span", { class: "tile", "data-owner": "blue" }),
      h("span", { class: "tile guarded", "data-owner": "coral" }),
      h("span", { class: "tile" }),
      bead("A"),
      bead("S"),
      h("span", { class: "look-button" }),
    ),
  );

/** @param {Kind} kind @param {Look} look */
function choose(kind, { id }) {
  const choice = { ...chosen.get(), [kind]: id };
  chosen.set(choice);
  dispatchEvent(new CustomEvent("lookchoice", { detail: choice }));
}
