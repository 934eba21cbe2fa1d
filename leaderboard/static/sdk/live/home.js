// The first screen: the two ways into a match, and the way back to one under way.

import { siteUrl } from "../../ui/api.js";
import { h } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { looksLink } from "../../ui/looks-link.js";
import { invite } from "./invitations.js";
import { sitDown } from "./lobby.js";
import { ownMatches } from "./own-matches.js";
import { failureNotice, passButton } from "./parts.js";

/**
 * @param {import("./types.js").MatchGame} game
 * @param {import("./types.js").Visit} visit
 */
export function homeScreen(game, { signal }) {
  const failure = failureNotice();
  const inviteAFriend = async () => sitDown(`join/${await invite(game)}`);
  return h(
    "div",
    { class: `columns ${game.match.home.kind}` },
    game.match.home.picture(),
    h(
      "div",
      { class: "stack" },
      h("h1", null, game.manifest.title),
      h("p", { class: "tagline" }, game.match.home.tagline),
      ownMatches(game, signal),
      passButton({ kind: "primary", failure, act: () => sitDown("find") }, icon("play"), "Find an opponent"),
      h(
        "div",
        { class: "row fill" },
        passButton({ failure, act: inviteAFriend }, icon("share"), "Invite a friend"),
        h("a", { class: "button", href: game.match.home.practice }, "Practice"),
      ),
      failure,
      h("a", { class: "quiet-link", href: siteUrl("/games#/tournaments") }, icon("trophy"), "Tournaments"),
      h("p", { class: "muted small" }, "No stakes, fees or prizes. A guest key will do."),
      looksLink(),
    ),
  );
}
