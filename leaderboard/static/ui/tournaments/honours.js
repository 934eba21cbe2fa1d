// A player's places on podiums, for their profile.

import { currentSigner, onSignerChange } from "../account.js";
import { getJson } from "../api.js";
import { h, show } from "../dom.js";
import { loadGames } from "../games.js";
import { icon } from "../icons.js";
import { pager } from "../pager.js";
import { tournamentUrl } from "./games.js";
import { kindOf, ordinal, titleOf } from "./wording.js";

/** @typedef {{tournament: import("./types.js").Summary, place: number}} Honour */

/** Those of whoever is signed in. @param {AbortSignal} signal */
export function ownHonours(signal) {
  const element = h("div", { style: { display: "contents" } });
  const draw = () => show(element, currentSigner() && honoursOf(currentSigner().address));
  signal.addEventListener("abort", onSignerChange(draw));
  draw();
  return element;
}

/** It stays empty for a player who has none. @param {string} wallet */
export function honoursOf(wallet) {
  const element = h("div", { class: "stack" });

  /** @param {number} page */
  function turnTo(page) {
    /** @param {import("./types.js").Paged & {medals: number[], honours: Honour[]}} answer */
    const draw = ({ total, size, medals, honours }) =>
      total > 0 && [
        h("h2", { class: "eyebrow" }, ["Honours", ...medals.flatMap((count, index) => (count ? `${count} × ${ordinal(index + 1)}` : []))].join(" · ")),
        h("ul", { class: "ranking" }, honours.map(row)),
        pager({ first: (page - 1) * size + 1, count: honours.length, total, size }, turnTo),
      ];
    Promise.all([getJson(`/api/tournaments/players/${wallet}/honours?page=${page}`), loadGames()])
      .then(([answer]) => draw(answer), () => h("button", { class: "quiet-link", onclick: () => turnTo(page) }, "Honours did not load. Ask again"))
      .then((content) => show(element, content));
  }

  turnTo(1);
  return element;
}

/** @param {Honour} honour */
function row({ tournament, place }) {
  const date = new Date(tournament.starts_at).toLocaleDateString(undefined, { dateStyle: "medium" });
  return h(
    "li",
    { "data-rank": place },
    h(
      "a",
      { href: tournamentUrl(tournament.id) },
      h("span", { class: "rank" }, place),
      h(
        "span",
        { class: "player" },
        h(
          "span",
          { class: "player-text" },
          h("strong", null, h("bdi", null, titleOf(tournament))),
          h("span", { class: "muted small" }, `${ordinal(place)} of ${tournament.players} · ${kindOf(tournament)} · ${date}`),
        ),
      ),
      icon("forward"),
    ),
  );
}
