// A folder game on a leaderboard, as a page gets it.

import { guestRestored } from "../ui/account.js";
import { moveSite, siteUrl } from "../ui/api.js";
import { accountButton } from "../ui/header.js";
import { chooseSigner } from "../ui/sign-in.js";
import { showWalletRequests } from "../ui/waiting-sheet.js";
import { followCalls } from "../ui/tournaments/call.js";
import { board } from "./board.js";
import { SdkError, notLoaded } from "./errors.js";
import { loadFolder } from "./games.js";
import { Menu } from "./menu.js";
import { openReplay } from "./replay/in-page.js";
import { Rounds } from "./rounds.js";
import { inShadow, prepareShadows } from "./shadow.js";
import { formatScore } from "./wording.js";

/** @param {string} name */
const fromAddress = (name) =>
  new URLSearchParams(location.search).get(name)?.replace(/^[\s<(]+|[\s.,;:!?)>]+$/g, "") || null;

function nameInAddress() {
  const name = /\/games\/([\w-]+\/\d+)\//.exec(location.pathname)?.[1];
  if (!name)
    throw new SdkError(
      "refused",
      'This page is not in a game\'s folder, so name the game: connect("snake/1").',
    );
  return name;
}

/** @type {typeof import("./index.js").connect} */
export async function connect(name = nameInAddress(), { site } = {}) {
  if (site) moveSite(site);
  showWalletRequests();
  const [rules] = await Promise.all([loadFolder(name), prepareShadows(), guestRestored]).catch(async (cause) =>
    Promise.reject(await notLoaded(name, cause)),
  );
  if (siteUrl("/").startsWith(`${location.origin}/`)) followCalls();
  const rounds = new Rounds(rules);
  await rounds.load();

  /** @param {() => void} listener */
  function onPosted(listener) {
    const seen = new Set(rounds.all().filter(({ head }) => head.verdict));
    return rounds.onProgress((round) => {
      if (!round.head.verdict || seen.has(round)) return;
      seen.add(round);
      listener();
    });
  }

  async function resume() {
    const ticketId = fromAddress("replay");
    if (ticketId) return openReplay(rules, ticketId);
    // A game that the player left for a newer one does not come back, unless it has a score to post.
    const round = rounds.pending().find((each) => each.result || each.head.startsAt >= rounds.lastStart());
    return round ? rounds.attend(round) : null;
  }

  /** @type {import("./index.js").Game} */
  const game = {
    manifest: rules.manifest,
    start: (options = {}, { event = fromAddress("event") } = {}) => rounds.start(options, event),
    practice: (options = {}, { seed } = {}) => rounds.practice(options, seed),
    resume,
    pending: () => rounds.pending(),
    replay: (ticketId) => openReplay(rules, ticketId),
    format: (score) => formatScore(rules.manifest, score),
    signIn: chooseSigner,
    account: () => inShadow(accountButton()),
    board: (options = {}, how = {}) => inShadow(board(rules, options, how, onPosted)),
    menu: (onRound, how) =>
      inShadow(new Menu(game, onRound, { ...how, event: fromAddress("event") }).element),
  };
  return game;
}
