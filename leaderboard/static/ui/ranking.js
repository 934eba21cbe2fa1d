// One board's rows, in pages or around the player. Each row opens its replay.

import { currentSigner } from "./account.js";
import { getJson, siteUrl } from "./api.js";
import { h, show } from "./dom.js";
import { followStar, friendsSwitch, noFriendsHere } from "./friend-controls.js";
import { playersShown, showsFriendsOnly } from "./friends.js";
import { HIDDEN } from "./hidden.js";
import { icon } from "./icons.js";
import { isRefusal, tryAgain } from "./loaded.js";
import { currentPlayer, onPlayerChange } from "./me.js";
import { pager, pastTheEnd } from "./pager.js";
import { keepPlace, keptPlace } from "./place.js";
import { playerCard } from "./player.js";
import { reportNameButton } from "./report.js";
import { chooseSigner } from "./sign-in.js";
import { toast } from "./toast.js";

/**
 * @typedef {{wallet: string, guest: boolean, card: {tag: string, colour: string, motto: string} | null, name?: string, namesake?: boolean}} Player
 * @typedef {{rank: number, score: number, ticket_id: string, player: Player, reviewed?: boolean, stats?: Record<string, number> | null, boards?: number}} Row
 * @typedef {{rows: Row[], total: number, reviewed_total: number, rank: number | null, later?: string | null}} Page
 * @typedef {object} RowStyle
 * @property {(score: number) => string} format
 * @property {(row: Row) => string} [details] A line beneath the score.
 * @property {(ticketId: string) => string | null} replayHref
 * @typedef {object} Source
 * @property {string} route
 * @property {Record<string, string>} [query]
 * @property {AbortSignal} signal
 * @property {boolean} [aroundMe]
 * @property {boolean} [scrollsToMe] Brings the player's row into view as the board opens.
 * @property {number} [refreshMs]
 * @property {boolean} [download]
 * @property {(page: any) => unknown} [heading] What stands above the rows.
 * @typedef {number | "me"} Part A page's number, or the rows around the player.
 */

const PAGE_ROWS = 10;

/** @param {Row[]} rows @param {RowStyle} style */
export const rankingRows = (rows, style) => [
  h(
    "ol",
    { class: "ranking" },
    rows.map((row) => rankingRow(row, style)),
  ),
  // The site's own pages have it at their foot.
  !document.querySelector(".site-footer") && rows.some(({ player }) => player.card) && reportNameButton(),
];

/** @param {Row} row @param {RowStyle} style */
function rankingRow(row, { format, details, replayHref }) {
  const { rank, score, ticket_id, player, reviewed } = row;
  const more = details?.(row);
  const href = replayHref(ticket_id);
  return h(
    "li",
    { "data-rank": rank, "aria-current": player.wallet === currentSigner()?.address && "true" },
    h(
      "a",
      { href, "data-name": ticket_id },
      h("span", { class: "rank" }, rank.toLocaleString()),
      playerCard(player),
      points(format(score), [
        reviewed && h("small", { class: "reviewed", title: "A moderator has looked at this round" }, " ✓ reviewed"),
        href && h("span", { class: "spoken" }, ". Watch the replay."),
      ]),
      href && icon("play"),
      more ? h("small", { class: "details" }, more) : null,
    ),
    followStar(player),
  );
}

/** A score with its unit beneath it. @param {string} text @param {unknown} [more] */
export function points(text, more) {
  const [figure, ...unit] = text.split(" ");
  return h("strong", { class: "points" }, figure, unit.length > 0 && h("small", null, ` ${unit.join(" ")}`), more);
}

/** @param {Source & RowStyle} board */
export function ranking(board) {
  const { route, signal, refreshMs } = board;
  const trouble = h("div", { class: "stack tight" });
  const content = h("div", { class: "stack" }, h("p", { class: "empty muted" }, "Loading…"));
  /** @type {Part} */
  let part = keptPlace(route) ?? (board.aroundMe ? "me" : 1);
  let reviewedOnly = Boolean(keptPlace(`${route} reviewed`));
  let requests = 0;
  let waiting = false;
  let drawn = "";

  /** @param {boolean} reviewed @returns {Record<string, string>} */
  const queryFor = (reviewed) => ({ ...board.query, ...(reviewed && { _reviewed: "1" }) });

  /** Gives null if the page did not come, or if another was asked for since. @param {Part} asked */
  async function load(asked, unasked = false, reviewed = reviewedOnly) {
    const request = ++requests;
    const me = currentSigner()?.address;
    const players = playersShown();
    const where = asked === "me" && me && !players ? ["_around", me] : ["_page", `${asked === "me" ? 1 : asked}`];
    const search = new URLSearchParams([...Object.entries(queryFor(reviewed)), ["_size", `${PAGE_ROWS}`], where]);
    if (players) search.set("_players", players);
    waiting = true;
    /** @type {Page | Error} */
    const answer = await getJson(`${route}?${search}`).catch((error) => error);
    if (request !== requests || signal.aborted) return null;
    waiting = false;
    if (answer instanceof Error) return fail(answer, asked, unasked);
    [part, reviewedOnly] = [asked, reviewed];
    keepPlace(`${route} reviewed`, reviewed || undefined);
    keepPlace(route, part);
    show(trouble);
    draw(answer, me);
    return answer;
  }

  /** @param {Error} error @param {Part} asked @param {boolean} unasked */
  function fail(error, asked, unasked) {
    if (unasked && trouble.firstChild) return null;
    const message = unasked && drawn ? `This board may be out of date. ${error.message}` : error.message;
    const [notice, button] = tryAgain({ message }, () => (asked === "me" && !unasked && drawn ? findMe() : load(asked)));
    show(trouble, notice, !isRefusal(error) && button);
    if (!drawn) show(content);
    else if (!unasked) trouble.scrollIntoView({ block: "nearest" });
    return null;
  }

  /** Nothing moves under a reader's finger unless the board has changed. @param {Page} page @param {string} [me] */
  function draw(page, me) {
    const text = JSON.stringify([page, me, reviewedOnly, showsFriendsOnly()]);
    if (text === drawn) return;
    const active = content.contains(document.activeElement) ? document.activeElement : null;
    const name = drawn ? (active?.getAttribute("name") ?? active?.getAttribute("data-name")) : keptPlace("row");
    drawn = text;
    const rows = reviewedOnly && !page.total ? noneReviewed() : table(page, part, { ...board, query: queryFor(reviewedOnly) }, load, findMe);
    show(content, board.heading?.(page), (reviewedOnly || page.reviewed_total > 0) && filter(), rows);
    const named = name && content.querySelector(`[name="${name}"]:enabled, [data-name="${name}"]`);
    (named || (active && content.querySelector("[name=me]")))?.focus({ preventScroll: true });
  }

  function filter() {
    const onclick = () => load(1, false, !reviewedOnly);
    const look = reviewedOnly ? "button slim primary" : "button slim";
    return h("button", { class: look, name: "reviewed", "aria-pressed": `${reviewedOnly}`, onclick }, "Reviewed only");
  }

  const scrollToMe = () => content.querySelector(".ranking [aria-current]")?.scrollIntoView({ block: "center" });

  async function findMe() {
    if (!currentSigner()) await chooseSigner();
    const page = currentSigner() && (await load((part = "me")));
    if (page?.rank) scrollToMe();
    else if (page) toast(currentPlayer()?.hidden === "wallet" ? HIDDEN.wallet : `You have no ${reviewedOnly ? "reviewed " : ""}score on this board yet.`);
  }

  const refresh = () => document.hidden || waiting || load(part, true);
  const timer = refreshMs && setInterval(refresh, refreshMs);
  signal.addEventListener("abort", () => clearInterval(timer));
  signal.addEventListener(
    "abort",
    onPlayerChange(() => load(part)),
  );
  addEventListener("online", refresh, { signal });
  document.addEventListener("visibilitychange", refresh, { signal });
  content.addEventListener("click", (/** @type {any} */ { target }) =>
    keepPlace("row", target.closest("[data-name]")?.dataset.name),
  );
  // Back returns to where the player was.
  const scrolls = (board.scrollsToMe ?? board.aroundMe) && keptPlace(route) === undefined;
  load(part).then(() => scrolls && scrollToMe());
  return h("section", { class: "stack" }, friendsSwitch(content, () => load(1), signal), trouble, content);
}

const noneReviewed = () => h("p", { class: "empty panel" }, icon("eye"), h("strong", null, "No reviewed scores"));

/** @param {Page} page @param {Part} part @param {Source & RowStyle} board @param {(part: Part) => unknown} turnTo @param {() => void} findMe */
function table({ rows, total, later }, part, board, turnTo, findMe) {
  const ofFriends = showsFriendsOnly();
  if (!total && ofFriends) return noFriendsHere();
  if (!total) {
    const [title, hint] = later ? ["No scores", "This board has closed."] : ["No scores yet", "The first takes the top."];
    return h("p", { class: "empty panel" }, icon("trophy"), h("strong", null, title), hint);
  }
  if (!rows.length) return pastTheEnd({ total, size: PAGE_ROWS }, turnTo);
  // Friends keep the ranks that they have on the whole board.
  const first = ofFriends ? ((part === "me" ? 1 : part) - 1) * PAGE_ROWS + 1 : rows[0].rank;
  const search = `${new URLSearchParams(board.query)}`;
  return [
    h(
      "div",
      { class: "spread wrapping" },
      h("span", { class: "eyebrow" }, `${total.toLocaleString()} player${total === 1 ? "" : "s"}`),
      h(
        "div",
        { class: "row" },
        first > 1 && h("button", { class: "button slim", onclick: () => turnTo(1) }, "Top"),
        !ofFriends && h("button", { class: "button slim", name: "me", onclick: findMe }, "Around me"),
      ),
    ),
    rankingRows(rows, board),
    pager({ first, count: rows.length, total, size: PAGE_ROWS }, turnTo),
    board.download !== false &&
      !ofFriends &&
      h(
        "a",
        { class: "quiet-link", href: siteUrl(`${board.route}/records.jsonl${search && `?${search}`}`), download: true },
        icon("download"),
        "Download these rounds to check them",
      ),
  ];
}
