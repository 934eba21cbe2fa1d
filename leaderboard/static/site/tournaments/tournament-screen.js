// One tournament, from its sign-up to its podium.

import { ask, siteNow } from "../events/requests.js";
import { watched } from "../events/watched.js";
import { countdown, counted, localTime } from "../events/wording.js";
import { currentSigner } from "../../ui/account.js";
import { h } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { passWallet } from "../../ui/pass.js";
import { playerCard } from "../../ui/player.js";
import { reportEventButton } from "../../ui/report.js";
import { shareLink } from "../../ui/share.js";
import { bracket, roundBoards } from "./boards.js";
import { refreshCalls } from "../../ui/tournaments/call.js";
import { tournamentUrl } from "../../ui/tournaments/games.js";
import { emblemOf } from "./lists.js";
import { makerControls } from "./maker.js";
import { OwnPart } from "./own-part.js";
import { podium, signedUp, table } from "./standings.js";
import { PHASES, kindOf, progress, rulesOf, titleOf } from "../../ui/tournaments/wording.js";

/** @typedef {import("../../ui/tournaments/types.js").Tournament} Tournament */
/** @typedef {"standings" | "boards"} Tab */
/** @typedef {{tournament: Tournament, round: number, pairings: import("../../ui/tournaments/types.js").Pairing[], tab: Tab, me?: string}} Shown */

const REFRESH_MS = 2500;
const ROUNDS_OF_A_BRACKET = 3;
const NO_PODIUM = "It has no podium, since too few games were played for an honour.";
const ENDINGS = { cancelled: "It was cancelled, so it has no podium.", too_few: "Fewer than two players had checked in at the start." };

/** @param {import("../events/types.js").Asked} asked */
export function tournamentScreen({ argument, signal }) {
  const path = `/api/tournaments/${encodeURIComponent(argument || "-")}`;
  /** @type {{round?: number, tab?: Tab}} What the visitor has chosen to look at. */
  const chosen = {};
  /** @type {Map<string, Tournament>} The latest answer for each round that was asked for. */
  const known = new Map();
  let scrolled = 0;
  const ownPart = new OwnPart(changed);

  /** @param {string} round @returns {Promise<Tournament>} */
  async function latest(round) {
    const before = known.get(round);
    const answer = await ask(path, { round, known: before?.stamp ?? "" });
    const tournament = before && !answer.id ? before : answer;
    known.set(round, tournament);
    return tournament;
  }

  /** `passed` has the screen drawn anew as the check-in opens, and at the start. @returns {Promise<Shown & {passed: boolean[]}>} */
  async function load() {
    const tournament = await latest("");
    const isSwiss = tournament.format === "swiss";
    const round = chosen.round ?? (isSwiss ? tournament.round : firstOfTheBracket(tournament));
    const { pairings } = isSwiss && round !== tournament.round ? await latest(`${round}`) : tournament;
    const tab = chosen.tab ?? (isSwiss ? "standings" : "boards");
    const passed = [tournament.check_in_at, tournament.starts_at].map((atMs) => siteNow() >= atMs);
    return { tournament, round, pairings, tab, me: currentSigner()?.address ?? passWallet() ?? undefined, passed };
  }

  function changed() {
    screen.refresh();
    refreshCalls();
  }

  /** @param {typeof chosen} choice */
  function choose(choice) {
    Object.assign(chosen, choice);
    screen.refresh();
  }

  /** @param {string} label @param {boolean} current @param {typeof chosen} choice */
  const chooser = (label, current, choice) =>
    h("button", { "aria-current": current && "true", onclick: () => choose(choice) }, label);

  /** @param {Shown} shown */
  function play({ tournament, round, pairings, tab, me }) {
    const isSwiss = tournament.format === "swiss";
    const tabs = [chooser("Standings", tab === "standings", { tab: "standings" }), chooser(isSwiss ? "Boards" : "Bracket", tab === "boards", { tab: "boards" })];
    // Whoever chooses a Swiss's latest round goes on to the next with it.
    const toRound = (/** @type {number} */ number) => chooser(`${number}`, number === round, { round: isSwiss && number === tournament.round ? undefined : number });
    const rounds = Array.from({ length: tournament.round }, (_, index) => toRound(index + 1));
    const hasChoice = isSwiss ? rounds.length > 1 : Number(tournament.rounds) > ROUNDS_OF_A_BRACKET && rounds.length > 1;
    return [
      h("h2", { class: "spoken" }, "Results"),
      h("nav", { class: "segments", "aria-label": "Results" }, isSwiss ? tabs : tabs.reverse()),
      tab === "standings" && table(tournament, me),
      tab === "boards" && [
        hasChoice && h("nav", { class: "segments rounds", "aria-label": "Round" }, h("span", null, isSwiss ? "Round" : "From round"), rounds),
        isSwiss ? roundBoards(tournament, pairings, me) : keepingItsScroll(bracket(tournament, round, me)),
      ],
    ];
  }

  /** @param {HTMLElement} element */
  function keepingItsScroll(element) {
    element.onscroll = () => element.isConnected && (scrolled = element.scrollLeft);
    queueMicrotask(() => (element.scrollLeft = scrolled));
    return element;
  }

  /** @param {Shown} shown */
  function draw(shown) {
    const { tournament, me } = shown;
    const share = () => shareLink(tournamentUrl(tournament.id), titleOf(tournament));
    return h(
      "div",
      { class: "columns tournament" },
      h(
        "div",
        { class: "stack" },
        heading(tournament),
        podium(tournament) || (tournament.phase === "finished" && tournament.title !== null && h("p", { class: "notice" }, NO_PODIUM)),
        h("section", { class: "panel stack", "aria-label": "Status" }, status(tournament), ownPart.draw(tournament, me)),
        h("button", { class: "button slim", onclick: share }, icon("share"), "Share"),
        me && tournament.maker?.wallet === me && makerControls(tournament, changed),
        tournament.maker && tournament.maker.wallet !== me && reportEventButton(tournament.id),
      ),
      h("div", { class: "stack" }, tournament.round ? play(shown) : signedUp(tournament, me), howItWorks(tournament)),
    );
  }

  const screen = watched({ load, draw, heading: "Tournament", refreshMs: REFRESH_MS, signal });
  return [screen.element, h("a", { class: "quiet-link all-events", href: "#/tournaments" }, icon("back"), "All tournaments")];
}

/** The round that is being played, and at the end the last few. @param {Tournament} tournament */
const firstOfTheBracket = ({ round, rounds }) => Math.max(1, Math.min(round, Number(rounds) - ROUNDS_OF_A_BRACKET + 1));

/** @param {Tournament} tournament */
const heading = (tournament) =>
  h(
    "header",
    { class: "game-heading" },
    emblemOf(tournament),
    h(
      "div",
      null,
      h("p", { class: "eyebrow" }, "Tournament"),
      h("h1", null, h("bdi", null, titleOf(tournament))),
      h("p", { class: "muted small" }, `${kindOf(tournament)} · ${counted(tournament.players, "players")}`),
    ),
  );

/** @param {Tournament} tournament */
function status(tournament) {
  const { phase, starts_at, unverified } = tournament;
  const untilTheStart = () => (siteNow() < starts_at ? [h("small", null, "Starts in"), " ", countdown(starts_at)] : "About to start");
  const figure = phase === "coming" ? untilTheStart() : phase === "running" && progress(tournament);
  return [
    h("div", { class: "spread wrapping" }, h("strong", { class: `phase ${phase}` }, PHASES[phase]), figure && h("p", { class: "event-clock" }, figure)),
    phase !== "running" && h("p", { class: "muted small" }, localTime(starts_at)),
    (phase === "cancelled" || phase === "too_few") && h("p", null, ENDINGS[phase]),
    unverified > 0 && h("p", { class: "muted small" }, `Unverified results: ${unverified}. Each counts as this site timed it, and is verified once a player has signed it.`),
  ];
}

/** @param {Tournament} tournament */
const howItWorks = (tournament) =>
  h(
    "section",
    { class: "panel stack tight" },
    h("h2", { class: "eyebrow" }, "How it works"),
    h("ul", { class: "event-notes muted small" }, rulesOf(tournament).map((rule) => h("li", null, rule))),
    tournament.maker && [h("h2", { class: "eyebrow" }, "Made by"), playerCard(tournament.maker)],
  );
