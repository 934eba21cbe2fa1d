// A game for two, as its page gets it: a folder's through `connectMatches`, and a built-in game's from its definition.

import { guestRestored } from "../../ui/account.js";
import { h } from "../../ui/dom.js";
import { accountButton } from "../../ui/header.js";
import { reportNameButton } from "../../ui/report.js";
import { startRouter } from "../../ui/router.js";
import { followCalls } from "../../ui/tournaments/call.js";
import { fitInFrame } from "../portal/small-frames.js";
import { computerScreen } from "./computer.js";
import { homeScreen } from "./home.js";
import { sendWithdrawalsSoon } from "./invitations.js";
import { historyScreen, ladderScreen } from "./ladder.js";
import { findScreen, joinScreen } from "./lobby.js";
import { matchScreen } from "./match-screen.js";
import { replayScreen } from "./replay.js";
import { COLUMN } from "./stage.js";
import { watchScreen } from "./watch.js";
import { inWords } from "./wording.js";

/** @typedef {import("./types.js").PageGame} PageGame */
/** @typedef {import("./types.js").Visit} Visit */

const SCREENS = { "": homeScreen, find: findScreen, join: joinScreen, watch: watchScreen, ladder: ladderScreen, player: historyScreen };
/** These hold the page's own stage, so they wrap only their other parts. */
const STAGED = { match: matchScreen, rematch: matchScreen, computer: computerScreen, replay: replayScreen };
const TABS = [
  { screen: "", label: "Play", icon: "play", also: ["find", "join", "computer"] },
  { screen: "watch", label: "Watch", icon: "eye" },
  { screen: "ladder", label: "Ladder", icon: "trophy", also: ["player", "replay"] },
];
const HELP_TAB = { screen: "help", label: "How to play", icon: "help" };
const ENDINGS = { over: "Played out", resigned: "Resigned", timeout: "On time", clock: "Time up" };

/**
 * @param {import("./types.js").MatchDefinition} definition
 * @param {Partial<import("./types.js").Screens>} [dress] A built-in game's own pictures and words.
 * @returns {Promise<import("./matches.js").MatchGame>}
 */
export async function openMatches(definition, dress = {}) {
  const { manifest, isolate } = definition;
  const wrap = (/** @type {any} */ content) => (isolate ? isolate(h("div", { class: "stack match-part" }, content)) : content);
  await guestRestored;
  followCalls();
  sendWithdrawalsSoon();

  /** @type {import("./matches.js").MatchGame["lobby"]} */
  function lobby(onMatch, settings = {}) {
    const given = Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));
    const screens = { ...plainScreens(manifest), ...dress, ...given, endings: { ...ENDINGS, ...dress.endings }, onMatch };
    /** @type {PageGame} */
    const game = { ...definition, screens, wrap, backstage: h("div", { hidden: true }, screens.stage) };
    const byName = [
      ...Object.entries(SCREENS).map(([name, screen]) => [name, (/** @type {Visit} */ visit) => wrap(screen(game, visit))]),
      ...Object.entries(STAGED).map(([name, screen]) => [name, screen.bind(null, game)]),
      ...(screens.help ? [["help", screens.help]] : []),
    ];
    const main = h("div", { style: { outline: "none" } });
    const element = h("div", { style: isolate && COLUMN }, main, game.backstage, isolate && wrap(reportNameButton()));
    startRouter(Object.fromEntries(byName), screens.help ? [...TABS, HELP_TAB] : TABS, main, /** @type {any} */ (isolate));
    if (isolate) fitInFrame(element);
    return element;
  }

  return { manifest: /** @type {any} */ (manifest), account: () => isolate?.(accountButton()) ?? accountButton(), lobby };
}

/** @param {PageGame["manifest"]} manifest */
function plainScreens({ turn_ms = 0, description }) {
  const icon = /** @type {HTMLLinkElement | null} */ (document.querySelector("link[rel~=icon]:not([href='data:,'])"))?.href;
  const emblem = (/** @type {boolean} */ waiting) => (icon ? h("img", { class: `game-icon ${waiting ? "waiting" : ""}`, src: icon, alt: "" }) : null);
  return {
    sides: ["First", "Second"],
    colours: ["var(--blue)", "var(--coral)"],
    nameMove: (/** @type {number[]} */ numbers) => numbers.join(" "),
    terms: `You have ${inWords(turn_ms)} for each move.`,
    emblem,
    home: { kind: "plain-home", picture: () => emblem(false), tagline: description ?? "Two players, live." },
  };
}
