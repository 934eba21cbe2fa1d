// Makes a tournament, or edits one that has not started.

import { field, formPanel, formScreen, select, timeField, titleField, zoneHint } from "../events/form-parts.js";
import { ask, send, setSiteTime, siteNow } from "../events/requests.js";
import { h } from "../../ui/dom.js";
import { GAMES } from "../../ui/tournaments/games.js";
import { FORMATS } from "../../ui/tournaments/wording.js";

/** @typedef {import("../events/types.js").Asked} Asked */

const QUARTER_MS = 15 * 60_000;
const MAX_PLAYERS = 256;
const MAX_ROUNDS = 12;

/** @param {Asked} asked */
export const newTournamentScreen = ({ signal }) => formScreen("Make a tournament", setSiteTime, () => form(undefined, signal));

/** @param {Asked} asked */
export const editTournamentScreen = ({ argument, signal }) =>
  formScreen("Edit the tournament", () => ask(`/api/tournaments/${encodeURIComponent(argument || "-")}`), (tournament) => form(tournament, signal));

/** @param {number} min @param {number} max @param {number | null | undefined} value */
const numberField = (min, max, value) => h("input", { type: "number", min, max, value, inputmode: "numeric" });

/** @param {import("../../ui/tournaments/types.js").Tournament | undefined} tournament @param {AbortSignal} signal */
function form(tournament, signal) {
  const title = titleField(tournament?.title);
  const game = select(Object.entries(GAMES).map(([name, { title }]) => [name, title]), tournament?.game);
  const format = select(Object.entries(FORMATS), tournament?.format);
  const rounds = numberField(1, MAX_ROUNDS, tournament?.rounds);
  const roundsField = field("Rounds", rounds, "Leave it empty for as many as it takes to find a winner: 3 for 8 players, 6 for 64.");
  const start = timeField(tournament?.starts_at ?? (Math.ceil(siteNow() / QUARTER_MS) + 1) * QUARTER_MS);
  const capacity = numberField(2, MAX_PLAYERS, tournament?.capacity ?? MAX_PLAYERS);
  start.input.required = capacity.required = true;
  format.onchange = () => (roundsField.hidden = rounds.disabled = format.value !== "swiss");
  format.onchange();

  async function save() {
    const terms = {
      title: title.value,
      game: game.value,
      format: format.value,
      rounds: (!rounds.disabled && rounds.valueAsNumber) || null,
      starts_at: start.read(),
      capacity: capacity.valueAsNumber,
    };
    const saved = await send(tournament ? `/api/tournaments/${tournament.id}/edits` : "/api/tournaments", { terms });
    if (saved && !signal.aborted) location.replace(`#/tournament/${saved.id}`);
  }

  return formPanel(tournament ? "Save changes" : "Make tournament", save, [
    field("Title", title),
    field("Game", game),
    field("Format", format, "In a Swiss, everybody plays every round. In a knockout, a loss ends your run."),
    roundsField,
    field("Start", start.input, `${zoneHint()} The check-in opens 15 minutes before.`),
    field("Most players", capacity, "Anybody can find it and sign up."),
  ]);
}
