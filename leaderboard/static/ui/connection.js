// A WebSocket to the host that comes back by itself after a drop, a restart or a phone's sleep.
// It speaks for whoever holds this browser's pass, and follows that as it changes in any tab.

import { getJson, openSocket } from "./api.js";
import { forgetPass, onPassChange, passKey } from "./pass.js";

const PING_MS = 4000;
const REAL_TIME_PING_MS = 2000;
const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 4000;
/** This many sockets in a row that fail to open, each just after a plain request got through, are no accident. */
const BLOCKED_AFTER = 2;

const DOWN = "No connection to the site. Reconnecting…";
const FLOODING = "Too much is coming from this player or network at once. Trying again shortly…";
const BLOCKED =
  "The site answers, but a proxy or this network blocks the live connection (WebSocket) that a match needs. " +
  "Try another network, or tell whoever runs the site.";

/**
 * `on` maps each type of message to its handler, and `on.down` gets a sentence on a lost connection.
 * Gives `send`, which drops a message while the connection is down.
 * `hello` has more fields for the greeting.
 * @param {string} routes A game's.
 * @param {string} route
 * @param {{on: Record<string, (message: any) => void>, signal: AbortSignal, hello?: object, realTime?: boolean}} options
 */
export function openConnection(routes, route, { on, signal, hello, realTime = false }) {
  const path = `${routes}/${route}`;
  /** @type {WebSocket | null} */
  let socket = null;
  /** @type {string | null} */
  let shownKey = null;
  /** @type {string | null} Why the host is closing this socket, if it has said. */
  let turnedAway = null;
  let [opened, welcomed, heard, siteAnswers, ended] = [false, false, false, false, false];
  let [pauseMs, suspectFailures, retry] = [FIRST_PAUSE_MS, 0, 0];
  /** @type {number | null} When the oldest ping that has no answer was sent. */
  let pingedAt = null;
  /** @type {WebSocket | null} It takes the place of the socket, whose process is stopping, once it is open. */
  let spare = null;

  /** @param {{type: string, [field: string]: unknown}} message */
  function send(message) {
    if (socket?.readyState !== WebSocket.OPEN) return;
    if (message.type === "ping") pingedAt ??= performance.now();
    socket.send(JSON.stringify(message));
  }

  /** @param {WebSocket} next */
  function connect(next = openSocket(path)) {
    hangUp();
    [opened, welcomed, heard, turnedAway, pingedAt] = [false, false, true, null, null];
    const suspect = siteAnswers;
    socket = next;
    socket.onopen = greet;
    socket.onclose = () => reconnect(suspect);
    socket.onmessage = ({ data }) => receive(JSON.parse(data));
  }

  /** The host asks again for as long as we stay, so a try that fails is repeated. */
  function moveOver() {
    if (spare) return;
    const next = (spare = openSocket(path));
    next.onclose = () => (spare = null);
    next.onopen = () => {
      spare = null;
      connect(next);
      greet();
    };
  }

  function greet() {
    [opened, siteAnswers, suspectFailures, shownKey] = [true, false, 0, passKey()];
    send({ type: "hello", pass_key: shownKey, movable: true, ...hello });
  }

  /** @param {{type: string, final: boolean, wallet?: string | null, reason?: string, detail: string, tripMs?: number}} message */
  function receive(message) {
    heard = true;
    if (message.final) end();
    if (message.type === "leaving") return moveOver();
    if (message.type === "pong" && pingedAt !== null) [message.tripMs, pingedAt] = [performance.now() - pingedAt, null];
    if (message.type === "welcome") [welcomed, pauseMs] = [true, FIRST_PAUSE_MS];
    if (message.wallet === null || message.reason === "no_pass") dropRefusedPass();
    if (message.reason === "flooding") turnedAway = FLOODING;
    else if (welcomed || message.final) on[message.type]?.(message);
    else if (message.reason !== "bad_message") turnedAway = message.detail;
  }

  function dropRefusedPass() {
    if (shownKey === null || shownKey !== passKey()) return;
    shownKey = null;
    forgetPass();
  }

  function hangUp() {
    clearTimeout(retry);
    if (spare) spare.onclose = null;
    spare?.close();
    spare = null;
    if (!socket) return;
    socket.onclose = socket.onmessage = null;
    socket.close();
    socket = null;
  }

  /** @param {boolean} suspect Whether the site was answering plain requests as this socket was tried. */
  function reconnect(suspect) {
    hangUp();
    if (!opened) lookForABlock(suspect);
    on.down(turnedAway ?? (suspectFailures >= BLOCKED_AFTER ? BLOCKED : DOWN));
    retry = setTimeout(() => connect(), pauseMs * (0.5 + Math.random()));
    pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS);
  }

  /** @param {boolean} suspect */
  async function lookForABlock(suspect) {
    // A proxy may refuse the upgrade outright. Asking with none puts the cause in the site's log all the same.
    if (suspect && ++suspectFailures === BLOCKED_AFTER) getJson(path).catch(() => {});
    const answer = await getJson(`${routes}/matches`).catch(() => null);
    siteAnswers = answer !== null && !opened;
    if (!siteAnswers) suspectFailures = 0;
  }

  // A socket that a sleeping phone or a change of network has cut can look open for minutes.
  const pinging = setInterval(() => {
    if (socket && !heard) return reconnect(siteAnswers);
    heard = false;
    send({ type: "ping" });
  }, realTime ? REAL_TIME_PING_MS : PING_MS);

  function wake() {
    if (ended || document.hidden) return;
    if (socket) send({ type: "ping" });
    else connect();
  }

  const stopFollowingPass = onPassChange(() => socket && opened && passKey() !== shownKey && connect());

  function end() {
    ended = true;
    clearInterval(pinging);
    stopFollowingPass();
    hangUp();
  }

  document.addEventListener("visibilitychange", wake, { signal });
  addEventListener("online", wake, { signal });
  addEventListener("offline", () => ended || reconnect(false), { signal });
  signal.addEventListener("abort", end);
  if (signal.aborted) end();
  else connect();
  return send;
}
