// The first screen: the ways into a match, and the way back to one under way.

import { siteUrl } from "../../ui/api.js";
import { h } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { looksLink } from "../../ui/looks-link.js";
import { site } from "../../ui/site.js";
import { unfinishedLink } from "./computer.js";
import { invite } from "./invitations.js";
import { ownMatches } from "./own-matches.js";
import { failureNotice, passButton } from "./parts.js";
import { ANYONE, friendWish, sitDown } from "./wishes.js";
import { ARCHIVED } from "./wording.js";

/**
 * @param {import("./types.js").PageGame} game
 * @param {import("./types.js").Visit} visit
 */
export function homeScreen(game, { signal }) {
  const { kind, picture, tagline, practice } = game.screens.home;
  const { archived } = game.manifest;
  const failure = failureNotice();
  const inviteAFriend = async () => sitDown(game, friendWish(await invite(game)));
  const isDev = document.querySelector("script[src*='static/site/dev.js']") !== null && game.startMatch;
  return h(
    "div",
    { class: `columns ${kind}` },
    picture(),
    h(
      "div",
      { class: "stack" },
      !game.isolate && h("h1", null, game.manifest.title),
      h("p", { class: "tagline" }, tagline),
      ownMatches(game, signal),
      unfinishedLink(game),
      archived
        ? h("p", { class: "notice" }, ARCHIVED)
        : passButton({ kind: "primary", failure, act: () => sitDown(game, ANYONE) }, icon("play"), "Find an opponent"),
      h(
        "div",
        { class: "row fill" },
        !archived && passButton({ failure, act: inviteAFriend }, icon("share"), "Invite a friend"),
        game.computer && h("a", { class: "button", href: "#/computer", "aria-label": "Play the computer" }, icon("bolt"), "Computer"),
        practice && h("a", { class: "button", href: practice }, "Practice"),
      ),
      failure,
      isDev && h("a", { class: "button", href: siteUrl(`${game.pagePath}seats`), target: "_top" }, icon("eye"), "Both seats and a watcher"),
      h("a", { class: "quiet-link", href: siteUrl("/games#/tournaments") }, icon("trophy"), "Tournaments"),
      h("p", { class: "muted small" }, `No stakes, fees or prizes.${site.wallets ? " A guest key will do." : ""}`),
      !game.isolate && looksLink(),
    ),
  );
}
