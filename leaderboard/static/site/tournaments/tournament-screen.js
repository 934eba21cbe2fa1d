// One tournament, from its sign-up to its podium.

import { makerControls } from "../competitions/maker.js";
import { backToAll, clock, heading, howItWorks, phaseLine } from "../competitions/page.js";
import { ask, pathOf, siteNow } from "../competitions/requests.js";
import { watched } from "../competitions/watched.js";
import { localTime } from "../competitions/wording.js";
import { emblem } from "../emblem.js";
import { currentSigner } from "../../ui/account.js";
import { h } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { passWallet } from "../../ui/pass.js";
import { reportEventButton } from "../../ui/report.js";
import { shareLink } from "../../ui/share.js";
import { bracket, roundBoards } from "./boards.js";
import { refreshCalls } from "../../ui/tournaments/call.js";
import { gameOf, tournamentUrl } from "../../ui/tournaments/games.js";
import { factsOf } from "./lists.js";
import { OwnPart } from "./own-part.js";
import { podium, signedUp, table } from "./standings.js";
import { progress, rulesOf, titleOf } from "../../ui/tournaments/wording.js";

/** @typedef {import("../../ui/tournaments/types.js").Tournament} Tournament */
/** @typedef {"standings" | "boards"} Tab */
/** @typedef {{tournament: Tournament, round: number, pairings: import("../../ui/tournaments/types.js").Pairing[], tab: Tab, me?: string}} Shown */

const REFRESH_MS = 2500;
const ROUNDS_OF_A_BRACKET = 3;
const NO_PODIUM = "It has no podium, since too few games were played for an honour.";
const ENDINGS = { cancelled: "It was cancelled, so it has no podium.", too_few: "Fewer than two players had checked in at the start." };

/** @param {import("../competitions/types.js").Asked} asked */
export function tournamentScreen({ argument, signal }) {
  const path = pathOf("tournament", argument);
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
        heading({ emblem: emblem(gameOf(tournament)), eyebrow: "Tournament", title: titleOf(tournament), facts: factsOf(tournament) }),
        podium(tournament) || (tournament.phase === "finished" && tournament.title !== null && h("p", { class: "notice" }, NO_PODIUM)),
        h("section", { class: "panel stack", "aria-label": "Status" }, status(tournament), ownPart.draw(tournament, me)),
        h("button", { class: "button slim", onclick: share }, icon("share"), "Share"),
        me && tournament.maker?.wallet === me && tournamentControls(tournament, changed),
        tournament.maker && tournament.maker.wallet !== me && reportEventButton(tournament.id),
      ),
      h("div", { class: "stack" }, tournament.round ? play(shown) : signedUp(tournament, me), howItWorks(rulesOf(tournament), tournament.maker)),
    );
  }

  const screen = watched({ load, draw, heading: "Tournament", refreshMs: REFRESH_MS, signal });
  return [screen.element, backToAll("tournament")];
}

/** The round that is being played, and at the end the last few. @param {Tournament} tournament */
const firstOfTheBracket = ({ round, rounds }) => Math.max(1, Math.min(round, Number(rounds) - ROUNDS_OF_A_BRACKET + 1));

/** @param {Tournament} tournament */
function status(tournament) {
  const { phase, starts_at, unverified } = tournament;
  const untilTheStart = () => (siteNow() < starts_at ? clock("Starts in", starts_at) : "About to start");
  const figure = phase === "coming" ? untilTheStart() : phase === "running" && progress(tournament);
  return [
    phaseLine(phase, figure),
    phase !== "running" && h("p", { class: "muted small" }, localTime(starts_at)),
    (phase === "cancelled" || phase === "too_few") && h("p", null, ENDINGS[phase]),
    unverified > 0 && h("p", { class: "muted small" }, `Unverified results: ${unverified}. Each counts as this site timed it, and is verified once a player has signed it.`),
  ];
}

/** @param {Tournament} tournament @param {() => void} changed */
function tournamentControls(tournament, changed) {
  const { phase, entrants } = tournament;
  const players = entrants.filter(({ status, seed }) => status !== "removed" && (phase === "coming" || (phase === "running" && seed)));
  return makerControls("tournament", tournament, {
    ifCancelled: "No more matches are called, and there is no podium.",
    ifRemoved: "leaves the table. Their opponents keep their points.",
    removable: players.length > 0 && ((choice) => players.map(({ player }) => choice(player))),
    changed,
  });
}
