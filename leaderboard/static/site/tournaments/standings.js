// Lists of a tournament's players: who has signed up, the table, and the podium.

import { h } from "../../ui/dom.js";
import { avatar, playerCard, playerName } from "../../ui/player.js";
import { gameUrl } from "../../ui/tournaments/games.js";
import { entrantOf } from "./results.js";
import { ordinal, roundName, withHalf } from "../../ui/tournaments/wording.js";

/** @typedef {import("../../ui/tournaments/types.js").Tournament} Tournament */
/** @typedef {import("../../ui/tournaments/types.js").Entrant} Entrant */

/** Each result's sign, as in a chess table, and its words. */
const RESULTS = {
  win: ["1", "won"],
  draw: ["½", "drawn"],
  loss: ["0", "lost"],
  bye: ["bye", "a bye"],
  walkover_win: ["+", "won by walkover"],
  walkover_loss: ["−", "lost by walkover"],
  hidden: ["×", "hidden by a review"],
  to_come: ["…", "not over yet"],
  unpaired: ["·", "not paired"],
};

/** @param {Tournament} tournament @param {Entrant} entrant @param {string | undefined} me @param {{place?: number, after: unknown}} row */
const playerRow = (tournament, { wallet, player }, me, { place, after }) =>
  h(
    "li",
    { "data-rank": tournament.podium.some((row) => row.wallet === wallet) && place, "aria-current": wallet === me && "true" },
    h("a", { href: gameUrl(tournament, "player", wallet) }, place && h("span", { class: "rank" }, place), playerCard(player), after),
  );

/** @param {Tournament} tournament @param {string | undefined} me */
export function signedUp(tournament, me) {
  const entrants = tournament.entrants.filter(({ status }) => status !== "removed");
  const row = (/** @type {Entrant} */ entrant) =>
    playerRow(tournament, entrant, me, { after: entrant.status === "checked_in" && h("span", { class: "phase running" }, "Checked in") });
  return [
    h("h2", { class: "eyebrow" }, `Players · ${entrants.length} of ${tournament.capacity}`),
    entrants.length ? h("ul", { class: "ranking" }, entrants.map(row)) : h("p", { class: "panel muted centre" }, "Nobody has signed up."),
  ];
}

/** @param {Tournament} tournament @param {string | undefined} me */
export function table(tournament, me) {
  /** @param {import("../../ui/tournaments/types.js").Standing} standing */
  function row({ place, wallet, points, buchholz }) {
    const entrant = entrantOf(tournament, wallet);
    const detail = tournament.format === "swiss" ? `Buchholz ${withHalf(buchholz)}` : `${points === 1 ? "round" : "rounds"} won`;
    const after = h("span", { class: "points" }, withHalf(points), h("small", null, detail), entrant.status === "withdrawn" && h("small", null, "withdrawn"));
    return playerRow(tournament, entrant, me, { place, after: [after, roundResults(tournament, wallet)] });
  }
  return [h("ol", { class: "ranking", "aria-label": "Standings" }, tournament.standings.map(row)), key(tournament)];
}

/** @param {Tournament} tournament @param {string} wallet */
function roundResults(tournament, wallet) {
  const results = tournament.results[wallet].map((result, index) => {
    if (!result && tournament.format === "knockout") return null;
    const [sign, words] = RESULTS[result ?? "unpaired"];
    const label = `${roundName(tournament, index + 1)}: ${words}`;
    return h("span", { role: "img", "aria-label": label, title: label, "data-result": result }, sign);
  });
  return h("span", { class: "round-results" }, results);
}

/** Explains the signs in use that are no plain score. @param {Tournament} tournament */
function key({ results }) {
  const used = new Set(Object.values(results).flat());
  const odd = /** @type {const} */ (["walkover_win", "walkover_loss", "hidden", "to_come"]).filter((result) => used.has(result));
  const meanings = odd.map((result) => ` “${RESULTS[result][0]}” is ${RESULTS[result][1]}.`);
  return h("p", { class: "muted small" }, "Under each name are its rounds, in order.", meanings);
}

/** @param {Tournament} tournament */
export function podium(tournament) {
  /** @param {import("../../ui/tournaments/types.js").Standing} standing */
  function step({ place, wallet }) {
    const { player } = entrantOf(tournament, wallet);
    const name = h("a", { href: gameUrl(tournament, "player", wallet) }, avatar(player), h("strong", null, playerName(player)));
    return h("li", { "data-place": place }, name, h("span", { class: "podium-step" }, ordinal(place)));
  }
  return tournament.podium.length > 0 && h("ol", { class: "podium", "aria-label": "Podium" }, tournament.podium.map(step));
}
