// A player's wait for an opponent. It belongs to the tab, so it goes on over every screen and page of the site.
// Where no screen attends to it, a bar shows it, and calls the player once there is a match.

import { callBack } from "./call-back.js";
import { openConnection } from "./connection.js";
import { h, show } from "./dom.js";
import { icon } from "./icons.js";
import { addOverlay } from "./overlays.js";
import { toast } from "./toast.js";

/**
 * @typedef {object} Wish
 * @property {string} routes The game's.
 * @property {string} route The lobby's socket, under them.
 * @property {string} title The game's.
 * @property {string} page The address of the game's page.
 * @property {string} path The screen on that page that attends to the wait.
 * @property {string} doing What the bar says while it lasts.
 * @property {string} arrival What it says once there is a match.
 * @typedef {Wish & {since: number, matchId?: string}} Wait
 * @typedef {{trouble(text: string): void, found(matchId: string): void, ended(reason: string, detail: string): void}} Attendant
 */

const [KEY, VERSION] = ["match-wait", 1];

const bar = h("aside", { "aria-label": "Your wait for a match", "aria-live": "polite", hidden: true });
/** @type {Wait | null} */
let wait = null;
/** @type {(Attendant & {routes: string, route: string}) | null} */
let screen = null;
let trouble = "";
let [waiting, ringing] = [new AbortController(), new AbortController()];

/** Takes up the wait that an earlier page of this tab began. */
export function followWait() {
  addOverlay(bar);
  addEventListener("hashchange", tell);
  addEventListener("pagehide", () => waiting.abort());
  addEventListener("pageshow", ({ persisted }) => persisted && become(stored()));
  become(stored());
}

/** It takes the place of any other wait. @param {Wish} wish */
export function startWait(wish) {
  if (!waitAt(wish.routes, wish.route)) become({ ...wish, since: Date.now() });
}

export const stopWait = () => become(null);

/** @param {string} routes @param {string} route */
export const waitAt = (routes, route) => (wait?.routes === routes && wait.route === route ? wait : null);

/**
 * A screen shows that wait in the bar's place, until `signal` aborts.
 * @param {string} routes @param {string} route @param {Attendant} attendant @param {AbortSignal} signal
 */
export function attendWait(routes, route, attendant, signal) {
  const own = (screen = { ...attendant, routes, route });
  signal.addEventListener("abort", () => {
    if (screen === own) screen = null;
    queueMicrotask(tell);
  });
  queueMicrotask(tell);
}

const attendant = () => (screen && waitAt(screen.routes, screen.route) ? screen : null);

/** @param {Wait | null} next */
function become(next) {
  waiting.abort();
  [wait, waiting, trouble] = [next, new AbortController(), ""];
  store(next);
  if (next && !next.matchId) listen(next);
  queueMicrotask(tell);
}

/** @param {Wait} current */
function listen(current) {
  /** @param {string} text */
  function troubled(text) {
    trouble = text;
    tell();
  }

  /** @param {{reason: string, detail: string, final: boolean}} refused */
  function refusal({ reason, detail, final }) {
    if (!final) return troubled(detail);
    const told = attendant();
    stopWait();
    if (told) told.ended(reason, detail);
    else toast(`You are no longer waiting for a match. ${detail}`);
  }

  openConnection(current.routes, current.route, {
    signal: waiting.signal,
    on: { refusal, welcome: () => troubled(""), down: troubled, found: ({ match_id }) => become({ ...current, matchId: match_id }) },
  });
}

function tell() {
  const [told, matchId] = [attendant(), wait?.matchId];
  if (matchId && (told || location.hash === `#/match/${matchId}`)) {
    stopWait();
    return told?.found(matchId);
  }
  told?.trouble(trouble);
  draw(told ? null : wait);
}

/** @param {Wait | null} shown */
function draw(shown) {
  const key = JSON.stringify(shown && [shown, trouble]);
  if (key === bar.dataset.drawn) return;
  bar.dataset.drawn = key;
  ringing.abort();
  ringing = new AbortController();
  bar.hidden = !shown;
  bar.className = shown ? `call ${shown.matchId ? "" : "waiting"}` : "";
  if (!shown) return show(bar);
  const { title, path, doing, arrival, matchId } = shown;
  // In a portal's frame, a whole address would open outside it.
  const page = location.href.split("#")[0] === shown.page ? "" : shown.page;
  show(
    bar,
    h("p", null, h("strong", null, matchId ? arrival : doing), h("small", null, trouble || h("bdi", null, title))),
    matchId
      ? h("a", { class: "button slim primary", href: `${page}#/match/${matchId}` }, "Play")
      : h("a", { class: "button slim", href: `${page}#/${path}` }, "Show"),
    h("button", { class: "icon-button", "aria-label": matchId ? "Hide this call" : "Stop waiting", onclick: stopWait }, icon("close")),
  );
  if (matchId) callBack(arrival, ringing.signal);
}

/** @returns {Wait | null} */
function stored() {
  try {
    const entry = JSON.parse(sessionStorage.getItem(KEY) ?? "null");
    return entry?.version === VERSION ? entry.value : null;
  } catch {
    return null;
  }
}

/** @param {Wait | null} value */
function store(value) {
  try {
    if (value) sessionStorage.setItem(KEY, JSON.stringify({ version: VERSION, value }));
    else sessionStorage.removeItem(KEY);
  } catch {
    // With storage off, the wait lasts as long as this page.
  }
}
