// Makes a tournament, or edits one that has not started.

import { MINUTE_MS, field, formScreen, gameField, numberField, select, termsForm, timeField, zoneHint } from "../competitions/form.js";
import { ask, pathOf, setSiteTime, siteNow } from "../competitions/requests.js";
import { FORMATS } from "../../ui/tournaments/wording.js";

/** @typedef {import("../competitions/types.js").Asked} Asked */

const QUARTER_MS = 15 * MINUTE_MS;
const MAX_PLAYERS = 256;
const MAX_ROUNDS = 12;

/** @param {Asked} asked */
export const newTournamentScreen = ({ signal }) =>
  formScreen("tournament", false, () => setSiteTime("tournament"), ({ matches }) => form(matches, undefined, signal));

/** @param {Asked} asked */
export const editTournamentScreen = ({ argument, signal }) =>
  formScreen("tournament", true, () => ask(pathOf("tournament", argument)), ({ matches }, tournament) => form(matches, tournament, signal));

/** @param {{name: string, title: string}[]} games @param {import("../../ui/tournaments/types.js").Tournament | undefined} tournament @param {AbortSignal} signal */
function form(games, tournament, signal) {
  const game = gameField(games, tournament);
  const format = select(Object.entries(FORMATS), tournament?.format);
  const rounds = numberField(1, MAX_ROUNDS, tournament?.rounds);
  const roundsField = field("Rounds", rounds, "Leave it empty for as many as it takes to find a winner: 3 for 8 players, 6 for 64.");
  const start = timeField(tournament?.starts_at ?? (Math.ceil(siteNow() / QUARTER_MS) + 1) * QUARTER_MS);
  const capacity = numberField(2, MAX_PLAYERS, tournament?.capacity ?? MAX_PLAYERS);
  start.input.required = capacity.required = true;
  format.onchange = () => (roundsField.hidden = rounds.disabled = format.value !== "swiss");
  format.onchange();

  const read = () => ({ format: format.value, rounds: (!rounds.disabled && rounds.valueAsNumber) || null, starts_at: start.read(), capacity: capacity.valueAsNumber });
  const fields = [
    field("Format", format, "In a Swiss, everybody plays every round. In a knockout, a loss ends your run."),
    roundsField,
    field("Start", start.input, `${zoneHint()} The check-in opens 15 minutes before.`),
    field("Most players", capacity, "Anybody can find it and sign up."),
  ];
  return termsForm("tournament", tournament, { game, fields, read, signal });
}
