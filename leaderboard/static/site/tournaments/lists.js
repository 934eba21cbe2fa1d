// The Tournaments screen: those that are open, those that are past, and the player's own.

import { listsScreen, pagedList, row } from "../competitions/lists.js";
import { ask } from "../competitions/requests.js";
import { PHASES, counted, localTime } from "../competitions/wording.js";
import { emblem } from "../emblem.js";
import { currentSigner } from "../../ui/account.js";
import { h } from "../../ui/dom.js";
import { chooseSigner } from "../../ui/sign-in.js";
import { gameOf } from "../../ui/tournaments/games.js";
import { kindOf, progress, titleOf } from "../../ui/tournaments/wording.js";

/** @typedef {import("../../ui/tournaments/types.js").Summary} Summary */
/** @typedef {import("../../ui/tournaments/types.js").Paged & {tournaments: Summary[]}} Page */

const NOTHING = {
  open: "No tournament is coming or running. Make the first.",
  past: "No tournament has finished yet.",
  mine: "You have made and joined no tournament yet.",
};

/** @param {import("../competitions/types.js").Asked} asked */
export const tournamentsScreen = ({ argument, signal }) =>
  listsScreen("tournament", argument, (which) =>
    pagedList({
      load: (page) => loadPage(which, page),
      rows: ({ tournaments }) => tournaments.map(tournamentRow),
      nothing: NOTHING[which],
      signIn: h("button", { class: "button", onclick: chooseSigner }, "Sign in to see yours"),
      signal,
    }),
  );

/** @param {string} which @param {string} page @returns {Promise<Page | null>} */
async function loadPage(which, page) {
  const wallet = currentSigner()?.address;
  if (which === "mine" && !wallet) return null;
  return ask(`/api/tournaments/${which === "mine" ? `players/${wallet}` : which}`, { page });
}

/** @param {Summary} tournament */
export const factsOf = (tournament) => [kindOf(tournament), counted(tournament.players, "players")];

/** @param {Summary} tournament */
function tournamentRow(tournament) {
  const { id, phase, starts_at } = tournament;
  const when = phase === "running" ? progress(tournament) : `${phase === "coming" ? "Starts" : `${PHASES[phase]} ·`} ${localTime(starts_at)}`;
  return row({ href: `#/tournament/${id}`, emblem: emblem(gameOf(tournament)), title: titleOf(tournament), lines: [factsOf(tournament).join(" · "), when] });
}
