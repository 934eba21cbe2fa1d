// The ladder, and one player's matches.

import { siteUrl } from "../../ui/api.js";
import { details } from "../../ui/details.js";
import { h, show } from "../../ui/dom.js";
import { followStar, friendsSwitch, noFriendsHere } from "../../ui/friend-controls.js";
import { playersShown } from "../../ui/friends.js";
import { icon } from "../../ui/icons.js";
import { loaded } from "../../ui/loaded.js";
import { currentPlayer, onPlayerChange, watchMe } from "../../ui/me.js";
import { pager, pastTheEnd } from "../../ui/pager.js";
import { keepPlace, keptPlace } from "../../ui/place.js";
import { playerCard, playerName } from "../../ui/player.js";
import { go } from "../../ui/router.js";
import { site } from "../../ui/site.js";
import { honoursOf } from "../../ui/tournaments/honours.js";
import { cardWithRating } from "./clocks.js";
import { scoreAt, winningSeat } from "./outcome.js";
import { deadEnd } from "./parts.js";
import { bareScore, counted, withSign } from "./wording.js";

/** @typedef {import("./types.js").PageGame} PageGame */
/** @typedef {import("./types.js").Standing} Standing */
/**
 * @template Row
 * @typedef {{rows: Row[], total: number, page_rows: number}} Page
 */

/** @param {string} title */
const empty = (title) => h("p", { class: "empty panel" }, icon("trophy"), h("strong", null, title));

const pageIn = (text = "") => Number(text.match(/^\d{1,9}$/)) || 1;

/** @param {Standing} standing */
const record = ({ wins, draws, losses }) => `${wins} won · ${draws ? `${draws} drawn · ` : ""}${losses} lost`;

/** @param {number} ms */
const day = (ms) => h("time", { datetime: new Date(ms).toISOString() }, new Date(ms).toLocaleDateString(undefined, { dateStyle: "medium" }));

/**
 * A page's rows, and the way to the other pages. Back returns the focus to the row that was opened.
 * @template Row
 * @param {Page<Row>} answer
 * @param {number} page
 * @param {string} path
 * @param {(row: Row) => Element} item
 */
function pages({ rows, total, page_rows: size }, page, path, item) {
  const turnTo = (/** @type {number} */ next) => go(`${path}/${next}`);
  if (!rows.length) return pastTheEnd({ total, size }, turnTo);
  const onclick = (/** @type {{target: Element}} */ { target }) => keepPlace("row", target.closest("a")?.hash);
  const list = h("ol", { class: "ranking", onclick }, rows.map(item));
  const opened = [...list.querySelectorAll("a")].find(({ hash }) => hash === keptPlace("row"));
  setTimeout(() => opened?.focus({ preventScroll: true }));
  return [list, pager({ first: (page - 1) * size + 1, count: rows.length, total, size }, turnTo)];
}

/**
 * @param {PageGame} game
 * @param {import("./types.js").Visit} visit
 */
export function ladderScreen(game, { argument, signal }) {
  const page = pageIn(argument);
  const players = playersShown();
  const mine = h("span");
  const link = (/** @type {string} */ wallet) => h("a", { class: "button slim", href: `#/player/${wallet}` }, "My matches");
  const draw = (/** @type {Page<Standing>} */ ladder) =>
    ladder.total === 0
      ? players
        ? noFriendsHere()
        : empty("No matches yet")
      : [
          h("p", { class: "eyebrow" }, counted(ladder.total, "player")),
          pages(ladder, page, "ladder", rung),
          h(
            "a",
            { class: "quiet-link", href: siteUrl(`${game.routes}/ladder/records.jsonl`), download: true },
            icon("download"),
            "Download these matches to check them",
          ),
        ];
  const content = loaded(`${game.routes}/ladder?${new URLSearchParams({ page: `${page}`, ...(players && { players }) })}`, draw);
  const only = friendsSwitch(content, () => go("ladder"), signal);
  const stop = watchMe((/** @type {{wallet: string} | null} */ me) => {
    show(mine, me && link(me.wallet));
    content.querySelectorAll("li").forEach(markIfMine);
  });
  signal.addEventListener("abort", stop);
  signal.addEventListener("abort", onPlayerChange(() => queueMicrotask(() => signal.aborted || go(location.hash.slice(2)))));
  return h("div", { class: "stack narrow" }, h("header", { class: "spread wrapping" }, h("h1", null, "Ladder"), mine), only, content);
}

/**
 * @param {number | string} value
 * @param {string} caption
 */
const figure = (value, caption) =>
  h("span", { class: "figure" }, h("strong", { class: "points" }, value), h("small", null, caption));

/** @param {HTMLElement} row */
function markIfMine(row) {
  if (row.dataset.wallet === currentPlayer()?.wallet) row.setAttribute("aria-current", "true");
  else row.removeAttribute("aria-current");
  return row;
}

/** @param {Standing} standing */
function rung(standing) {
  const { rank, player, rating } = standing;
  const row = h(
    "li",
    { "data-rank": rank, "data-wallet": player.wallet },
    h(
      "a",
      { href: `#/player/${player.wallet}` },
      h("span", { class: "rank" }, rank),
      playerCard(player),
      figure(rating, record(standing)),
    ),
    followStar(player),
  );
  return markIfMine(row);
}

/**
 * @param {PageGame} game
 * @param {import("./types.js").Visit} visit
 */
export function historyScreen(game, { argument }) {
  const [wallet, typedPage] = argument.split("/");
  const page = pageIn(typedPage);
  /** @param {Page<import("./types.js").Result> & {player: import("./types.js").Player, standing: Standing | null}} history */
  const draw = (history) => {
    const { player, standing } = history;
    return [
      h("h1", { class: "spoken" }, `Matches of ${playerName(player)}`),
      h(
        "div",
        { class: "panel stack" },
        h("div", { class: "spread wrapping" }, playerCard(player), standing && figure(standing.rating, `Rank ${standing.rank}`)),
        site.wallets && details(h("code", null, player.wallet)),
      ),
      honoursOf(player.wallet),
      history.total
        ? [
            h("h2", { class: "eyebrow" }, standing ? record(standing) : "No rated match yet"),
            pages(history, page, `player/${wallet}`, (result) => pastMatch(game, result, player.wallet)),
          ]
        : empty("No matches on the ladder"),
    ];
  };
  const failed = () => deadEnd(game, "No player here", "This link names no player. It may have been cut short.");
  return h("div", { class: "narrow" }, loaded(`${game.routes}/players/${wallet}?page=${page}`, draw, { failed }));
}

/**
 * @param {PageGame} game
 * @param {import("./types.js").Result} result
 * @param {string} wallet
 */
function pastMatch(game, result, wallet) {
  const { ticket_id, seats, outcome, rated, accepted_at } = result;
  const [seat, winner] = [seats.findIndex(({ player }) => player.wallet === wallet), winningSeat(outcome)];
  const rival = seats[1 - seat];
  const word = winner === null ? "Drew" : winner === seat ? "Won" : "Lost";
  const scores = [seat, 1 - seat].map((each) => bareScore(game.manifest, scoreAt(outcome, each))).join(" : ");
  return h(
    "li",
    null,
    h(
      "a",
      { href: `#/replay/${ticket_id}` },
      h("span", { class: `outcome ${word.toLowerCase()}` }, word, h("small", null, rated ? withSign(seats[seat].change) : "Unrated")),
      h("span", { class: "past-rival" }, cardWithRating(rival.player, rated ? rival.rating : null), day(accepted_at)),
      figure(scores, game.screens.endings[outcome.ending]),
      icon("play"),
    ),
  );
}
