// Tournaments in words.

import { gameOf } from "./games.js";

/** @typedef {import("./types.js").Summary} Summary */

export const FORMATS = { swiss: "Swiss", knockout: "Knockout" };

const LAST_ROUNDS = ["Final", "Semi-finals", "Quarter-finals"];
/** @type {Record<string, string>} */
const ENDINGS = { one: "st", two: "nd", few: "rd", other: "th" };
const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });

/** @param {Summary} tournament */
export const titleOf = ({ title }) => title ?? "A hidden tournament";

/** @param {Summary} tournament */
export const kindOf = (tournament) => `${gameOf(tournament).title} · ${FORMATS[tournament.format]}`;

/** @param {Summary} tournament @param {number} round */
export const roundName = ({ format, rounds }, round) => (format === "knockout" && LAST_ROUNDS[Number(rounds) - round]) || `Round ${round}`;

/** @param {Summary} tournament */
export function progress(tournament) {
  const { format, round, rounds } = tournament;
  if (!round) return "Pairing the first round";
  return format === "swiss" ? `Round ${round} of ${rounds}` : roundName(tournament, round);
}

/** @param {number} place */
export const ordinal = (place) => `${place}${ENDINGS[ORDINALS.select(place)]}`;

/** @param {number} points */
export const withHalf = (points) => (points % 1 ? `${Math.floor(points) || ""}½` : `${points}`);

const SHARED_RULES = [
  "Check in during the 15 minutes before the start. Only those who have are paired.",
  "Any screen of this site calls you to your match. Whoever is not ready within two minutes loses by walkover, unrated.",
  "A match counts on the ladder like any other, once both have moved. One that an outage of ours stops is played again.",
  "An honour needs a game played. In a tournament that a player made, at least four must each have played one.",
];
const OWN_RULES = {
  swiss: [
    "A win or a bye gives a point, and a draw half. You meet players with your score, and nobody twice if that can be helped.",
    "Nobody has one side three times running, or a bye after winning by walkover, if that can be helped.",
    "Ties go to Buchholz, the sum of your opponents' points, and then to the games between the tied.",
    "Miss two games in a row, and you are withdrawn.",
  ],
  knockout: [
    "Seeds go by rating, and the top seeds get any byes.",
    "A draw is played again with the sides changed. After three draws, the higher seed goes through.",
    "The two who lose the semi-finals share third place.",
  ],
};

/** @param {Summary} tournament */
export const rulesOf = ({ format }) => [...SHARED_RULES, ...OWN_RULES[format]];
