// The screen of a match between people, for a player or a watcher: its ready check, its play, or why it is off.

import { openConnection } from "../../ui/connection.js";
import { h, show } from "../../ui/dom.js";
import { playerName } from "../../ui/player.js";
import { go } from "../../ui/router.js";
import { LiveMatch } from "./live-match.js";
import { wayBack } from "./origins.js";
import { deadEnd, idIn, lobbyFrame, say } from "./parts.js";
import { ReadyCheck, hasStarted } from "./ready-check.js";
import { rematchOffer } from "./rematch.js";
import { seatOffer } from "./seat-offer.js";
import { onceLoaded, present } from "./stage.js";

/** @typedef {import("./types.js").State} State */

const PAUSED = "The site has trouble just now, so the clock stands still.";
const STOPPED = "The site cannot save just now. A match that this interrupts is called off, unrated.";
const INTERRUPTED = "This site had an outage during the match. That is no player's fault, so nothing was rated.";

/** @param {import("./types.js").PageGame} game @param {import("./types.js").Visit} visit */
export function matchScreen(game, { argument, signal }) {
  const noMatch = () => game.wrap(deadEnd(game, "No match here", "No match has this link. It may have been cut short."));
  const id = idIn(argument) ?? "";
  if (!id) return noMatch();
  const screen = h("div", null, game.wrap(h("h1", { class: "eyebrow centre" }, "Joining the match…")));
  const trouble = h("p", { class: "notice floating", role: "status" });
  const offerPlace = h("div");
  const playing = new AbortController();
  /** @type {ReturnType<typeof seatOffer> | null} */
  let offer = null;
  /** @type {string | null | undefined} */
  let wallet;
  /** @type {ReadyCheck | null} */
  let check = null;
  /** @type {LiveMatch | null} */
  let match = null;
  /** @type {import("./types.js").Meeting | null} */
  let meeting = null;

  /** @param {Partial<import("./types.js").Meeting>} news */
  function note(news) {
    if (meeting) Object.assign(meeting, news).changes.dispatchEvent(new Event("change"));
  }

  /** @param {State} news */
  function state(news) {
    const next = { ...news, moves: [...(meeting?.state.moves ?? []).slice(0, news.moves_from), ...news.moves] };
    meeting ??= { game, id, send, state: next, rematch: null, connected: true, changes: new EventTarget() };
    note({ state: next, connected: true });
    if (next.seat === null && !offer) show(offerPlace, (offer = seatOffer(next.players, signal)).element);
    offer?.update(next);
    showPause(next);
    if (next.interrupted || next.aborted_by !== null) return showCalledOff(meeting);
    if (!check && !hasStarted(next)) {
      check = new ReadyCheck(game, { state: next, seat: next.seat, send, signal });
      show(screen, game.wrap(check.element));
    }
    check?.update(next);
    if (match) match.update(next);
    else if (hasStarted(next)) begin(new LiveMatch(meeting, next, playing.signal));
  }

  /** @param {LiveMatch} begun */
  function begin(begun) {
    [check, match] = [null, begun];
    const takesFocus = screen.matches(":focus-within");
    show(screen, onceLoaded(game, playing.signal, () => begun.loadRules(), () => present(begun, takesFocus)));
    if (game.manifest.real_time) ping();
  }

  /** @param {import("./types.js").Meeting} off */
  function showCalledOff(off) {
    if (playing.signal.aborted) return;
    playing.abort();
    check?.stop();
    const { aborted_by, seat, players } = off.state;
    const why = aborted_by === null ? INTERRUPTED : `${aborted_by === seat ? "You" : playerName(players[aborted_by])} aborted the match. Nothing was rated.`;
    const heading = h("h1", { tabindex: -1 }, aborted_by === null ? "Called off" : "Aborted");
    const leave = wayBack(off.state) ?? h("a", { class: "button", href: "#/" }, "Leave");
    show(screen, game.wrap(lobbyFrame(game, false, heading, h("p", { class: "muted", role: "status" }, why), rematchOffer(off, signal), leave)));
    say(trouble, "");
    heading.focus();
  }

  /** @param {import("./types.js").Reading & {ready_within_ms: number | null}} reading */
  function pong(reading) {
    showPause(reading);
    check?.setTimeLeft(reading);
    match?.setClock(reading);
    if (!match?.outcome) match?.announce();
  }

  /** @param {{paused: boolean}} reading */
  function showPause({ paused }) {
    const text = game.manifest.real_time ? STOPPED : PAUSED;
    const matters = paused && ["ready_check", "playing"].includes(meeting?.state.status ?? "");
    if (matters || trouble.textContent === text) say(trouble, matters ? text : "");
  }

  /** @param {{wallet: string | null}} greeting */
  function welcome(greeting) {
    if (wallet !== undefined && greeting.wallet !== wallet) return go(`match/${id}`);
    wallet = greeting.wallet;
    down("");
  }

  /** @param {{reason: string, final: boolean}} refused */
  function refusal(refused) {
    if (refused.final) {
      playing.abort();
      return show(screen, noMatch());
    }
    // The answer says whether the clock stands still.
    if (["storage", "verifier"].includes(refused.reason)) ping();
    match?.refused(refused);
  }

  /** Until the next state, the page knows neither what the other has done nor who is there. @param {string} text */
  function down(text) {
    say(trouble, text);
    note({ connected: false });
    match?.loseTouch();
  }

  const send = openConnection(game.routes, `matches/${id}`, {
    signal,
    realTime: game.manifest.real_time,
    hello: { stays: true },
    on: { state, welcome, refusal, pong, down, rematch: (rematch) => note({ rematch }) },
  });
  const ping = () => send({ type: "ping" });
  signal.addEventListener("abort", () => playing.abort());
  return [game.wrap(offerPlace), screen, game.isolate?.(trouble) ?? trouble];
}
