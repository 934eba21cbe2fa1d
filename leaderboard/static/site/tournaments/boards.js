// A round's boards, and a knockout's bracket. Each leads to its match, or to the replay of it.

import { h } from "../../ui/dom.js";
import { playerName } from "../../ui/player.js";
import { gameUrl } from "../../ui/tournaments/games.js";
import { entrantOf, wentThrough, winnerOf } from "./results.js";
import { roundName } from "../../ui/tournaments/wording.js";

/** @typedef {import("../../ui/tournaments/types.js").Tournament} Tournament */
/** @typedef {import("../../ui/tournaments/types.js").Pairing} Pairing */

const STAGES = { waiting: "About to be called", called: "Players called", playing: "Live: watch", over: "Not counted" };

/** @param {Tournament} tournament @param {Pairing[]} pairings @param {string | undefined} me */
export const roundBoards = (tournament, pairings, me) =>
  h("ul", { class: "round-boards" }, pairings.map((pairing) => h("li", null, board(tournament, pairing, me))));

/** From the round `from` to the final. @param {Tournament} tournament @param {number} from @param {string | undefined} me */
export function bracket(tournament, from, me) {
  const rounds = Number(tournament.rounds);
  // A board's last game takes the place of its drawn ones.
  const latest = new Map(tournament.pairings.map((each) => [`${each.round} ${each.board}`, each]));

  /** @param {number} round @param {number} number */
  function slot(round, number) {
    const pairing = latest.get(`${round} ${number}`);
    const toCome = round > tournament.round && tournament.phase === "running";
    return h("li", null, pairing ? board(tournament, pairing, me) : h("div", { class: "pairing vacant" }, toCome ? "To come" : "Not played"));
  }

  /** @param {number} round */
  const column = (round) =>
    h(
      "div",
      { class: "bracket-round" },
      h("h3", { class: "eyebrow" }, roundName(tournament, round)),
      h("ul", null, Array.from({ length: 2 ** (rounds - round) }, (_, index) => slot(round, index + 1))),
    );
  const columns = Array.from({ length: rounds - from + 1 }, (_, index) => column(from + index));
  return h("div", { class: "bracket", role: "region", "aria-label": "Bracket", tabindex: 0 }, columns);
}

/** @param {Tournament} tournament @param {Pairing} pairing @param {string | undefined} me */
function board(tournament, pairing, me) {
  const { first, second, result, hidden } = pairing;
  const winner = tournament.format === "knockout" ? wentThrough(tournament, pairing) : winnerOf(pairing);

  /** @param {string} wallet */
  function side(wallet) {
    const { player, seed } = entrantOf(tournament, wallet);
    const score = result === "draw" ? "½" : wallet === winner ? "1" : "0";
    return h(
      "span",
      { class: wallet === winner && !hidden ? "pairing-side won" : "pairing-side" },
      h("span", { class: "pairing-name", title: wallet }, playerName(player)),
      h("small", null, h("span", { class: "spoken" }, "seed "), `#${seed}`),
      result && !hidden && h("b", null, score),
    );
  }

  const href = linkOf(tournament, pairing);
  const marks = ["pairing", pairing.stage === "playing" && "live", (first === me || second === me) && "own"];
  return h(
    href ? "a" : "div",
    { class: marks.filter(Boolean).join(" "), href },
    side(first),
    second && side(second),
    h("span", { class: "pairing-note" }, pairing.game > 1 && `Game ${pairing.game} · `, stateOf(pairing)),
  );
}

/** @param {Tournament} tournament @param {Pairing} pairing */
function linkOf(tournament, { first, second, walkover, hidden, match_id, ticket_id }) {
  if (!match_id || walkover || hidden) return null;
  const areShown = [first, second].every((wallet) => tournament.standings.some((row) => row.wallet === wallet));
  return ticket_id ? areShown && gameUrl(tournament, "replay", ticket_id) : gameUrl(tournament, "match", match_id);
}

/** @param {Pairing} pairing */
function stateOf({ second, stage, result, walkover, hidden, ticket_id }) {
  if (!second) return "Bye";
  if (!result) return STAGES[stage];
  if (hidden) return "Hidden by a review";
  if (walkover) return result === "neither" ? "Neither came" : "Walkover";
  return ticket_id ? "Verified" : "Unverified";
}
