// The front page: every game of the site, each with its leader.

import { todaySection } from "./events/lists.js";
import { getJson } from "../ui/api.js";
import { h, show } from "../ui/dom.js";
import { boardsUrl, homeUrl, loadGames, playUrl } from "../ui/games.js";
import { icon } from "../ui/icons.js";
import { loaded } from "../ui/loaded.js";
import { looksLink } from "../ui/looks-link.js";
import { playerName } from "../ui/player.js";
import { formatScore } from "../sdk/wording.js";
import { emblem } from "./emblem.js";

/** @typedef {import("../ui/games.js").Game} Game */
/** @typedef {{score: number, player: Parameters<typeof playerName>[0]} | null} Leader */

/** @param {{signal: AbortSignal}} asked */
export function frontScreen({ signal }) {
  const sections = [loaded(loadGames, gameList), todaySection(signal)];
  return h(
    "div",
    { class: "stack" },
    h(
      "header",
      { class: "welcome" },
      h("h1", null, "Pick a game"),
      h("p", { class: "muted" }, "Every score is replayed before it counts. No stakes, fees or prizes."),
    ),
    sections,
    looksLink(),
  );
}

/** @param {{games: Game[], matches: Game[]}} catalog */
function gameList({ games, matches }) {
  const leaders = getJson("/api/leaders");
  const all = [...games, ...matches];
  const inOrder = [...all.filter((game) => !game.archived), ...all.filter((game) => game.archived)];
  return h("ul", { class: "game-list" }, inOrder.map((game) => (game.players === 2 ? matchCard(game) : rankedCard(game, leaders))));
}

/** @param {Game} game */
const matchCard = (game) => card(game, game.description ? null : "Two players, live", ["Ladder", `${playUrl(game)}#/ladder`]);

/** @param {Game} game @param {Promise<Record<string, Leader>>} leaders */
function rankedCard(game, leaders) {
  const line = h("span");
  leaders.then(
    (byGame) => show(line, leaderLine(game, byGame[game.name])),
    () => show(line, "Its board did not load"),
  );
  return card(game, line, ["Boards", boardsUrl(game)]);
}

/** Of the board with the default options. @param {Game} game @param {Leader} best */
function leaderLine(game, best) {
  const words = Object.entries(game.options).map(([name, [word]]) => (/^\d/.test(word) ? `${name.replaceAll("_", " ")} ${word}` : word));
  const where = words.length ? ` on ${words.join(", ")}` : "";
  return best ? `Best${where}: ${formatScore(game, best.score)}, by ${playerName(best.player)}` : `No scores${where} yet`;
}

/** @param {Node | string | null} line */
const note = (line) => line && h("p", { class: "muted small" }, line);

/** @param {Game} game @param {Node | string | null} line @param {[label: string, href: string]} ranks */
const card = (game, line, [label, href]) =>
  h(
    "li",
    { class: "panel game-card" },
    h(
      "div",
      { class: "game-heading" },
      emblem(game),
      h("div", null, h("h2", null, h("bdi", null, game.title)), game.archived && h("span", { class: "chip" }, "archived"), [game.description, line].map(note)),
    ),
    h(
      "div",
      { class: "row fill" },
      h("a", { class: "button slim", href, "aria-label": `${label} of ${game.title}` }, icon("trophy"), label),
      game.page && !game.archived && h("a", { class: "button slim primary", href: homeUrl(game), "aria-label": `Play ${game.title}` }, icon("play"), "Play"),
    ),
  );
