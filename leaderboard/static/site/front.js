// The front page: every game of the site, each with its leader.

import { todaySection } from "./events/lists.js";
import { getJson } from "../ui/api.js";
import { h, show } from "../ui/dom.js";
import { boardsUrl, loadGames, playUrl } from "../ui/games.js";
import { icon } from "../ui/icons.js";
import { loaded } from "../ui/loaded.js";
import { looksLink } from "../ui/looks-link.js";
import { playerName } from "../ui/player.js";
import { formatScore } from "../sdk/wording.js";
import { emblem } from "./emblem.js";

/** @typedef {import("../ui/games.js").Game} Game */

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
const gameList = ({ games, matches }) => h("ul", { class: "game-list" }, games.map(rankedCard), matches.map(matchCard));

/** @param {Game} game */
const matchCard = (game) => card(game, game.description ?? "Two players, live", ["Ladder", `${playUrl(game)}#/ladder`]);

/** @param {Game} game */
function rankedCard(game) {
  const line = h("span");
  leader(game).then(
    (text) => show(line, text),
    () => show(line, "Its board did not load"),
  );
  return card(game, line, ["Boards", boardsUrl(game)]);
}

/** Of the board with the default options. @param {Game} game */
async function leader(game) {
  const [best] = (await getJson(`/api/games/${game.name}/boards/all?_size=1`)).rows;
  const words = Object.values(game.options).map(([word]) => word);
  const where = words.length ? ` on ${words.join(", ")}` : "";
  return best ? `Best${where}: ${formatScore(game, best.score)}, by ${playerName(best.player)}` : `No scores${where} yet`;
}

/** @param {Game} game @param {Node | string} line @param {[label: string, href: string]} ranks */
const card = (game, line, [label, href]) =>
  h(
    "li",
    { class: "panel game-card" },
    h(
      "div",
      { class: "game-heading" },
      emblem(game),
      h("div", null, h("h2", null, h("bdi", null, game.title)), h("p", { class: "muted small" }, line)),
    ),
    h(
      "div",
      { class: "row fill" },
      h("a", { class: "button slim", href, "aria-label": `${label} of ${game.title}` }, icon("trophy"), label),
      game.page && h("a", { class: "button slim primary", href: playUrl(game), "aria-label": `Play ${game.title}` }, icon("play"), "Play"),
    ),
  );
