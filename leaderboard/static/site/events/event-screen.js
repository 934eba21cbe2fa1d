// One event: coming, running, closing or finished.

import { backToAll, clock, heading, howItWorks, phaseLine } from "../competitions/page.js";
import { ask, eventUrl, pathOf } from "../competitions/requests.js";
import { watched } from "../competitions/watched.js";
import { localTime } from "../competitions/wording.js";
import { emblem } from "../emblem.js";
import { howTiesGo, rowFigures } from "../../sdk/figures.js";
import { trustNote } from "../../sdk/trust.js";
import { formatScore } from "../../sdk/wording.js";
import { currentSigner } from "../../ui/account.js";
import { h } from "../../ui/dom.js";
import { gameNamed, playUrl, replayUrl } from "../../ui/games.js";
import { icon } from "../../ui/icons.js";
import { ranking } from "../../ui/ranking.js";
import { replayPath } from "../../ui/replay-links.js";
import { reportEventButton } from "../../ui/report.js";
import { copyText, shareLink } from "../../ui/share.js";
import { sideBySide } from "./challenge.js";
import { momentsOf, pagedEvents } from "./lists.js";
import { eventControls } from "./maker.js";
import { dayOf, optionsOf, resultInWords, tries } from "./wording.js";

/** @typedef {import("./types.js").SiteEvent} SiteEvent */
/** @typedef {import("./types.js").Game} Game */

const BOARD_REFRESH_MS = 15_000;
const KINDS = { daily: "Daily challenge", community: "Community event", challenge: "Challenge" };

/** @param {import("./types.js").Asked} asked */
export function eventScreen({ argument, signal }) {
  const board = keptPart(signal);
  const pastDays = keptPart(signal);

  /** @param {SiteEvent} event */
  function draw(event) {
    const game = gameNamed(event.game);
    if (!game) return [h("h1", null, h("bdi", null, event.title)), h("p", { class: "notice" }, "Its game is no longer on this site.")];
    const hasTable = !["coming", "cancelled"].includes(event.phase);
    const eyebrow = event.kind === "daily" ? dayOf(event) : KINDS[event.kind];
    const isMaker = event.maker !== null && event.maker.wallet === currentSigner()?.address;
    return h(
      "div",
      { class: "columns" },
      h(
        "div",
        { class: "stack" },
        heading({ emblem: emblem(game), eyebrow, title: event.title, facts: [game.title, ...optionsOf(event), tries(event.tries)] }),
        event.to_beat && sideBySide(event, event.to_beat, game),
        status(event, game, isMaker),
        event.you && hasTable && yourPart(event, game, event.you),
        sharing(event, game, isMaker),
        isMaker && eventControls(event, game, screen.refresh),
        !isMaker && event.kind === "community" && reportEventButton(event.id),
      ),
      h(
        "div",
        { class: "stack" },
        hasTable && board([event.phase, event.players, event.leader], (until) => table(event, game, until)),
        howItWorks(rulesOf(event, game), event.kind === "community" ? event.maker : null),
        event.kind === "daily" && pastDays(game.name, (until) => earlierDays(game, until)),
      ),
    );
  }

  const load = () => ask(pathOf("event", argument));
  const screen = watched({ load, draw, moments: (event) => momentsOf([event]), heading: "Event", signal });
  return [screen.element, backToAll("event")];
}

/** Today's challenge of a game, at an address that never changes. @param {import("./types.js").Asked} asked */
export function dailyScreen({ argument, signal }) {
  /** @param {{dailies: SiteEvent[]}} today */
  function draw({ dailies }) {
    const daily = dailies.find(({ game }) => game === argument || game.split("/")[0] === argument);
    location.replace(daily ? `#/event/${daily.id}` : "#/events");
  }
  return watched({ load: () => ask("/api/events/today"), draw, heading: KINDS.daily, signal }).element;
}

/** A part that loads for itself, and is made anew only when its key changes. @param {AbortSignal} signal */
function keptPart(signal) {
  /** @type {{key: string, made: unknown, ending: AbortController} | undefined} */
  let kept;
  signal.addEventListener("abort", () => kept?.ending.abort());
  return (/** @type {unknown} */ depends, /** @type {(until: AbortSignal) => unknown} */ make) => {
    const key = JSON.stringify(depends);
    if (kept?.key !== key) {
      kept?.ending.abort();
      const ending = new AbortController();
      kept = { key, made: make(ending.signal), ending };
    }
    return kept.made;
  };
}

/** @param {SiteEvent} event @param {Game} game @param {boolean} isMaker */
function status(event, game, isMaker) {
  const { phase, kind } = event;
  const closesAt = Math.max(event.ends_at, event.last_ticket_expires_at ?? 0);
  return h(
    "section",
    { class: "panel stack", "aria-label": "When" },
    phaseLine(phase, phase === "coming" ? clock("Starts in", event.starts_at) : phase === "running" && clock("Ends in", event.ends_at)),
    phase === "cancelled"
      ? h("p", null, "This event was called off, so it has no result.")
      : h("p", { class: "muted small" }, `From ${localTime(event.starts_at)} to ${localTime(event.ends_at)}`),
    phase === "closing" &&
      h(
        "p",
        null,
        `No new try can start. The table is final once every round is counted, soon after ${localTime(closesAt)}. `,
        stillToPost(event, game),
      ),
    phase === "running" && !(isMaker && kind === "challenge") && playButton(event, game),
    kind === "daily" && phase !== "running" && !game.archived && h("a", { class: "button", href: `#/daily/${game.name}` }, "Today's challenge"),
  );
}

/** @param {SiteEvent} event @param {Game} game */
function playButton(event, game) {
  const { id, you } = event;
  if (you?.removed) return null;
  if (game.archived) return h("p", { class: "notice" }, "This game is archived, so no new try can start.");
  if (!game.page) return h("p", { class: "notice" }, "This game has no page on this site.");
  const href = `${playUrl(game)}?event=${id}`;
  if (!you || you.tries_left > 0) return h("a", { class: "button primary", href }, icon("play"), "Play");
  return h("p", { class: "notice" }, "You have used all your tries. ", stillToPost(event, game));
}

/** The game's page keeps such a round. @param {SiteEvent} event @param {Game} game */
const stillToPost = ({ you }, game) =>
  you?.scores.includes(null) && h("a", { href: playUrl(game) }, "Look for a round that is still to post.");

/** @param {SiteEvent} event @param {Game} game @param {import("./types.js").Part} you */
function yourPart(event, game, you) {
  if (you.removed) return h("p", { class: "notice bad" }, "You were removed from this event.");
  if (!you.scores.length && !you.streak && !you.given_back) return null;
  const isRunning = event.phase === "running";
  const figure = (/** @type {string} */ label, /** @type {unknown} */ value) => h("div", null, h("dt", null, label), h("dd", null, value));
  return h(
    "section",
    { class: "panel stack tight", "aria-label": "Your part" },
    h(
      "dl",
      { class: "event-figures" },
      you.rank !== null && figure("Your place", `#${you.rank.toLocaleString()} of ${event.players.toLocaleString()}`),
      isRunning && figure("Tries left", you.tries_left),
      you.streak !== null && figure("Day streak", you.streak),
    ),
    you.scores.length > 0 &&
      h(
        "ol",
        { class: "event-tries", "aria-label": "Your tries" },
        you.scores.map((score) =>
          h("li", { class: score === you.best?.score && "best" }, score === null ? "No score" : formatScore(game, score)),
        ),
      ),
    you.given_back > 0 && h("p", { class: "muted small" }, `Given back after a fault of ours: ${tries(you.given_back)}.`),
  );
}

/** @param {SiteEvent} event @param {Game} game @param {boolean} isMaker */
function sharing(event, game, isMaker) {
  if (event.phase === "cancelled") return null;
  const { you } = event;
  const url = eventUrl(event.id);
  /** @param {string} text */
  async function shareResult(text) {
    try {
      await navigator.share({ text });
    } catch (error) {
      if (/** @type {Error} */ (error).name !== "AbortError") await copyText(text, "Result");
    }
  }
  const toSend = isMaker && event.kind === "challenge";
  return h(
    "div",
    { class: "row fill" },
    you?.best &&
      h("button", { class: "button slim", onclick: () => shareResult(`${resultInWords(event, game, you)}\n${url}`) }, icon("trophy"), "Share result"),
    h("button", { class: toSend ? "button primary" : "button slim", onclick: () => shareLink(url, event.title) }, icon("share"), toSend ? "Send the link" : "Share link"),
  );
}

/** @param {SiteEvent} event @param {Game} game @param {AbortSignal} signal */
const table = (event, game, signal) => [
  h("h2", null, event.kind === "challenge" ? "Answers" : event.phase === "finished" ? "Final table" : "The table so far"),
  event.players === 0 && event.phase === "finished"
    ? h("p", { class: "panel muted centre" }, "No score stands on it.")
    : ranking({
        route: `/api/events/${event.id}/board`,
        ...rowFigures(game),
        replayHref: (ticketId) => (event.open_to_view ? replayUrl(game, replayPath(ticketId, event.listed ? null : event.id)) : null),
        download: event.open_to_view,
        refreshMs: event.phase === "finished" ? undefined : BOARD_REFRESH_MS,
        signal,
      }),
  trustNote(game),
];

/** @param {SiteEvent} event @param {Game} game */
const rulesOf = (event, game) => [
  `A try is spent as it starts, and your ${game.best === "low" ? "lowest" : "highest"} score stands.`,
  howTiesGo(game),
  fairness(event, game),
  !event.open_to_view && "Replays open once the table is final.",
  event.seed !== null && `Its seed is ${event.seed}.`,
  !event.listed && "It is not listed: anybody with the link can see it and play.",
];

/** @param {SiteEvent} event @param {Game} game */
function fairness({ kind, in_a_room, shared_secret }, game) {
  if (shared_secret) return "Everybody has the same secret, which is shown once the table is final. A player could pass it on, or learn it with a second key, and we cannot tell.";
  if (game.hidden) return "Each try has a secret of its own. A second key would get more tries, and we cannot tell.";
  if (kind === "challenge") return "Every answer is played on the seed of the round to beat, which anybody can watch first.";
  if (in_a_room) return "Everybody plays the same room. Whoever has its code can practise in it.";
  return "Everybody plays the same seed. A second key could practise on it, and we cannot tell.";
}

/** @param {Game} game @param {AbortSignal} signal */
const earlierDays = (game, signal) => [
  h("h2", { class: "eyebrow" }, "Past days"),
  pagedEvents((page) => ask(`/api/games/${game.name}/dailies`, { page }), "No earlier day has been played.", signal),
];
