// A live match, for a player or a watcher. The host's state is the truth: the game's arena only draws it.

import { h, show } from "../../ui/dom.js";
import { go } from "../../ui/router.js";
import { openConnection } from "./connection.js";
import { wayBack } from "./origins.js";
import { deadEnd, idIn, lobbyFrame, say } from "./parts.js";
import { ReadyCheck, hasStarted } from "./ready-check.js";
import { rematchOffer } from "./rematch.js";
import { seatOffer } from "./seat-offer.js";

/** @typedef {import("./types.js").State} State */

const RESEND_MS = 1000;
const PAUSED = "The site cannot save just now, so the clock stands still.";
const STOPPED = "The site cannot save just now. A match that this interrupts is called off, unrated.";
const INTERRUPTED = "This site had an outage during the match. That is no player's fault, so nothing was rated.";

/**
 * @param {import("./types.js").MatchGame} game
 * @param {import("./types.js").Visit} visit
 */
export function matchScreen(game, { argument, signal }) {
  const noMatch = () => deadEnd(game, "No match here", "No match has this link. It may have been cut short.");
  const id = idIn(argument) ?? "";
  if (!id) return noMatch();
  const screen = h("div", null, h("h1", { class: "eyebrow centre" }, "Joining the match…"));
  const trouble = h("p", { class: "notice floating", role: "status" });
  const offerPlace = h("div");
  const playing = new AbortController();
  /** @type {ReturnType<typeof seatOffer> | null} */
  let offer = null;
  /** @type {string | null | undefined} */
  let wallet;
  /** @type {ReadyCheck | null} */
  let check = null;
  /** @type {import("./types.js").Arena | null} */
  let arena = null;
  /** @type {{type: "move", index: number, path: number[]} | null} In turns, it is sent again until answered. */
  let unanswered = null;
  /** @type {{type: "sign", signature: unknown} | null} */
  let signing = null;
  /** @type {number[][]} */
  let moves = [];
  let resending = 0;

  /**
   * @param {number} index
   * @param {number[]} path
   */
  function move(index, path) {
    const message = /** @type {const} */ ({ type: "move", index, path });
    // In real time, a move that has missed its moment is no longer wanted.
    if (!game.manifest.real_time) unanswered = message;
    send(message);
  }

  /** @param {unknown} signature */
  function sign(signature) {
    signing = { type: "sign", signature };
    send(signing);
  }

  /** @param {State} news */
  function state(news) {
    moves = [...moves.slice(0, news.moves_from), ...news.moves];
    const next = { ...news, moves };
    const index = next.players.findIndex((player) => player.wallet === wallet);
    const seat = index < 0 ? null : index;
    if (seat === null && !offer) show(offerPlace, (offer = seatOffer(next.players, signal)).element);
    offer?.update(next);
    showPause(next);
    if (next.interrupted) return showInterruption(next, seat);
    if (!check && !hasStarted(next)) {
      check = new ReadyCheck(game, { state: next, seat, send, signal });
      show(screen, check.element);
    }
    check?.update(next);
    if (hasStarted(next)) play(next, seat);
  }

  /**
   * @param {State} next
   * @param {number | null} seat
   */
  function play(next, seat) {
    if (!arena) {
      check = null;
      arena = game.match.arena({ game, id, seat, state: next, signal: playing.signal }, { move, sign });
      const hadFocus = screen.contains(document.activeElement);
      show(screen, arena.element);
      if (hadFocus) arena.focus();
      if (game.manifest.real_time) ping();
    }
    if (unanswered && next.moves.length > unanswered.index) unanswered = null;
    if (unanswered) send(unanswered);
    signing = null;
    arena.update(next);
  }

  /**
   * @param {State} last
   * @param {number | null} seat
   */
  function showInterruption(last, seat) {
    playing.abort();
    check?.stop();
    const heading = h("h1", { tabindex: -1 }, "Called off");
    const why = h("p", { class: "muted", role: "status" }, INTERRUPTED);
    const again = rematchOffer({ game, id, seat, state: last, signal });
    show(screen, lobbyFrame(game, false, heading, why, again, wayBack(last) ?? h("a", { class: "button", href: "#/" }, "Leave")));
    say(trouble, "");
    heading.focus();
  }

  /** @param {import("./types.js").Reading & {ready_within_ms: number | null}} reading */
  function pong(reading) {
    showPause(reading);
    check?.setTimeLeft(reading);
    arena?.setClock(reading);
  }

  /** @param {{paused: boolean}} reading */
  function showPause({ paused }) {
    const text = game.manifest.real_time ? STOPPED : PAUSED;
    if (paused || trouble.textContent === text) say(trouble, paused ? text : "");
  }

  /** What the host could not store is sent again until it can, with nothing for the player to do. */
  function resendSoon() {
    ping();
    clearTimeout(resending);
    resending = setTimeout(() => {
      const message = unanswered ?? signing;
      if (message) send(message);
    }, RESEND_MS);
  }

  /** @param {{wallet: string | null}} greeting */
  function welcome(greeting) {
    if (wallet !== undefined && greeting.wallet !== wallet) return go(`match/${id}`);
    wallet = greeting.wallet;
    say(trouble, "");
    arena?.loseTouch();
  }

  /** @param {{reason: string, final: boolean}} refused */
  function refusal({ reason, final }) {
    if (final) {
      playing.abort();
      return show(screen, noMatch());
    }
    if (reason === "storage") resendSoon();
    if (reason === "storage" && (unanswered ?? signing)) return;
    unanswered = null;
    arena?.refused(reason);
  }

  /** @param {string} text */
  function down(text) {
    say(trouble, text);
    arena?.loseTouch();
  }

  const send = openConnection(game, `matches/${id}`, { signal, on: { state, welcome, refusal, pong, down } });
  const ping = () => send({ type: "ping" });
  signal.addEventListener("abort", () => playing.abort());
  return [offerPlace, screen, trouble];
}
