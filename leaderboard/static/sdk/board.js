// A game's board, for a page to show beside the game.

import { currentSigner } from "../ui/account.js";
import { getJson, siteUrl } from "../ui/api.js";
import { h, show } from "../ui/dom.js";
import { friendsSwitch, noFriendsHere } from "../ui/friend-controls.js";
import { playersShown } from "../ui/friends.js";
import { icon } from "../ui/icons.js";
import { onPlayerChange } from "../ui/me.js";
import { boardRoute } from "../ui/period-board.js";
import { rankingRows } from "../ui/ranking.js";
import { forPlayer } from "./errors.js";
import { rowFigures } from "./figures.js";
import { trustNote } from "./trust.js";

/** @typedef {import("../ui/ranking.js").Row} Row */

const PERIODS = { day: "Today", week: "Week", all: "All time" };

/**
 * @param {import("./types.js").SoloGame} rules
 * @param {import("./types.js").Options} options
 * @param {{period?: string, size?: number}} how
 * @param {(listener: () => void) => () => void} onPosted
 */
export function board({ routes, manifest }, options, { period = "day", size = 10 }, onPosted) {
  const rows = h("div", { class: "stack tight" });
  const tabs = Object.entries({ ...PERIODS, ...(manifest.overall && { overall: "Overall" }) }).map(([name, label]) =>
    h(
      "label",
      null,
      h("input", { type: "radio", name: "period", checked: name === period, onchange: () => pick(name) }),
      label,
    ),
  );
  const element = h(
    "div",
    { class: "stack tight" },
    h("div", { class: "segments", role: "radiogroup", "aria-label": "Period" }, tabs),
    friendsSwitch(rows, () => refresh()),
    rows,
    trustNote(manifest),
  );
  let loads = 0;

  /** @param {string} name */
  function pick(name) {
    period = name;
    show(rows, h("p", { class: "empty" }, "Loading…"));
    load();
  }

  /** @param {Record<string, string>} query @returns {Promise<{rows: Row[], rank: number | null}>} */
  function read(query) {
    const search = new URLSearchParams({ ...options, ...query, ...(playersShown() && { _players: playersShown() }) });
    if (period === "overall") search.delete(manifest.overall ?? "");
    return getJson(`${boardRoute(routes, period)}?${search}`);
  }

  /** The top of the board, and the player's own row where that is further down. */
  async function readRows() {
    const wallet = currentSigner()?.address;
    const [top, own] = await Promise.all([
      read({ _size: String(size) }),
      wallet && read({ _size: "1", _around: wallet }),
    ]);
    return own?.rank && own.rank > (top.rows.at(-1)?.rank ?? 0) ? [...top.rows, ...own.rows] : top.rows;
  }

  async function load() {
    const thisLoad = ++loads;
    const content = await readRows().then(list, (error) => [
      h(
        "p",
        { class: "notice bad", role: "alert" },
        forPlayer(error, "This board could not be loaded.").message,
      ),
      h("button", { class: "button", onclick: () => pick(period) }, "Try again"),
    ]);
    if (thisLoad === loads) show(rows, content);
  }

  /** @param {Row[]} found */
  function list(found) {
    if (found.length) {
      return rankingRows(found, {
        ...rowFigures(manifest),
        replayHref: (ticketId) => (period === "overall" ? null : siteUrl(`/games/${manifest.name}/?replay=${ticketId}`)),
      });
    }
    if (playersShown()) return noFriendsHere();
    return h(
      "p",
      { class: "empty" },
      icon("trophy"),
      h("strong", null, "No scores yet"),
      "The first takes the top.",
    );
  }

  // A page may make a new board for each choice of options, and drop the old one.
  const refresh = () => (element.isConnected ? load() : undefined);
  onPosted(refresh);
  onPlayerChange(refresh);
  pick(period);
  return element;
}
