// The front page: every game of the site, each with its leader.

import { todaySection } from "./events/lists.js";
import { getJson, siteUrl } from "../ui/api.js";
import { h, show } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { loaded } from "../ui/loaded.js";
import { looksLink } from "../ui/looks-link.js";
import { playerName } from "../ui/player.js";
import { emblem, pictured } from "./emblem.js";
import { boardsUrl, formatScore, playUrl } from "./games.js";

/** @typedef {import("./games.js").Game} Game */

/** @param {{signal: AbortSignal}} asked */
export function frontScreen({ signal }) {
  const sections = [loaded("/api/games", gameList), todaySection(signal)];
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

/** The operator's own games come first. @param {{games: Game[]}} answer */
function gameList({ games }) {
  const beads = card({
    title: "Beads",
    picture: pictured(siteUrl("/static/site/beads.svg")),
    line: "Two players, live",
    play: siteUrl("/beads"),
    ranks: ["Ladder", siteUrl("/beads#/ladder")],
  });
  const duels = card({
    title: "Duels",
    picture: pictured(siteUrl("/static/site/duels.svg")),
    line: "Noku for two players, live",
    play: siteUrl("/duels"),
    ranks: ["Ladder", siteUrl("/duels#/ladder")],
  });
  const ordered = [...games.filter((game) => game.rules), ...games.filter((game) => !game.rules)];
  return h("ul", { class: "game-list" }, ordered.map(rankedCard), beads, duels);
}

/** @param {Game} game */
function rankedCard(game) {
  const line = h("span");
  leader(game).then(
    (text) => show(line, text),
    () => show(line, "Its board did not load"),
  );
  const play = game.page ? playUrl(game) : null;
  return card({ title: game.title, picture: emblem(game), line, play, ranks: ["Boards", boardsUrl(game)] });
}

/** Of the board with the default options. @param {Game} game */
async function leader(game) {
  const [best] = (await getJson(`/api/games/${game.name}/boards/all?_size=1`)).rows;
  const words = Object.values(game.options).map(([word]) => word);
  const where = words.length ? ` on ${words.join(", ")}` : "";
  return best ? `Best${where}: ${formatScore(game, best.score)}, by ${playerName(best.player)}` : `No scores${where} yet`;
}

/** @param {{title: string, picture: Node, line: Node | string, play: string | null, ranks: [string, string]}} game */
const card = ({ title, picture, line, play, ranks: [label, href] }) =>
  h(
    "li",
    { class: "panel game-card" },
    h(
      "div",
      { class: "game-heading" },
      picture,
      h("div", null, h("h2", null, h("bdi", null, title)), h("p", { class: "muted small" }, line)),
    ),
    h(
      "div",
      { class: "row fill" },
      h("a", { class: "button slim", href, "aria-label": `${label} of ${title}` }, icon("trophy"), label),
      play && h("a", { class: "button slim primary", href: play, "aria-label": `Play ${title}` }, icon("play"), "Play"),
    ),
  );
