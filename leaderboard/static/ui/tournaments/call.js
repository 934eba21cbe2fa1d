// Calls the player to a check-in or to their match, over whichever screen they are on.

import { callBack } from "../call-back.js";
import { allowSound } from "../sound.js";
import { currentSigner, onSignerChange } from "../account.js";
import { getJson } from "../api.js";
import { h, show } from "../dom.js";
import { loadGames } from "../games.js";
import { icon } from "../icons.js";
import { addOverlay } from "../overlays.js";
import { onPassChange, passWallet } from "../pass.js";
import { playerName } from "../player.js";
import { followWait } from "../wait.js";
import { gameUrl, tournamentUrl } from "./games.js";
import { roundName, titleOf } from "./wording.js";

/** @typedef {import("./types.js").Part} Part */
/** @typedef {{heading: string, detail: string, label: string, href: string, tournament: string}} Call */

const SOON_MS = 3000;
const IDLE_MS = 60_000;

const bar = h("aside", { class: "call tournament-call", "aria-label": "Tournament call", "aria-live": "assertive" });
/** @type {Set<string>} */
const dismissed = new Set();
/** @type {Call[]} */
let calls = [];
let [asked, timer, drawn] = [0, 0, ""];
let ringing = new AbortController();

/** Call it before the page's router starts, so that a call has ended when a match's own begins. */
export function followCalls() {
  if (bar.isConnected) return;
  addOverlay(bar);
  followWait();
  onSignerChange(refreshCalls);
  onPassChange(refreshCalls);
  addEventListener("hashchange", draw);
  addEventListener("online", refreshCalls);
  document.addEventListener("visibilitychange", () => document.hidden || refreshCalls());
  refreshCalls();
}

/** It goes on asking in a hidden tab, which is where a call is needed most. */
export async function refreshCalls() {
  clearTimeout(timer);
  const number = ++asked;
  const wallet = currentSigner()?.address ?? passWallet();
  const answer = wallet ? await partsOf(wallet).catch(() => null) : { parts: [], now: 0 };
  if (number !== asked) return;
  if (answer) {
    const { parts, now } = answer;
    calls = [...parts.flatMap(matchCall), ...parts.flatMap((part) => checkInCall(part, now))];
    if (parts.length) addEventListener("click", allowSound, { once: true });
    draw();
  }
  const isIdle = answer?.parts.every(({ tournament }) => tournament.check_in_at > answer.now + IDLE_MS);
  if (wallet) timer = setTimeout(refreshCalls, isIdle ? IDLE_MS : SOON_MS);
}

/** @param {string} wallet @returns {Promise<{parts: Part[], now: number}>} */
async function partsOf(wallet) {
  const answer = await getJson(`/api/tournaments/players/${wallet}/calls`);
  if (answer.parts.length) await loadGames();
  return answer;
}

/** @param {Part} part @returns {Call[]} */
function matchCall({ tournament, pairing, opponent }) {
  if (!pairing || !opponent) return [];
  const detail = `${titleOf(tournament)} · ${roundName(tournament, pairing.round)}`;
  const page = tournamentUrl(tournament.id);
  if (pairing.stage === "waiting") return [{ heading: `Next you play ${playerName(opponent)}`, detail, label: "See", href: page, tournament: page }];
  const heading = pairing.stage === "called" ? `${playerName(opponent)} is your opponent. Come now` : "Your match is under way";
  return [{ heading, detail, label: "Play", href: gameUrl(tournament, "match", pairing.match_id), tournament: page }];
}

/** @param {Part} part @param {number} now @returns {Call[]} */
function checkInCall({ tournament, status }, now) {
  if (status !== "signed_up" || now < tournament.check_in_at) return [];
  const page = tournamentUrl(tournament.id);
  return [{ heading: "The check-in is open", detail: titleOf(tournament), label: "Check in", href: page, tournament: page }];
}

/** @param {Call} call */
const keyOf = ({ heading, href }) => `${heading} ${href}`;

/** @param {string} href */
const isOnShow = (href) => new URL(href).hash === location.hash;

function draw() {
  const call = calls.find((each) => !dismissed.has(keyOf(each)) && !isOnShow(each.href));
  const key = call ? keyOf(call) : "";
  // The tournament's own page shows the call itself, so there it only rings.
  bar.hidden = Boolean(call && isOnShow(call.tournament));
  if (key === drawn) return;
  drawn = key;
  ringing.abort();
  ringing = new AbortController();
  show(bar, call && content(call));
  if (call) callBack(call.heading, ringing.signal);
}

/** @param {Call} call */
function content(call) {
  function dismiss() {
    dismissed.add(keyOf(call));
    draw();
  }
  return [
    h("p", null, h("strong", null, call.heading), h("small", null, h("bdi", null, call.detail))),
    h("a", { class: "button slim primary", href: call.href }, call.label),
    h("button", { class: "icon-button", "aria-label": "Hide this call", onclick: dismiss }, icon("close")),
  ];
}
