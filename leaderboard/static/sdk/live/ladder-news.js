// Where a match has left its player on the ladder.

import { getJson } from "../../ui/api.js";
import { h } from "../../ui/dom.js";
import { showNews } from "../moment.js";
import { ladderNews } from "../news.js";

/** @typedef {import("./live-match.js").LiveMatch} LiveMatch */
/** @typedef {import("./types.js").Standing} Standing */

/** Gives null where the site does not answer. @param {LiveMatch} match */
async function readPlace({ game, hosted, seat }) {
  const { wallet } = hosted.players[seat ?? 0];
  /** @type {{rows: Standing[]} | null} */
  const page = await getJson(`${game.routes}/ladder?${new URLSearchParams({ around: wallet, size: "2" })}`).catch(() => null);
  const at = page?.rows.findIndex(({ player }) => player.wallet === wallet) ?? -1;
  return page && at >= 0 ? { own: page.rows[at], ahead: page.rows[at - 1] } : null;
}

/** The player's rank, while this match cannot have changed it. @param {LiveMatch} match */
export const rankBefore = async (match) => (match.seat === null || match.outcome ? undefined : (await readPlace(match))?.own.rank);

/** It is empty until the match is rated. @param {LiveMatch} match */
export function ladderNewsOf(match) {
  const place = h("div", { class: "news", "aria-live": "polite" });
  let hasAsked = match.seat === null;
  match.onChange(async () => {
    if (hasAsked || !match.rated) return;
    hasAsked = true;
    const [before, now] = await Promise.all([match.rankBefore, readPlace(match)]);
    if (now) showNews(place, ladderNews(now, before));
  });
  return place;
}
