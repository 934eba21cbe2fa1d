// The Tournaments screen: those that are open, those that are past, and the player's own.

import { ask } from "../events/requests.js";
import { watched } from "../events/watched.js";
import { counted, localTime } from "../events/wording.js";
import { pictured } from "../emblem.js";
import { currentSigner } from "../../ui/account.js";
import { siteUrl } from "../../ui/api.js";
import { h } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { pager, pastTheEnd } from "../../ui/pager.js";
import { segments } from "../../ui/period-board.js";
import { chooseSigner } from "../../ui/sign-in.js";
import { GAMES } from "../../ui/tournaments/games.js";
import { PHASES, kindOf, progress, titleOf } from "../../ui/tournaments/wording.js";

/** @typedef {import("../../ui/tournaments/types.js").Summary} Summary */
/** @typedef {import("../../ui/tournaments/types.js").Paged & {tournaments: Summary[]}} Page */

const LISTS = { open: "Open", past: "Past", mine: "Mine" };
const NOTHING = {
  open: "No tournament is coming or running. Make the first.",
  past: "No tournament has finished yet.",
  mine: "You have made and joined no tournament yet.",
};

/** @param {Summary} tournament */
export const emblemOf = ({ game }) => pictured(siteUrl(GAMES[game].picture));

/** @param {import("../events/types.js").Asked} asked */
export function tournamentsScreen({ argument, signal }) {
  const which = argument === "past" || argument === "mine" ? argument : "open";
  let page = 1;

  /** @returns {Promise<Page | null>} */
  async function load() {
    const wallet = currentSigner()?.address;
    if (which === "mine" && !wallet) return null;
    return ask(`/api/tournaments/${which === "mine" ? `players/${wallet}` : which}`, { page: `${page}` });
  }

  /** @param {number} to */
  function turnTo(to) {
    page = to;
    list.refresh();
  }

  /** @param {Page | null} found */
  function draw(found) {
    if (!found) return h("button", { class: "button", onclick: chooseSigner }, "Sign in to see yours");
    const { tournaments, total, size } = found;
    if (!total) return h("p", { class: "panel muted centre" }, NOTHING[which]);
    if (!tournaments.length) return pastTheEnd(found, turnTo);
    const first = (page - 1) * size + 1;
    return [h("ul", { class: "event-list" }, tournaments.map(link)), pager({ first, count: tournaments.length, total, size }, turnTo)];
  }

  const list = watched({ load, draw, signal });
  const make = h("a", { class: "button slim primary", href: "#/new-tournament" }, "Make a tournament");
  return h(
    "div",
    { class: "stack" },
    h("header", { class: "spread wrapping" }, h("h1", null, "Tournaments"), make),
    segments("Which tournaments", Object.entries(LISTS).map(([each, label]) => [label, `#/tournaments/${each}`, each === which])),
    list.element,
  );
}

/** @param {Summary} tournament */
function link(tournament) {
  const { id, phase, players, starts_at } = tournament;
  const when = phase === "running" ? progress(tournament) : `${phase === "coming" ? "Starts" : `${PHASES[phase]} ·`} ${localTime(starts_at)}`;
  return h(
    "li",
    null,
    h(
      "a",
      { class: "option", href: `#/tournament/${id}` },
      emblemOf(tournament),
      h(
        "span",
        null,
        h("strong", null, h("bdi", null, titleOf(tournament))),
        h("small", null, `${kindOf(tournament)} · ${counted(players, "players")}`),
        h("small", null, when),
      ),
      icon("forward"),
    ),
  );
}
