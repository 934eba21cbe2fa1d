// A game for one player, as its page gets it: a folder's through `connect`, and a built-in game's from its definition.

import { guestRestored } from "../ui/account.js";
import { siteUrl } from "../ui/api.js";
import { friends } from "../ui/friends.js";
import { accountButton } from "../ui/header.js";
import { chooseSigner } from "../ui/sign-in.js";
import { followCalls } from "../ui/tournaments/call.js";
import { board } from "./board.js";
import { readEvent } from "./event-tries.js";
import { openGhost } from "./ghost.js";
import { Menu } from "./menu.js";
import { openReplay } from "./replay/in-page.js";
import { Rounds } from "./rounds.js";
import { Starter } from "./starter.js";
import { formatScore } from "./wording.js";

/** @param {string} name */
const fromAddress = (name) =>
  new URLSearchParams(location.search).get(name)?.replace(/^[\s<(]+|[\s.,;:!?)>]+$/g, "") || null;

/** @param {import("./types.js").SoloGame} rules */
export async function openGame(rules) {
  const { isolate = (element) => element } = rules;
  await guestRestored;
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

  /** @param {string} [id] */
  async function resume(id) {
    if (id !== undefined) {
      const round = rounds.find(id);
      return round && !round.verdict ? rounds.attend(round) : null;
    }
    const ticketId = fromAddress("replay");
    if (ticketId) return openReplay(rules, ticketId);
    const event = fromAddress("event");
    // A game that the player left for a newer one does not come back, unless it has a score to post or cost a try.
    const round = rounds
      .pending()
      .find((each) => (event ? each.event === event : each.result || each.head.startsAt >= rounds.lastStart()));
    return round ? rounds.attend(round) : null;
  }

  /** @param {import("./index.js").Options} [options] @param {{seed?: number, event?: string | null}} [how] */
  async function practice(options = {}, { seed, event = fromAddress("event") } = {}) {
    // An event keeps its room to itself, and practice needs no connection. Then the given options stand.
    const ofEvent = (event && (await readEvent(event).catch(() => null))?.options) || {};
    return rounds.practice(Object.keys(ofEvent).length ? ofEvent : options, seed);
  }

  /** @type {import("./index.js").Game} */
  const game = {
    manifest: rules.manifest,
    start: (options = {}, { event = fromAddress("event") } = {}) => rounds.start(options, event),
    practice,
    resume,
    pending: () => rounds.pending(),
    onChange(listener) {
      rounds.all().forEach((round) => listener(round));
      return rounds.onProgress(listener);
    },
    replay: (ticketId) => openReplay(rules, ticketId),
    ghost: (round, who = "leader", how = {}) => openGhost(rules, round, who, how),
    friends,
    format: (score, stat) => formatScore(rules.manifest.stats?.[stat ?? ""] ?? rules.manifest, score),
    signIn: chooseSigner,
    account: () => isolate(accountButton()),
    board: (options = {}, how = {}) => isolate(board(rules, options, how, onPosted)),
    starter: (onRound, how = {}) =>
      isolate(new Starter(game, onRound, { event: how.options ? null : fromAddress("event"), ...how }).element),
    menu: (onRound, how) => isolate(new Menu(game, onRound, { ...how, event: fromAddress("event") }).element),
  };
  return game;
}
